"""Which classes a checkpoint may hold, and what their fields are.

Any module-level class of the engine may be saved, with all its attributes. These are left out:

- those in a class's `UNSAVED`, which maps each to a function that makes its empty value;
- a dataclass's caches, which are its fields with neither `init` nor `compare`;
- the callbacks by which the outside hears of a world: the `listeners` of `World` and `Trace`.

A class whose objects need more than that has a method `restored`, which is called last.
"""

import dataclasses
import importlib
import json
from collections import ChainMap, Counter, deque
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from operator import attrgetter
from random import Random
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any, NamedTuple

from pykka._envelope import Envelope

from actors.checkpoint.format import CheckpointError
from actors.tracing.trace import Trace
from actors.world.world import World

_ENGINE_PACKAGES = ("actors", "combat", "protocol")


class Recipe(NamedTuple):
    """For a type that is not the engine's own: its parts, and how it is made from them."""

    parts: Mapping[str, Callable[[Any], object]]
    make: Callable[..., object]


def _method(owner: object, name: str) -> object:
    found = getattr(type(owner), name, None)
    own = isinstance(found, FunctionType) and _is_engines(found) and not name.startswith("__")
    if not own and not (isinstance(owner, dict) and name in ("__getitem__", "get")):
        raise CheckpointError(f"{type(owner).__name__} has no method {name}")
    return getattr(owner, name)


def _random(state: str) -> Random:
    version, words, spare = json.loads(state)
    rng = Random(0)
    rng.setstate((version, tuple(words), spare))
    return rng


_METHOD = Recipe({"owner": attrgetter("__self__"), "name": attrgetter("__name__")}, _method)

RECIPES: dict[type, Recipe] = {
    MethodType: _METHOD,
    BuiltinMethodType: _METHOD,
    Fraction: Recipe({"text": str}, Fraction),
    Random: Recipe({"state": lambda rng: json.dumps(rng.getstate())}, _random),
    deque: Recipe({"maxlen": attrgetter("maxlen")}, lambda maxlen: deque(maxlen=maxlen)),
    # Whoever waits for the answer is outside the world.
    Envelope: Recipe({"message": attrgetter("message")}, Envelope),
    # A game's own effect or node, with the content's arguments.
    partial: Recipe(
        {"function": attrgetter("func"), "arguments": lambda call: json.dumps(call.keywords)},
        lambda function, arguments: partial(function, **json.loads(arguments)),
    ),
}

_PLAIN = (int, float, str, type, tuple, frozenset, list, dict, set, Counter, ChainMap)
_FOREIGN = {cls.__name__: cls for cls in (*_PLAIN, *RECIPES)}


def _is_engines(thing: type | FunctionType) -> bool:
    return thing.__module__.partition(".")[0] in _ENGINE_PACKAGES


@cache
def name_of(cls: type) -> str | None:
    """None if it cannot be saved."""
    if _FOREIGN.get(cls.__name__) is cls:
        return cls.__name__
    own = _is_engines(cls) and cls.__qualname__ == cls.__name__
    return f"{cls.__module__}.{cls.__name__}" if own else None


@cache
def class_named(name: str) -> type:
    """No module is imported but the engine's own."""
    module, _, bare = name.rpartition(".")
    found: object = _FOREIGN.get(name)
    if module.partition(".")[0] in _ENGINE_PACKAGES:
        try:
            found = getattr(importlib.import_module(module), bare, None)
        except ImportError:
            found = None
    if not isinstance(found, type) or name_of(found) != name:
        raise CheckpointError(f"it holds a {name}, which this aggro does not know")
    return found


@cache
def declared_fields(cls: type) -> tuple[str, ...]:
    """Its slots, or a named tuple's fields. An object may have more in its `__dict__`."""
    if issubclass(cls, tuple):
        return tuple(getattr(cls, "_fields", ()))
    slots = (name for base in reversed(cls.__mro__) for name in vars(base).get("__slots__", ()))
    return tuple(name for name in dict.fromkeys(slots) if not name.startswith("__"))


@cache
def left_out(cls: type, field: str) -> Callable[[], object] | None:
    """What makes the empty value of a field that is not saved."""
    if cls in (World, Trace) and field.endswith("listeners"):
        return list
    return unsaved(cls).get(field)


@cache
def unsaved(cls: type) -> dict[str, Callable[[], object]]:
    found: dict[str, Callable[[], object]] = {}
    for base in reversed(cls.__mro__):
        found |= vars(base).get("UNSAVED", {})
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if not field.init and not field.compare and callable(field.default_factory):
            found[field.name] = field.default_factory
    return found
