"""Notices, from a thread of its own, that ticks have stopped, and finds the zone at fault."""

import contextlib
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from typing import NamedTuple

from actors.zone.zone import Zone

_LOOK_SECONDS = 0.1
_STACK_LINES = 12


class Stall(NamedTuple):
    seconds: float
    # The zone whose work filled most of that time, if one did.
    zone: str | None
    stack: str


# How long there has to be no tick, and what is then called in the watchdog's thread.
Alarm = tuple[float, Callable[[Stall], None]]


class Watchdog:
    def __init__(self, alarms: Sequence[Alarm]) -> None:
        """Make it in the thread that runs the ticks."""
        self._alarms = sorted(alarms, key=lambda alarm: alarm[0])
        self._watched_thread = threading.get_ident()
        self._ticks = 0
        self._stopping = threading.Event()

    def tick(self) -> None:
        """Only the time between two calls counts, since commands are also carried out then."""
        self._ticks += 1

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        threading.Thread(target=self._keep_watch, name="aggro-watchdog", daemon=True).start()
        try:
            yield
        finally:
            self._stopping.set()

    def _keep_watch(self) -> None:
        while not self._stopping.is_set():
            self._follow(self._ticks)

    def _follow(self, tick: int) -> None:
        """Until the next tick."""
        seconds, zones = 0.0, Counter[str | None]()
        waiting, last_look = list(self._alarms), time.monotonic()
        while not self._stopping.wait(_LOOK_SECONDS) and self._ticks == tick:
            # A process that was paused, or a machine that slept, is no zone's fault.
            seconds += min(time.monotonic() - last_look, 2 * _LOOK_SECONDS)
            last_look, frame = time.monotonic(), sys._current_frames()[self._watched_thread]
            zones[_zone_at_work(frame)] += 1
            if waiting and seconds >= waiting[0][0]:
                ((zone, looks),) = zones.most_common(1)
                blamed = zone if 2 * looks > zones.total() else None
                stack = "".join(traceback.format_stack(frame, _STACK_LINES)).rstrip()
                waiting.pop(0)[1](Stall(seconds, blamed, stack))


def _zone_at_work(innermost: FrameType) -> str | None:
    """Read from the stack, so that a tick which does end pays nothing for it."""
    for frame, _ in traceback.walk_stack(innermost):
        owner = frame.f_locals.get("self")
        zone = getattr(owner, "zone", owner)
        if isinstance(zone, Zone):
            return zone.id
    return None
