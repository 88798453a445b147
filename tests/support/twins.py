"""Compares a world with its restored twin, by Python's own means and not the checkpoint's."""

import importlib
import pkgutil
from collections import deque
from functools import partial
from random import Random
from types import BuiltinMethodType, MethodType

import actors
import combat
from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.zone.outbox import Outbox

# All that a twin need not have. Add to it only what cannot change how a fight goes.
LEFT_OUT = {
    "World.kill_listeners": "the outside's",
    "World.departure_listeners": "the outside's",
    "Trace.listeners": "the outside's",
    "Trace.wants_mail": "the listeners'",
    "Trace.unwanted": "the listeners'",
    "Trace.subjects": "the listeners'",
    "Envelope.reply_to": "the outside's",
    "LoopActor._actor_ref": "made again",
    "ActorRef._actor_weakref": "made again",
    "CustomRun.generator": "made again from its answers",
    "Formula._term": "compiled again from its text",
    "StatSources._sheets": "a cache",
    "Interest.appearances": "a cache of encoded events",
    "Portals._indexed": "a cache",
    "Portals._by_square": "a cache",
    "Fields._fine": "a cache",
    "HateTable._ranking_is_stale": "false between two changes",
}
_UNSET = object()


def engine_classes():
    """All that a world's state could be made of."""
    for package in (actors, combat):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not found.name.startswith(("actors.checkpoint", "actors.explain")):
                for each in vars(importlib.import_module(found.name)).values():
                    if isinstance(each, type) and each.__module__ == found.name:
                        yield each


def twin_of(world):
    twin = restore(save(world), world.content)
    assert_same(world, twin)
    return twin


def assert_same(world, twin):
    """They hold the same values in the same order, and share objects in the same way."""
    twins, originals, waiting = {}, {}, deque([("world", world, twin)])
    while waiting:
        where, one, other = waiting.pop()
        if one is other:
            continue
        assert type(one) is type(other), f"{where} is {other!r} in the twin, not {one!r}"
        if isinstance(one, int | float | str | set | frozenset):
            assert one == other, f"{where} is {other!r} in the twin, not {one!r}"
            continue
        if not isinstance(one, tuple | MethodType | BuiltinMethodType):
            if id(one) in twins or id(other) in originals:
                assert twins.get(id(one)) is other, f"{where} is not shared as it was"
                continue
            twins[id(one)], originals[id(other)] = other, one
        ours, theirs = dict(_parts(where, one)), dict(_parts(where, other))
        assert ours.keys() == theirs.keys(), f"the twin differs in {ours.keys() ^ theirs.keys()}"
        waiting += ((name, part, theirs[name]) for name, part in ours.items())


def _parts(where, value):
    kind = type(value).__name__
    if isinstance(value, Outbox):
        return
    if isinstance(value, MethodType | BuiltinMethodType):
        yield where, (value.__self__, value.__name__)
    elif isinstance(value, partial):
        yield where, (value.func, value.args, repr(value.keywords))
    elif isinstance(value, Random):
        yield where, repr(value.getstate())
    else:
        if isinstance(value, dict | list | tuple | deque):
            items = value.items() if isinstance(value, dict) else value
            yield from ((f"{where}[{n}]", item) for n, item in enumerate(items))
        slots = [name for base in type(value).__mro__ for name in vars(base).get("__slots__", ())]
        for name in (*slots, *getattr(value, "__dict__", ()), "maxlen"):
            if f"{kind}.{name}" not in LEFT_OUT and not name.startswith("__"):
                yield f"{kind}.{name}", getattr(value, name, _UNSET)
