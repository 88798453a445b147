"""Makes an actor crash in the middle of a handler, with its work half done."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType

import actors
import combat

_ACTORS, _COMBAT = (Path(package.__path__[0]) for package in (actors, combat))
# What all actors share is trusted, as a kernel is: no restart of one actor could repair it.
_SHARED = ("runtime", "world", "zone", "grid", "awareness", "auras", "sight", "views", "trace")
_OWN_FILES = frozenset(
    str(file)
    for file in (*_ACTORS.glob("*.py"), *_COMBAT.glob("*.py"))
    if file.stem not in (*_SHARED, "future")
)


class InjectedCrash(Exception):
    pass


@contextlib.contextmanager
def crash_after(calls: int) -> Iterator[None]:
    """Let actors make this many calls to their own code, and have the next one raise."""

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal calls
        if event == "call" and _is_an_actors_own_call(frame):
            calls -= 1
            if calls < 0:
                # Python raises this from the call, and turns the hook off.
                raise InjectedCrash(frame.f_code.co_qualname)

    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(before)


def _is_an_actors_own_call(called: FrameType) -> bool:
    # A generator's frame is also entered to be closed, when nobody could catch what it raises.
    if called.f_code.co_flags & inspect.CO_GENERATOR:
        return False
    frame: FrameType | None = called
    while frame is not None and frame.f_code.co_filename in _OWN_FILES:
        frame = frame.f_back
        if frame is not None and frame.f_code.co_name == "on_receive":
            return True
    return False
