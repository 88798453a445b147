"""Marks the methods that handle each type of message and each alarm."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

Handler = Callable[..., None]
H = TypeVar("H", bound=Handler)


def handles(*keys: type | str) -> Callable[[H], H]:
    """A key is a message's type, or an alarm's name. An alarm's handler is given no message."""

    def mark(method: H) -> H:
        method.__dict__["handles"] = keys
        return method

    return mark


def collect_handlers(actor_class: type, parts: Mapping[str, type]) -> dict[type | str, Handler]:
    """Those of the actor, and of its components, which `parts` gives by attribute."""
    found = {
        key: _on_part(attribute, getattr(part, name), is_alarm=isinstance(key, str))
        for attribute, part in parts.items()
        for key, name in _marked(part).items()
    }
    # By name, so that a subclass's override is the one that is called.
    return found | {key: getattr(actor_class, name) for key, name in _marked(actor_class).items()}


def _marked(owner: type) -> dict[type | str, str]:
    return {
        key: name
        for base in reversed(owner.__mro__)
        for name, method in vars(base).items()
        for key in getattr(method, "handles", ())
    }


def _on_part(attribute: str, method: Handler, *, is_alarm: bool) -> Handler:
    def ring(actor: Any) -> None:
        method(getattr(actor, attribute))

    def deliver(actor: Any, message: object) -> None:
        method(getattr(actor, attribute), message)

    return ring if is_alarm else deliver
