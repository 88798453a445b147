"""Sets aside a zone that keeps stalling workers, so that failover cannot freeze each in turn.

Stalls are counted in the broker, for all the instances of a zone together. The count starts again
after a quiet while, and when the content changes.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import orjson

from net.cluster.broker import Broker, connect
from net.cluster.errors import Unreachable
from net.errors import StartError
from net.process.watchdog import Alarm, Stall
from protocol.errors import Refusal

logger = logging.getLogger("aggro.cluster")

SET_ASIDE_SECONDS = 300
# A tick of this length is a stall. One that goes on until the lease is lost counts twice.
_STALL_SECONDS = 2
_STALLS_ALLOWED = 2
# After this many leases in one tick, a worker gives up.
_HUNG_LEASES = 2


class _Count(NamedTuple):
    stalls: int
    last_at: float
    content: str


class Stalls:
    def __init__(self, broker: Broker, content_digest: Callable[[], str]) -> None:
        # This worker's zones that it must now let go. Its placement empties this.
        self.to_close: list[str] = []
        self._broker = broker
        self._content_digest = content_digest
        self._known: dict[str, _Count] = {}

    def alarms(self, give_up: Callable[[], None]) -> list[Alarm]:
        def on_hang(stall: Stall) -> None:
            logger.error("a tick has not ended in %.0f s, so this worker stops", stall.seconds)
            give_up()

        lease = self._broker.lease_seconds
        return [
            (min(_STALL_SECONDS, lease / 3), self._on_stall),
            (lease, self._on_stall),
            (_HUNG_LEASES * lease, on_hang),
        ]

    def problem(self) -> str | None:
        aside = [plan for plan, count in self._known.items() if self._is_too_many(count)]
        return f"set aside for stalling workers: {', '.join(aside)}" if aside else None

    async def refusal(self, zone: str) -> Refusal | None:
        """Why this zone may not be opened, if it is set aside."""
        plan = _plan_of(zone)
        self._known[plan], _ = await _read(self._broker, plan)
        if not self._is_too_many(self._known[plan]):
            return None
        return Refusal("busy", f"{plan} is set aside, since it keeps stalling workers; try later")

    def _is_current(self, count: _Count) -> bool:
        recent = abs(time.time() - count.last_at) < SET_ASIDE_SECONDS
        return recent and count.content == self._content_digest()

    def _is_too_many(self, count: _Count) -> bool:
        return count.stalls > _STALLS_ALLOWED and self._is_current(count)

    def _on_stall(self, stall: Stall) -> None:
        where = f"in {stall.zone}" if stall.zone else "in no one zone"
        logger.error("a tick has run for %.1f s, %s:\n%s", stall.seconds, where, stall.stack)
        if zone := stall.zone:
            # The event loop is what is stuck, so this needs a loop and a connection of its own.
            threading.Thread(target=lambda: asyncio.run(self._count(zone)), daemon=True).start()

    async def _count(self, zone: str) -> None:
        plan = _plan_of(zone)
        try:
            async with connect(self._broker.settings, "watchdog") as broker:
                while True:
                    old, revision = await _read(broker, plan)
                    stalls = 1 + (old.stalls if self._is_current(old) else 0)
                    count = _Count(stalls, time.time(), self._content_digest())
                    if await broker.zones.swap(_key(plan), orjson.dumps(tuple(count)), revision):
                        break
        except (StartError, Unreachable) as error:
            logger.error("cannot count the stall of %s: %s", zone, error)
            return
        if self._is_too_many(count):
            logger.error(
                "%s keeps stalling workers, and is set aside for %d s or until the content changes",
                *(plan, SET_ASIDE_SECONDS),
            )
            self.to_close.append(zone)


async def _read(broker: Broker, plan: str) -> tuple[_Count, int]:
    value, revision = await broker.zones.read(_key(plan))
    return _Count(*orjson.loads(value)) if value else _Count(0, 0, ""), revision


def _plan_of(zone: str) -> str:
    return zone.partition(":")[0]


def _key(plan: str) -> str:
    """No zone's id begins with a colon."""
    return f":stalls:{plan}"
