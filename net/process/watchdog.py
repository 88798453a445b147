"""Notices, from a thread of its own, a tick that does not end, and finds the zone that holds it."""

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

_LOOK_SECONDS = 0.05
_STACK_LINES = 12


class Stall(NamedTuple):
    seconds: float
    # The zone whose work filled most of that time, if one did.
    zone: str | None
    stack: str


# How long a tick has to last, and what is then called in the watchdog's thread.
Alarm = tuple[float, Callable[[Stall], None]]


class Watchdog:
    def __init__(self, alarms: Sequence[Alarm]) -> None:
        """Make it in the thread that runs the ticks."""
        self._alarms = sorted(alarms, key=lambda alarm: alarm[0])
        self._watched_thread = threading.get_ident()
        self._ticks = 0
        self._tick_in_hand: int | None = None
        self._stopping = threading.Event()

    def run_tick(self, tick: Callable[[], None]) -> None:
        self._tick_in_hand = self._ticks = self._ticks + 1
        try:
            tick()
        finally:
            self._tick_in_hand = None

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        threading.Thread(target=self._keep_watch, name="aggro-watchdog", daemon=True).start()
        try:
            yield
        finally:
            self._stopping.set()

    def _keep_watch(self) -> None:
        while not self._stopping.wait(_LOOK_SECONDS):
            if (tick := self._tick_in_hand) is not None:
                self._follow(tick)

    def _follow(self, tick: int) -> None:
        seconds, zones = 0.0, Counter[str | None]()
        waiting = list(self._alarms)
        while waiting:
            began = time.monotonic()
            time.sleep(_LOOK_SECONDS)
            # A process that was paused, or a machine that slept, is no zone's fault.
            seconds += min(time.monotonic() - began, 2 * _LOOK_SECONDS)
            frame = sys._current_frames()[self._watched_thread]
            if self._tick_in_hand != tick:
                return
            zones[_zone_at_work(frame)] += 1
            if seconds >= waiting[0][0]:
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
