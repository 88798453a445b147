"""The backend of a gateway in a cluster: finds each client's worker, again whenever it changes."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from actors.players.player import MOVED, REPLACED
from combat.definitions import Content
from net.auth.admission import Ticket, new_resume_key
from net.cluster import batches, rpc
from net.cluster.broker import Broker
from net.cluster.character_store import CharacterStore, JoinOrder, plan_entry
from net.cluster.errors import Unreachable
from net.cluster.gateway.link import WorkerLink
from net.cluster.leases import Claim
from net.cluster.membership import Membership, WorkerStatus
from net.cluster.worker.players import LOST
from net.gateway.backend import Client
from net.gateway.gateway import TRY_AGAIN, ref_of
from net.gateway.openings import Openings
from net.hosting.characters import require_resumable
from net.process.health import Check
from protocol.errors import Refusal

logger = logging.getLogger("aggro.cluster")

_JOIN_SECONDS = 8
_REATTACH_SECONDS = 30
_RETRY_SECONDS = 0.2
# A hand-off takes a few ticks, and commands wait for it. After a failover they would be stale.
_HOLD_SECONDS = 1
_OPEN_SECONDS = 5


class RemoteBackend:
    def __init__(
        self,
        broker: Broker,
        membership: Membership,
        characters: CharacterStore,
        openings: Openings,
        name: str,
        content: Content,
    ) -> None:
        self.content = content
        self.broker = broker
        self.send_frames: Callable[[Iterable[Client]], None] = lambda clients: None
        self.overload: Check = lambda: None
        self._membership = membership
        self._characters = characters
        self._openings = openings
        self._name = name
        self._by_worker: dict[str, WorkerLink] = {}
        self._by_name: dict[str, WorkerLink] = {}
        self._opening: dict[str, asyncio.Task[Claim | None]] = {}
        membership.listeners.append(self._check_fences)

    async def join(self, ticket: Ticket, client: Client, ref: int | None) -> RemotePlayer:
        if ticket.resume is None and (overload := self.overload()):
            raise Refusal("busy", f"the server is overloaded: {overload}; try again")
        order = JoinOrder(ticket, secrets.token_hex(8), new_resume_key(ticket.name), ref)
        order = replace(order, delivery=client.outbox.delivery)
        handle = RemotePlayer(self, client, order)
        await self.attach(handle, order, _JOIN_SECONDS)
        return handle

    async def attach(self, handle: RemotePlayer, order: JoinOrder, seconds: float) -> None:
        """Find the player's worker, and join there. Raises Refusal."""
        deadline, attempts, counted = time.monotonic() + seconds, 0, order.again
        while handle.client.outbox.end_reason is None and time.monotonic() < deadline:
            with contextlib.suppress(Unreachable):
                # The store may be electing a leader, and a lost batch must not make a fight wait.
                stayed = not attempts and not order.in_step and self._is_unmoved(handle)
                zone = handle.zone if stayed else await self._zone_for(order)
                if not counted and ":" in zone and self._membership.owner(zone) is None:
                    self._openings.count(order.ticket, handle.client)
                    counted = True
                if claim := await self.place(zone):
                    handle.zone, handle.fence = zone, claim.fence
                    link = self._link_to(claim.worker)
                    if await link.join(handle, order):
                        return
                    if link.name not in self._by_name:
                        # The worker may have let it in, and its events have been lost.
                        order = replace(order, in_step=False, ticket=_with_key(order))
            attempts += 1
            await asyncio.sleep(_RETRY_SECONDS if attempts > 1 else 0)
        raise Refusal("busy", "no worker has the player's zone just now; try again")

    def _is_unmoved(self, handle: RemotePlayer) -> bool:
        owner = self._membership.owner(handle.zone)
        return owner is not None and owner.zones[handle.zone] == handle.fence

    async def _zone_for(self, order: JoinOrder) -> str:
        record, _, held_in = await self._characters.find(order.ticket.name, self.content)
        if record is None or held_in is None:
            return plan_entry(order, record, self.content, time.time())[0].zone or ""
        if not order.again:
            require_resumable(order.ticket, resumes=order.resumes(record))
        return held_in

    async def place(self, zone: str) -> Claim | None:
        """The zone's owner. If it has none, the least loaded worker is asked to take it."""
        if owner := self._membership.owner(zone):
            return Claim(owner.name, owner.zones[zone])
        if zone not in self._opening:
            self._opening[zone] = asyncio.create_task(self._open(zone))
        return await asyncio.shield(self._opening[zone])

    async def _open(self, zone: str) -> Claim | None:
        try:
            willing = [each for each in self._membership.live() if not each.draining]
            if not willing:
                return None
            lightest = min(willing, key=lambda status: status.load)
            # Counted at once, so that instances opened together are spread out.
            self._membership.expect(lightest.name)
            claim = await rpc.ask(self.broker, lightest.name, rpc.Take(zone), _OPEN_SECONDS)
            if claim and claim.worker != lightest.name and self._hears(claim.worker):
                # The key names another, who may never have heard that its claim went through.
                claim = await rpc.ask(self.broker, claim.worker, rpc.Take(zone))
            return claim if claim and self._hears(claim.worker) else None
        except Unreachable:
            return None
        finally:
            del self._opening[zone]

    def _hears(self, worker: str) -> bool:
        return any(status.name == worker for status in self._membership.live())

    # Links

    def tick(self) -> None:
        silent_since = time.monotonic() - self.broker.lease_seconds
        for link in list(self._by_worker.values()):
            if link.heard_at < silent_since:
                self._end(link)
            else:
                link.flush()

    def hear(self, data: bytes) -> None:
        batch = batches.decode(data)
        if link := self._by_name.get(batch.link):
            clients = link.hear(batch)
            if clients is None:
                logger.warning("a batch of %s was lost; its players get fresh views", link.worker)
                self._end(link)
            else:
                self.send_frames(clients)

    def _check_fences(self, status: WorkerStatus) -> None:
        for link in list(self._by_worker.values()):
            mine = link.worker == status.name
            if status.gone if mine else link.serves_stale(status.zones):
                self._end(link)

    def _link_to(self, worker: str) -> WorkerLink:
        if worker not in self._by_worker:
            link = self._by_worker[worker] = WorkerLink(self.broker, self._name, worker)
            self._by_name[link.name] = link
        return self._by_worker[worker]

    def _end(self, link: WorkerLink) -> None:
        del self._by_worker[link.worker], self._by_name[link.name]
        link.end()


def _with_key(order: JoinOrder) -> Ticket:
    """So that a guest whose first join did go through is not told that its name is taken."""
    return replace(order.ticket, resume=order.ticket.resume or order.resume_key)


class RemotePlayer:
    __slots__ = (
        "_backend",
        "_held",
        "_left",
        "_link",
        "_number",
        "_order",
        "client",
        "fence",
        "zone",
    )

    def __init__(self, backend: RemoteBackend, client: Client, order: JoinOrder) -> None:
        self.client = client
        self.zone = ""
        self.fence = 0
        self._backend = backend
        self._order = order
        self._link: WorkerLink | None = None
        self._number = 0
        self._held: list[bytes] | None = None
        self._left = False

    def receive(self, data: bytes) -> None:
        if self._link is not None:
            self._link.outbox.append((self._number, batches.FRAME, data))
        elif self._held is not None:
            self._held.append(data)
        else:
            self._refuse([data], "the player's zone is moving to another worker; try again")

    def hurry(self) -> bool:
        if self._link is not None:
            self._link.hurry(self._number)
        return False

    def leave(self) -> None:
        self._left = True
        if self._link is not None:
            self._link.leave(self._number)
            self._link = None

    def attached(self, link: WorkerLink, number: int, resume_key: str) -> None:
        self._link, self._number = link, number
        ticket = replace(self._order.ticket, proof="resume", resume=resume_key)
        self._order = replace(self._order, ticket=ticket, ref=None, again=True)
        held, self._held = self._held or [], None
        for data in held:
            self.receive(data)
        if self._left:
            self.leave()

    def ended(self, reason: str, unread: list[bytes]) -> None:
        """The worker has let the player go, and never saw the frames in `unread`."""
        self._link = None
        if reason in (MOVED, LOST):
            self._reattach(unread, in_step=reason == MOVED)
        else:
            self.client.outbox.end_reason = reason

    def cut_off(self, unanswered: list[bytes]) -> None:
        self._link = None
        self._refuse(unanswered, "the worker was lost, and may or may not have carried this out")
        self._reattach([], in_step=False)

    def _reattach(self, held: list[bytes], *, in_step: bool) -> None:
        self._held = held
        asyncio.get_running_loop().call_later(_HOLD_SECONDS, self._stop_holding, held)
        self._backend.broker.start(self._find_worker(replace(self._order, in_step=in_step)))

    def _stop_holding(self, held: list[bytes]) -> None:
        if self._held is held:
            self._held = None
            for data in held:
                self.receive(data)

    async def _find_worker(self, order: JoinOrder) -> None:
        reason = TRY_AGAIN
        try:
            await self._backend.attach(self, order, _REATTACH_SECONDS)
            reason = ""
        except Refusal as refusal:
            reason = REPLACED if refusal.code == "already_joined" else TRY_AGAIN
        finally:
            if reason:
                self.client.outbox.end_reason = reason

    def _refuse(self, frames: list[bytes], why: str) -> None:
        for data in frames:
            self.client.outbox.answer(ref_of(data), Refusal("busy", why))
