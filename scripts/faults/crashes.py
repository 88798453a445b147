"""Makes an actor crash in the middle of a handler, with its work half done."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType

import actors
import combat
from actors.world.world import World

_ACTORS, _COMBAT = (Path(package.__path__[0]) for package in (actors, combat))
# What all actors share is trusted, as a kernel is: no restart of one actor could repair it.
_SHARED = {_ACTORS / "runtime", _ACTORS / "zone", _ACTORS / "world/world.py"}
_SHARED.add(_ACTORS / "tracing/trace.py")
_OWN_FILES = frozenset(
    str(file)
    for file in (*_ACTORS.rglob("*.py"), *_COMBAT.rglob("*.py"))
    if _SHARED.isdisjoint((file, *file.parents))
)


class InjectedCrash(Exception):
    pass


@contextlib.contextmanager
def crash_after(calls: int, world: World) -> Iterator[None]:
    """Let actors make this many calls to their own code, and have the next one raise."""

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal calls
        if event == "call" and _is_an_actors_own_call(frame):
            calls -= 1
            if calls < 0:
                # Python raises this from the call, and turns the hook off.
                raise InjectedCrash(frame.f_code.co_qualname)

    # Caches and tracing change how many calls there are, and a seed must repeat with any of either.
    for clear in _cache_clearers():
        clear()
    world.trace.listeners.append(_ignore)
    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(before)
        world.trace.listeners.remove(_ignore)


def _ignore(event: object) -> None:
    pass


@functools.cache
def _cache_clearers() -> list[Callable[[], None]]:
    modules = (
        each for name, each in sys.modules.items() if name.startswith(("actors.", "combat."))
    )
    things = (thing for module in modules for thing in vars(module).values())
    return [thing.cache_clear for thing in things if hasattr(thing, "cache_clear")]


def _is_an_actors_own_call(called: FrameType) -> bool:
    # A generator's frame is also entered to be closed, when nobody could catch what it raises.
    if called.f_code.co_flags & inspect.CO_GENERATOR:
        return False
    frame: FrameType | None = called
    while frame is not None and frame.f_code.co_filename in _OWN_FILES:
        frame = frame.f_back
        if frame is not None and frame.f_code.co_name in ("on_receive", "on_alarm"):
            return True
    return False
