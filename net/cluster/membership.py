"""What the workers last said of themselves. It is only a hint; the buckets have the truth."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import orjson

from net.cluster.broker import Broker

# A worker speaks five times in a lease, so one that has been silent for half of it is in trouble.
_FRESH_SHARE = 0.5
_FORGET_LEASES = 6


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    name: str
    # zone -> fence
    zones: dict[str, int]
    players: int
    draining: bool
    gone: bool = False

    @property
    def load(self) -> int:
        return self.players + len(self.zones)


class Membership:
    def __init__(self, broker: Broker) -> None:
        self.listeners: list[Callable[[WorkerStatus], None]] = []
        self._broker = broker
        self._lease_seconds = broker.lease_seconds
        self._heard: dict[str, tuple[WorkerStatus, float]] = {}

    async def start(self) -> None:
        await self._broker.listen(self._broker.subject("status"), self._hear)
        self._broker.send(self._broker.subject("roll_call"), b"")

    def tell(self, status: WorkerStatus) -> None:
        self._note(status)
        self._broker.send(self._broker.subject("status"), orjson.dumps(status))

    def live(self) -> list[WorkerStatus]:
        since = time.monotonic() - _FRESH_SHARE * self._lease_seconds
        heard = sorted(self._heard.values(), key=lambda pair: pair[0].name)
        return [status for status, at in heard if at > since]

    def known_zones(self) -> list[str]:
        """With those of workers that have fallen silent lately."""
        since = time.monotonic() - _FORGET_LEASES * self._lease_seconds
        self._heard = {name: pair for name, pair in self._heard.items() if pair[1] > since}
        return [zone for status, _ in self._heard.values() for zone in status.zones]

    def owner(self, zone: str) -> WorkerStatus | None:
        holders = (status for status in self.live() if zone in status.zones)
        return max(holders, key=lambda status: status.zones[zone], default=None)

    def unowned(self, zones: Iterable[str]) -> list[str]:
        owned = {zone for status in self.live() for zone in status.zones}
        return [zone for zone in dict.fromkeys(zones) if zone not in owned]

    def expect(self, worker: str) -> None:
        """Count one more player on a worker, until it next speaks for itself."""
        status, at = self._heard[worker]
        self._heard[worker] = replace(status, players=status.players + 1), at

    def _hear(self, data: bytes) -> None:
        self._note(WorkerStatus(**orjson.loads(data)))

    def _note(self, status: WorkerStatus) -> None:
        if status.gone:
            self._heard.pop(status.name, None)
        else:
            self._heard[status.name] = status, time.monotonic()
        for listener in self.listeners:
            listener(status)
