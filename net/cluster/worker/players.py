"""A worker's players: claims each one's record before it enters, and frees it when it has left."""

import asyncio
import contextlib
import itertools
import secrets
import time
from dataclasses import replace
from functools import partial
from typing import Any

from actors.players.character import Arrival
from actors.players.player import MOVED
from actors.zone.outbox import Outbox
from net.auth.admission import Saved
from net.cluster.broker import Broker
from net.cluster.character_store import (
    CharacterRecord,
    CharacterStore,
    Checkpoint,
    Checkpointed,
    JoinOrder,
    fingerprint,
    plan_entry,
    player_id,
)
from net.cluster.errors import Unreachable
from net.cluster.leases import Lease
from net.hosting.characters import OnlineCharacters, Visit, describe_character, for_reopened_zone
from net.hosting.world_host import Host, PlayerHandle
from protocol.admin import SetCharacter
from protocol.errors import Refusal

# Why an outbox ends when its zone has gone to another worker.
LOST = "lost"

_RETRY_SECONDS = 0.25


class Elsewhere(Exception):
    """The player is not this worker's to admit, and the gateway should look again."""


class WorkerPlayers:
    def __init__(
        self, broker: Broker, host: Host, lease: Lease, characters: CharacterStore
    ) -> None:
        self._broker = broker
        self._host = host
        self._world = host.world
        self._lease = lease
        self._characters = characters
        self._online = OnlineCharacters(host, self._on_leave)
        self._leaving: dict[str, asyncio.Task[None]] = {}
        self._save_numbers = itertools.count(1)
        self._save_failed = False

    def problem(self) -> str | None:
        return "the last checkpoint was not stored" if self._save_failed else None

    # Joining

    async def join(self, order: JoinOrder, outbox: Outbox) -> PlayerHandle:
        take_over = partial(self._take_over, order, outbox)
        admit = partial(self._admit, order, outbox)
        return await self._online.join(order.ticket.name, take_over, admit)

    async def _take_over(
        self, order: JoinOrder, outbox: Outbox, visit: Visit
    ) -> PlayerHandle | None:
        name, host, online = order.ticket.name, self._host, self._online
        if order.again and order.connection == visit.connection:
            # The same client after a lost batch. Its fight need not wait for the store.
            outbox.resume_key = order.ticket.resume or order.resume_key
            return await host.when_admitted(partial(online.resume, name, visit, outbox, order.ref))
        record, _ = await self._characters.read(name)
        if record is None or record.visit != visit.key:
            await host.on_next_tick(partial(online.dismiss, name, LOST))
            return None
        order.require_connection(record)
        resumes = order.again or order.resumes(record)
        if not online.may_take_over(order.ticket, resumes=resumes):
            await host.on_next_tick(partial(online.dismiss, name))
            return None
        outbox.resume_key = (resumes and order.ticket.resume) or order.resume_key
        taken = partial(replace, connection=order.connection, resume=fingerprint(outbox.resume_key))
        if not order.again:
            visit.connection = order.connection
            await self._characters.change(name, visit.key, taken)
        return await host.when_admitted(partial(online.resume, name, visit, outbox, order.ref))

    async def _admit(self, order: JoinOrder, outbox: Outbox) -> PlayerHandle:
        if leaving := self._leaving.get(order.ticket.name):
            await asyncio.wait([leaving])
        name, content, now = order.ticket.name, self._world.content, time.time()
        record, revision, held_in = await self._characters.find(name, content)
        if record is not None and held_in is not None:
            # If it names a zone of this worker's, it is left from a claim that got no answer.
            if record.holder == (held_in, self._lease.zones.get(held_in)):
                await self._characters.change(name, record.visit, partial(replace, holder=None))
            raise Elsewhere
        character, goes_on = plan_entry(order, record, content, now)
        zone = character.zone or ""
        fence = self._lease.zones.get(zone)
        if fence is None:
            raise Elsewhere
        if not goes_on:
            self._online.require_capacity()
        kept = record if record and (goes_on or not record.saved.character.guest) else None
        if not goes_on and kept and kept.fence != fence:
            character = for_reopened_zone(character, content)
        outbox.resume_key = (goes_on and order.ticket.resume) or order.resume_key
        claim = CharacterRecord(
            Saved(character, now, kept.saved.refitted_at if kept else 0),
            holder=(zone, fence),
            visit=secrets.token_hex(8),
            fence=fence,
            connection=order.connection,
            resume=fingerprint(outbox.resume_key),
            id=kept.id if kept else None,
        )
        claimed = await self._characters.swap(name, claim, revision)
        if claimed is None:
            raise Elsewhere
        travelling = order.in_step and kept is not None and kept.travelling
        entry = None if goes_on else order.ticket.claims.entry
        arrival = Arrival(character, entry, claim.id or player_id(claimed), travelling)
        try:
            return await self._host.when_admitted(
                partial(self._enter, arrival, claim, order, outbox)
            )
        except (Refusal, Elsewhere):
            await self._characters.change(name, claim.visit, lambda _: kept)
            raise

    def _enter(
        self, arrival: Arrival, claim: CharacterRecord, order: JoinOrder, outbox: Outbox
    ) -> PlayerHandle:
        zone = arrival.character.zone or ""
        if claim.holder != (zone, self._lease.zones.get(zone)) or outbox.end_reason is not None:
            raise Elsewhere
        if arrival.id in self._world.units:
            # Only a broker that has lost its latest writes can give an id out twice.
            raise Refusal("busy", "the player's id is in use; try again later")
        visit = Visit(claim.visit, claim.saved.refitted_at, order.connection)
        return self._online.enter(arrival, visit, outbox, order.ref)

    # Leaving and saving

    def _on_leave(self, visit: Visit, saved: Saved, reason: str) -> None:
        self._leaving[saved.character.name] = self._broker.start(self._free(visit, saved, reason))

    async def _free(self, visit: Visit, saved: Saved, reason: str) -> None:
        """This one write is a hand-off: the player is in the old zone before, and the new after."""
        character = saved.character

        def freed(record: CharacterRecord) -> CharacterRecord | None:
            if reason in (MOVED, LOST):
                return replace(record, saved=saved, holder=None, travelling=reason == MOVED)
            return (
                None
                if character.guest
                else CharacterRecord(saved, fence=record.fence, id=record.id)
            )

        while True:
            with contextlib.suppress(Unreachable):
                await self._characters.change(character.name, visit.key, freed)
                break
            await asyncio.sleep(_RETRY_SECONDS)
        del self._leaving[character.name]

    async def all_freed(self) -> None:
        """Waits for those who have left so far."""
        if self._leaving:
            await asyncio.wait(self._leaving.values())

    async def checkpoint(self) -> None:
        by_fence, number = dict[int, Checkpoint](), next(self._save_numbers)
        for name, visit in self._online.visits.items():
            saved = self._online.saved(name)
            fence = saved and self._lease.zones.get(saved.character.zone or "")
            if saved and fence and self._lease.valid:
                by_fence.setdefault(fence, {})[name] = Checkpointed(visit.key, saved, number)
        # Or one who has just left would drop out of the checkpoint before its record has it.
        await self.all_freed()
        writes = (self._characters.write_checkpoint(*pair) for pair in by_fence.items())
        self._save_failed = any(await asyncio.gather(*writes, return_exceptions=True))

    # The game's backend. None means that the player is not here.

    def get(self, name: str) -> dict[str, Any] | None:
        return self._online.describe(name)

    async def set(self, request: SetCharacter) -> dict[str, Any] | None:
        name = request.name

        def apply() -> tuple[tuple[Visit, Saved] | None, int]:
            return self._online.set_loadout(request), next(self._save_numbers)

        async with self._online.locks.of(name):
            changed, number = await self._host.on_next_tick(apply)
            if changed is None:
                return None
            visit, saved = changed
            stored = False
            with contextlib.suppress(Unreachable):
                stored = await self._characters.change(
                    name, visit.key, partial(replace, saved=saved, number=number)
                )
        result = describe_character(saved.character, self._world.content, online=True)
        return {**result, "saved": stored and not saved.character.guest}
