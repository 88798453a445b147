"""Which zones a worker takes, keeps and gives away."""

import asyncio
import contextlib
import logging
import time
from functools import partial

from actors.players.player import Player
from actors.world.lookup import zone_plan
from net.cluster.broker import ANSWER_SECONDS, Broker
from net.cluster.character_store import RESUME_SECONDS, CharacterStore
from net.cluster.errors import Unreachable
from net.cluster.leases import Claim, Lease, read_claim
from net.cluster.membership import Membership, WorkerStatus
from net.cluster.streams import patiently
from net.cluster.worker.players import LOST, WorkerPlayers
from net.cluster.worker.stalls import Stalls
from net.hosting.world_host import Host
from net.process.keyed_lock import KeyedLock
from protocol.errors import Refusal

logger = logging.getLogger("aggro.cluster")

_ROUND_SECONDS = 0.25
# A worker renews its lease, and says how it is, five times in a lease but at least this often.
_BEAT_SECONDS = 1
# After a start or a broker's outage, the others get this many beats to be heard from.
_SETTLE_BEATS = 1.25
_EXPECT_SECONDS = 20
# A zone that has just been opened has players on their way to it.
_YOUNG_SECONDS = 3


class Placement:
    def __init__(
        self,
        broker: Broker,
        host: Host,
        lease: Lease,
        membership: Membership,
        players: WorkerPlayers,
        characters: CharacterStore,
        stalls: Stalls,
        expected_workers: int,
    ) -> None:
        self.drained = asyncio.Event()
        self._broker = broker
        self._host = host
        self._world = host.world
        self._lease = lease
        self._membership = membership
        self._players = players
        self._characters = characters
        self._lease_seconds = broker.lease_seconds
        self._beat_seconds = min(_BEAT_SECONDS, broker.lease_seconds / 5)
        self._settle_seconds = _SETTLE_BEATS * self._beat_seconds
        self._stalls = stalls
        self._expected_workers = expected_workers
        self._started_at = time.monotonic()
        self._locks = KeyedLock()
        self._opened_at: dict[str, float] = {}
        self._unowned_since: dict[str, float] = {}
        self._drain_by: float | None = None

    async def start(self) -> None:
        await patiently(self._renew)
        await self._broker.listen(self._broker.subject("roll_call"), lambda _: self.announce())
        self._renewing = self._broker.every(self._beat_seconds, self._renew)
        # Apart from renewing, which has no answer while a broker's nodes elect a leader.
        self._broker.every(self._beat_seconds, self._beat)
        self._broker.every(_ROUND_SECONDS, self._round)

    def status(self) -> WorkerStatus:
        zones = {
            zone: fence for zone, fence in self._lease.zones.items() if zone in self._opened_at
        }
        return WorkerStatus(self._lease.worker, zones, len(self._world.players), self.draining)

    def announce(self) -> None:
        if self._lease.valid:
            self._membership.tell(self.status())

    @property
    def has_lease(self) -> bool:
        return self._lease.valid and not self._lease.lost

    @property
    def draining(self) -> bool:
        return self._drain_by is not None

    def drain(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        self._drain_by = min(self._drain_by or deadline, deadline)
        self.announce()

    def tick(self) -> None:
        """In each tick, before anything is sent."""
        while self._lease.lost:
            zone = self._lease.lost.pop()
            logger.warning("%s has gone to another worker", zone)
            self._opened_at.pop(zone, None)
            for player in self._players_in(zone):
                self._host.inputs.dismiss(player.id, LOST)
                if player.outbox is not None:
                    player.outbox.clear()
            self._close(zone)

    async def _renew(self) -> None:
        lease, began = self._lease, time.monotonic()
        had_zones = bool(lease.zones)
        await lease.renew()
        if lease.held_seconds() < time.monotonic() - began:
            if had_zones:
                logger.warning("the lease had lapsed, and the world stood still until now")
                # If the broker was away, others may still be waiting for an answer that is lost.
                self._settle_seconds = _SETTLE_BEATS * self._beat_seconds + ANSWER_SECONDS
            self.announce()

    async def _beat(self) -> None:
        self.announce()

    async def _round(self) -> None:
        if not self._lease.valid or self.drained.is_set():
            return
        await asyncio.gather(*map(self._give_away, self._unwanted()))
        if not self.draining:
            for zone in self._mine_to_take():
                with contextlib.suppress(Refusal):
                    await self.take(zone)
        elif not self._lease.zones:
            self._renewing.cancel()
            self._membership.tell(WorkerStatus(self._lease.worker, {}, 0, True, gone=True))
            with contextlib.suppress(Unreachable):
                await self._lease.give_up()
            self.drained.set()

    # Taking

    async def take(self, zone: str) -> Claim | None:
        """The zone's claim, which is another's if that worker is alive. None after a lost race."""
        zone_plan(self._world.content, zone)
        async with self._locks.of(zone):
            lease = self._lease
            if zone in lease.zones:
                return Claim(lease.worker, lease.zones[zone])
            set_aside = await self._stalls.refusal(zone)
            # If a lost worker has the claim, it is taken and dropped, which frees the players.
            if set_aside and (await read_claim(self._broker, zone))[0] is None:
                raise set_aside
            if self.draining or lease.lost or not self._settled():
                return None
            claim, old = await lease.claim(zone)
            if claim is None or claim.worker != lease.worker:
                return claim
            if old is not None:
                self._broker.start(self._settle_later(old.fence))
            try:
                if set_aside:
                    raise set_aside
                await self._host.on_next_tick(partial(self._open, zone))
            except Refusal:
                lease.zones.pop(zone, None)
                await lease.release(zone, claim.fence)
                raise
        self.announce()
        if old is not None:
            logger.info("took over %s from %s", zone, old.worker)
        return claim

    def _open(self, zone: str) -> None:
        if zone in self._lease.zones:
            self._host.inputs.open_zone(zone)
            self._opened_at[zone] = time.monotonic()

    def _settled(self) -> bool:
        if len(self._membership.live()) >= self._expected_workers:
            self._expected_workers = 0
        waiting = self._expected_workers and time.monotonic() - self._started_at < _EXPECT_SECONDS
        return not waiting and self._lease.held_seconds() >= self._settle_seconds

    def _mine_to_take(self) -> list[str]:
        """Every worker works out the same shares. If one stays untaken, anybody may try."""
        plans, membership, now = self._world.content.zones, self._membership, time.monotonic()
        lasting = [zone for zone, plan in plans.items() if not plan.instanced]
        unowned = membership.unowned([*lasting, *sorted(membership.known_zones())])
        if not self._settled():
            unowned = []
        self._unowned_since = {zone: self._unowned_since.get(zone, now) for zone in unowned}
        loads = {each.name: each.load for each in membership.live() if not each.draining}
        mine = []
        for zone in unowned if loads else ():
            worker = min(loads, key=loads.__getitem__)
            loads[worker] += 1
            neglected = now - self._unowned_since[zone] > self._lease_seconds
            if worker == self._lease.worker or neglected:
                mine.append(zone)
        return mine

    async def _settle_later(self, fence: int) -> None:
        await asyncio.sleep(RESUME_SECONDS)
        with contextlib.suppress(Unreachable):
            await self._characters.settle(fence)

    # Giving away

    def _unwanted(self) -> list[str]:
        world, now = self._world, time.monotonic()
        if self._stalls.to_close:
            return [self._stalls.to_close.pop()]
        if self._drain_by is not None:
            overdue = now >= self._drain_by
            return [zone for zone in self._opened_at if overdue or self._can_move(zone)]
        older = [zone for zone, at in self._opened_at.items() if now - at > _YOUNG_SECONDS]
        return [zone for zone in older if zone not in world.zones] or self._surplus(older)

    def _can_move(self, zone: str) -> bool:
        """Moving resets a zone's monsters, which would spoil a fight or a dungeon's progress."""
        players = self._players_in(zone)
        if players and players[0].zone.plan.instanced:
            return False
        return not any(player.presence.state == "combat" for player in players)

    def _surplus(self, older: list[str]) -> list[str]:
        """So that a worker which starts late gets its share: the newest zone that nobody is in."""
        others = [each for each in self._membership.live() if not each.draining]
        lightest = min(others, key=lambda status: status.load, default=None)
        lasting = [zone for zone in self._opened_at if ":" not in zone]
        if lightest is None or self._unowned_since or lightest.load + 1 >= self.status().load:
            return []
        if sum(":" not in zone for zone in lightest.zones) + 1 >= len(lasting):
            return []
        return [zone for zone in lasting[-1:] if zone in older and not self._players_in(zone)]

    async def _give_away(self, zone: str) -> None:
        def vacate() -> None:
            for player in self._players_in(zone):
                self._host.inputs.depart(player.id, zone, player.presence.at)
            self._close(zone)

        async with self._locks.of(zone):
            fence = self._lease.zones.pop(zone, None)
            self._opened_at.pop(zone, None)
            if fence is None:
                return
            self.announce()
            await self._host.on_next_tick(vacate)
            while self._players_in(zone):
                await self._host.on_next_tick(lambda: None)
            await self._players.all_freed()
            while True:
                with contextlib.suppress(Unreachable):
                    await self._lease.release(zone, fence)
                    await self._characters.drop_checkpoint(fence)
                    break
                await asyncio.sleep(_ROUND_SECONDS)

    def _close(self, zone: str) -> None:
        if zone in self._world.zones:
            self._host.inputs.close_zone(zone)

    def _players_in(self, zone: str) -> list[Player]:
        return [player for player in self._world.players.values() if player.zone.id == zone]
