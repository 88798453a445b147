"""Rations how much of what one client sends is parsed in a tick.

Limits on frames are not enough: a frame can be large and costly, and a flooder can reconnect.
"""

import asyncio
import math
from collections.abc import Callable

from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND

_MAX_TICKS_BEHIND = 3 * TICKS_PER_SECOND


class ReadThrottle:
    __slots__ = ("_allowance", "_bytes_per_tick", "_renewal", "_ticks_behind", "_transport")

    def __init__(self, transport: asyncio.Transport, bytes_per_tick: int) -> None:
        self._transport = transport
        self._bytes_per_tick = bytes_per_tick
        self._allowance = 0
        self._renewal = -math.inf
        self._ticks_behind = 0

    @property
    def flooded(self) -> bool:
        return self._ticks_behind > _MAX_TICKS_BEHIND

    def take(self, data: bytes, parse: Callable[[bytes], bool]) -> None:
        """Nothing more is read until `parse` has had it all, or has said that it wants no more."""
        if asyncio.get_running_loop().time() >= self._renewal:
            self._renew(ticks_behind=0)
        if self._spend(data, parse):
            self._transport.pause_reading()

    def _catch_up(self, data: bytes, parse: Callable[[bytes], bool]) -> None:
        self._renew(self._ticks_behind + 1)
        if not self._spend(data, parse) and not self._transport.is_closing():
            self._transport.resume_reading()

    def _renew(self, ticks_behind: int) -> None:
        self._allowance, self._ticks_behind = self._bytes_per_tick, ticks_behind
        self._renewal = asyncio.get_running_loop().time() + TICK_SECONDS

    def _spend(self, data: bytes, parse: Callable[[bytes], bool]) -> bool:
        """Whether some of the data has to wait."""
        now, rest = data[: self._allowance], data[self._allowance :]
        self._allowance -= len(now)
        if not parse(now) or not rest:
            return False
        asyncio.get_running_loop().call_at(self._renewal, self._catch_up, rest, parse)
        return True
