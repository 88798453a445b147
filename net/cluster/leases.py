"""Who owns which zone. The broker decides: its TTL ends a lease, and its revisions are the fences.

A worker renews one key, and counts itself alive for a little less than the key lasts. A zone's key
names its worker, and can be taken only while that worker's key is missing. So by the time that a
zone has a new owner, the old one has stopped by its own clock, even if it is paused or cut off.
"""

import time
from typing import NamedTuple

import orjson

from net.cluster.broker import Broker

# The rest of a lease allows for clocks that run at different rates, and for a tick in progress.
_TRUSTED_SHARE = 0.9


class Claim(NamedTuple):
    worker: str
    # The revision at which it was made, which is higher than that of any earlier claim.
    fence: int


async def read_claim(broker: Broker, zone: str) -> tuple[Claim | None, int]:
    value, revision = await broker.zones.read(zone)
    if value is None:
        return None, revision
    fields = orjson.loads(value)
    return Claim(fields["worker"], fields.get("fence", revision)), revision


class Lease:
    def __init__(self, broker: Broker, worker: str) -> None:
        self.worker = worker
        # zone -> fence
        self.zones: dict[str, int] = {}
        # Zones that others took while the lease had lapsed. The owner of this empties it.
        self.lost: list[str] = []
        self._broker = broker
        self._revision = 0
        self._valid_until = 0.0
        self._unbroken_since = 0.0

    @property
    def valid(self) -> bool:
        return time.monotonic() < self._valid_until

    def held_seconds(self) -> float:
        return time.monotonic() - self._unbroken_since if self.valid else 0

    async def renew(self) -> None:
        leases, key, asked_at = self._broker.leases, _key(self.worker), time.monotonic()
        revision = await leases.swap(key, b"alive", self._revision)
        if revision is None:
            # A renewal that was never answered may have been stored. Nobody else writes this key.
            alive, latest = await leases.read(key)
            revision = await leases.swap(key, b"alive", latest) if alive else None
        if revision is None or not self.valid:
            self._valid_until = 0
            revision = revision or await leases.put(key, b"alive")
            for zone in list(self.zones):
                await self._confirm(zone)
            self._unbroken_since = time.monotonic()
        self._revision = revision
        self._valid_until = asked_at + _TRUSTED_SHARE * self._broker.lease_seconds

    async def give_up(self) -> None:
        self._valid_until = 0
        await self._broker.leases.delete(_key(self.worker))

    async def _confirm(self, zone: str) -> None:
        """Writing the key again defeats any rival who read it while the lease was missing."""
        claim, revision = await read_claim(self._broker, zone)
        if zone not in self.zones:
            return
        mine = Claim(self.worker, self.zones[zone])
        value = orjson.dumps(mine._asdict())
        kept = claim == mine and await self._broker.zones.swap(zone, value, revision)
        if not kept and self.zones.get(zone) == mine.fence:
            del self.zones[zone]
            self.lost.append(zone)

    async def claim(self, zone: str) -> tuple[Claim | None, Claim | None]:
        """The zone's claim after trying, unless a race was lost; and the one that it replaced."""
        broker, since = self._broker, self._unbroken_since
        # In this order: an owner that returns after the second read has to write the first key.
        old, revision = await read_claim(broker, zone)
        if old and old.worker != self.worker and (await broker.leases.read(_key(old.worker))).value:
            return old, None
        # After an outage every lease is missing, and their owners are about to return.
        if not self.valid or since != self._unbroken_since:
            return None, None
        fence = await broker.zones.swap(zone, orjson.dumps({"worker": self.worker}), revision)
        # A claim that straddles a lapse was not confirmed with the others.
        if fence is None or not self.valid or since != self._unbroken_since:
            return None, None
        self.zones[zone] = fence
        return Claim(self.worker, fence), old

    async def release(self, zone: str, fence: int) -> None:
        claim, revision = await read_claim(self._broker, zone)
        if claim == (self.worker, fence):
            await self._broker.zones.delete(zone, revision)


def _key(worker: str) -> str:
    return f"worker {worker}"
