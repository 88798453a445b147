"""Ties a world to the wall clock. Every input waits here, and enters the world on a tick."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from actors.world import World
from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND

logger = logging.getLogger("aggro.server")

T = TypeVar("T")

_TIMED_TICKS = 10 * TICKS_PER_SECOND


class Ticker:
    def __init__(self, world: World) -> None:
        self.world = world
        self.after_tick: list[Callable[[], None]] = []
        self.lag_seconds = 0.0
        self.tick_seconds: deque[float] = deque(maxlen=_TIMED_TICKS)
        self._inputs: list[Callable[[], None]] = []
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        self._schedule(asyncio.get_running_loop().time() + TICK_SECONDS)

    def stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def submit(self, apply: Callable[[], None]) -> None:
        self._inputs.append(apply)

    async def on_next_tick(self, apply: Callable[[], T]) -> T:
        """Submit an input, and wait for what it returns or raises."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def settle() -> None:
            if not outcome.cancelled():
                try:
                    outcome.set_result(apply())
                except Exception as error:
                    outcome.set_exception(error)

        self.submit(settle)
        return await outcome

    def _schedule(self, due: float) -> None:
        self._timer = asyncio.get_running_loop().call_at(due, self._tick, due)

    def _tick(self, due: float) -> None:
        # A late tick is never skipped: the next is due on time, and so they catch up.
        self._schedule(due + TICK_SECONDS)
        self.lag_seconds = max(0.0, asyncio.get_running_loop().time() - due)
        started = time.perf_counter()
        inputs, self._inputs = self._inputs, []
        for work in (self.world.advance, *inputs, *self.after_tick):
            try:
                work()
            except Exception:
                logger.exception("part of tick %d failed; the rest goes on", self.world.tick)
        self.tick_seconds.append(time.perf_counter() - started)
