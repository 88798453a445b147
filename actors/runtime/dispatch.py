"""Marks the method that handles each type of message."""

from collections.abc import Callable
from typing import Any, TypeVar

Handler = Callable[[Any, Any], None]
H = TypeVar("H", bound=Handler)


def handles(*message_types: type) -> Callable[[H], H]:
    def mark(method: H) -> H:
        method.__dict__["handles"] = message_types
        return method

    return mark


def collect_handlers(actor_class: type) -> dict[type, Handler]:
    return {
        message_type: method
        for base in reversed(actor_class.__mro__)
        for method in vars(base).values()
        for message_type in getattr(method, "handles", ())
    }
