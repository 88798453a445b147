"""A checkpoint names a definition by its place in the content, such as units > wolf > ai.

One that has no place there, as after a reload, is saved whole like any other value.
"""

import dataclasses
from collections.abc import Iterable
from functools import cache
from types import MappingProxyType
from typing import Any

from actors.checkpoint.classes import unsaved
from actors.checkpoint.format import CheckpointError
from combat.definitions import Content

TYPE_NAME = "definition"

# As `id`, but without its low bits, which are all zero and so would crowd a dict.
identity = object.__hash__

_SCALARS = frozenset({int, float, str, bool, type(None)})
_EMPTY = ()
_MAPPINGS = (dict, MappingProxyType)


def places(content: Content) -> dict[int, tuple[object, object]]:
    """By the identity of each part of the content: what holds it, and under which key."""
    found: dict[int, tuple[object, object]] = {}
    # Breadth first, so that a definition is known by its own id and not by some use of it.
    holders: list[object] = [content]
    for holder in holders:
        for key, part in _parts(holder):
            # All empty tuples are one, and it belongs to no definition.
            if type(part) not in _SCALARS and part is not _EMPTY and identity(part) not in found:
                found[identity(part)] = holder, key
                holders.append(part)
    return found


def part_of(holder: Any, key: Any) -> object:
    if isinstance(holder, (*_MAPPINGS, tuple)):
        try:
            return holder[key]
        except LookupError:
            pass
    elif key in _fields(holder.__class__):
        return getattr(holder, key)
    raise CheckpointError(f"it refers to {key!r}, which is not in the content")


def _parts(holder: Any) -> Iterable[tuple[object, Any]]:
    if isinstance(holder, tuple):
        return enumerate(holder)
    if isinstance(holder, _MAPPINGS):
        return holder.items()
    return [(name, getattr(holder, name)) for name in _fields(holder.__class__)]


@cache
def _fields(cls: type) -> tuple[str, ...]:
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    return tuple(field.name for field in fields if field.name not in unsaved(cls))
