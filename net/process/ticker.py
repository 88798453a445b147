"""The wall clock: runs a process's work every 50 ms, and measures how it keeps up."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable

from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND
from net.process.gc_schedule import Collector

logger = logging.getLogger("aggro.server")

_TIMED_TICKS = 10 * TICKS_PER_SECOND
_WARN_EVERY_SECONDS = 10
# Late ticks run back to back, and nobody can act in them, so only this much is made up for.
_MAX_CATCH_UP_SECONDS = 2
_SMOOTHED_TICKS = 5


class Ticker:
    def __init__(self, max_lag_ms: int) -> None:
        self.work: list[Callable[[], None]] = []
        self.ticks = 0
        self.late_ticks = 0
        self.busy_seconds = 0.0
        # What has been done of the next tick ahead of its time. It is load, but makes no tick late.
        self.early_seconds = 0.0
        # Wall time in which game time stood still.
        self.paused_seconds = 0.0
        self.lag_seconds = 0.0
        self._max_lag_seconds = max_lag_ms / 1000
        self._tick_seconds: deque[float] = deque(maxlen=_TIMED_TICKS)
        self._usual_seconds = 0.0
        self._started = 0.0
        self._next_warning = 0.0
        self._reported_pause = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def start(self, delay: float = TICK_SECONDS) -> None:
        self._collector = Collector()
        self._schedule(asyncio.get_running_loop().time() + delay)

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._collector.close()

    def elapsed(self) -> float:
        """The seconds that the present tick has taken so far."""
        return time.perf_counter() - self._started

    def load(self) -> float:
        """The share of the time that ticks have taken lately."""
        return self._usual_seconds / TICK_SECONDS

    def overload(self) -> str | None:
        if self.lag_seconds <= self._max_lag_seconds:
            return None
        return f"ticks are running {1000 * self.lag_seconds:.0f} ms late"

    def stats(self) -> dict[str, float]:
        tick_ms = sorted(round(1000 * seconds, 3) for seconds in self._tick_seconds) or [0.0]
        return {
            "tick_ms_median": tick_ms[len(tick_ms) // 2],
            "tick_ms_p99": tick_ms[len(tick_ms) * 99 // 100],
            "tick_ms_max": tick_ms[-1],
            "lag_ms": round(1000 * self.lag_seconds, 3),
            "late_ticks": self.late_ticks,
            "paused_seconds": round(self.paused_seconds, 3),
            "busy_seconds": round(self.busy_seconds, 3),
        }

    def _schedule(self, due: float) -> None:
        self._timer = asyncio.get_running_loop().call_at(due, self._tick, due)

    def _tick(self, due: float) -> None:
        now = asyncio.get_running_loop().time()
        due += self._pause(now - due)
        # The next is due on time, and so late ticks catch up.
        self._schedule(due + TICK_SECONDS)
        self.lag_seconds = max(0.0, now - due)
        self.ticks += 1
        if now >= self._next_warning:
            self._warn(now)
        self._started = time.perf_counter()
        for work in self.work:
            try:
                work()
            except Exception:
                logger.exception("part of tick %d failed; the rest goes on", self.ticks)
        self._collector.after_tick(self.ticks)
        seconds = self.elapsed()
        busy, self.early_seconds = seconds + self.early_seconds, 0.0
        self._usual_seconds += (busy - self._usual_seconds) / _SMOOTHED_TICKS
        self._tick_seconds.append(seconds)
        self.busy_seconds += busy
        self.late_ticks += self.lag_seconds + seconds > TICK_SECONDS

    def _pause(self, lag: float) -> float:
        """The lag that is given up. It is whole ticks, so that they keep their phase."""
        if lag <= _MAX_CATCH_UP_SECONDS:
            return 0
        seconds = math.ceil((lag - _MAX_CATCH_UP_SECONDS) / TICK_SECONDS) * TICK_SECONDS
        self.paused_seconds += seconds
        return seconds

    def _warn(self, now: float) -> None:
        paused, overload = self.paused_seconds - self._reported_pause, self.overload()
        if paused:
            self._reported_pause = self.paused_seconds
            logger.warning(
                "ticks were over %d s late, so game time stood still for %.2f s",
                *(_MAX_CATCH_UP_SECONDS, paused),
            )
        if overload:
            logger.warning("overloaded, so new joins are refused: %s", overload)
        if paused or overload:
            self._next_warning = now + _WARN_EVERY_SECONDS
