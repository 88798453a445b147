"""A worker's players: claims each one's record before it enters, and frees it when it has left."""

import asyncio
import contextlib
import secrets
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from actors.units.character import Character, character_of
from actors.units.player import MOVED, REPLACED
from actors.world.inputs import Arrival
from actors.world.lookup import zone_plan
from actors.zone.interest import Outbox
from net.auth.admission import Saved, takes_over
from net.cluster.broker import Broker
from net.cluster.character_store import (
    Checkpoint,
    JoinOrder,
    Record,
    Records,
    fingerprint,
    plan_entry,
    player_id,
)
from net.cluster.errors import Unreachable
from net.cluster.leases import Lease
from net.hosting.local_backend import describe_character, refit_player
from net.hosting.world_host import Host, PlayerHandle
from net.process.keyed_lock import KeyedLock
from protocol.admin import SetCharacter
from protocol.errors import Refusal

# Why a feed ends when its zone has gone to another worker.
LOST = "lost"

_RETRY_SECONDS = 0.25


class Elsewhere(Exception):
    """The player is not this worker's to seat, and the gateway should look again."""


@dataclass(slots=True)
class _Stay:
    visit: str
    refitted_at: float


class WorkerPlayers:
    def __init__(self, broker: Broker, host: Host, lease: Lease, records: Records) -> None:
        self._broker = broker
        self._host = host
        self._world = host.world
        self._lease = lease
        self._records = records
        self._stays: dict[str, _Stay] = {}
        self._leaving: dict[str, asyncio.Task[None]] = {}
        self._turns = KeyedLock()
        self._save_failed = False
        self._world.departure_listeners.append(self._on_departure)

    def problem(self) -> str | None:
        return "the last checkpoint was not stored" if self._save_failed else None

    # Joining

    async def join(self, order: JoinOrder, outbox: Outbox) -> PlayerHandle:
        name = order.ticket.name
        async with self._turns.of(name):
            while name in self._stays:
                if handle := await self._take_over(order, self._stays[name], outbox):
                    return handle
            if leaving := self._leaving.get(name):
                await asyncio.wait([leaving])
            return await self._admit(order, outbox)

    async def _take_over(
        self, order: JoinOrder, stay: _Stay, outbox: Outbox
    ) -> PlayerHandle | None:
        name, host = order.ticket.name, self._host
        record, _ = await self._records.read(name)
        if record is None or record.visit != stay.visit:
            await host.on_next_tick(partial(self._dismiss, name, LOST))
            return None
        order.require_connection(record)
        resumes, holder = order.again or order.resumes(record), self._world.players.get(name)
        if holder is None:
            return None
        if not takes_over(order.ticket, holder, resumes=resumes):
            await host.on_next_tick(partial(self._dismiss, name, REPLACED))
            return None
        outbox.resume_key = (resumes and order.ticket.resume) or order.resume_key
        taken = partial(replace, connection=order.connection, resume=fingerprint(outbox.resume_key))
        if not order.again:
            await self._records.change(name, stay.visit, taken)

        def resume() -> PlayerHandle | None:
            player = self._world.players.get(name)
            if player is None:
                return None
            host.inputs.resume(player.id, outbox)
            outbox.answer(order.ref, None)
            return PlayerHandle(host, player, outbox)

        return await host.when_admitted(resume)

    def _dismiss(self, name: str, reason: str) -> None:
        if player := self._world.players.get(name):
            self._host.inputs.dismiss(player.id, reason)

    async def _admit(self, order: JoinOrder, outbox: Outbox) -> PlayerHandle:
        name, content, now = order.ticket.name, self._world.content, time.time()
        record, revision, held_in = await self._records.find(name, content)
        if record is not None and held_in is not None:
            # If it names a zone of this worker's, it is left from a claim that got no answer.
            if record.holder == (held_in, self._lease.zones.get(held_in)):
                await self._records.change(name, record.visit, partial(replace, holder=None))
            raise Elsewhere
        character, goes_on = plan_entry(order, record, content, now)
        zone = character.zone or ""
        fence = self._lease.zones.get(zone)
        if fence is None:
            raise Elsewhere
        if not goes_on and (overload := self._host.ticker.overload()):
            raise Refusal("busy", f"the server is overloaded: {overload}; try again")
        kept = record if record and (goes_on or not record.saved.character.guest) else None
        if not goes_on and zone_plan(content, zone).instanced and kept and kept.fence != fence:
            # Its monsters are all back, and the player must not start behind them.
            character = replace(character, at=None)
        outbox.resume_key = (goes_on and order.ticket.resume) or order.resume_key
        stay = _Stay(secrets.token_hex(8), kept.saved.refitted_at if kept else 0)
        claim = Record(
            Saved(character, now, stay.refitted_at),
            holder=(zone, fence),
            visit=stay.visit,
            fence=fence,
            connection=order.connection,
            resume=fingerprint(outbox.resume_key),
            id=kept.id if kept else None,
        )
        claimed = await self._records.swap(name, claim, revision)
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
            await self._records.change(name, stay.visit, lambda _: kept)
            raise

    def _enter(
        self, arrival: Arrival, claim: Record, order: JoinOrder, outbox: Outbox
    ) -> PlayerHandle:
        zone = arrival.character.zone or ""
        if claim.holder != (zone, self._lease.zones.get(zone)) or outbox.end_reason is not None:
            raise Elsewhere
        if arrival.id in self._world.units:
            # Only a broker that has lost its latest writes can give an id out twice.
            raise Refusal("busy", "the player's id is in use; try again later")
        player = self._host.inputs.enter(arrival, outbox)
        if player.name in self._world.players:
            self._stays[player.name] = _Stay(claim.visit, claim.saved.refitted_at)
        outbox.answer(order.ref, None)
        return PlayerHandle(self._host, player, outbox)

    # Leaving and saving

    def _on_departure(self, character: Character, reason: str) -> None:
        if stay := self._stays.pop(character.name, None):
            saved = Saved(character, time.time(), stay.refitted_at)
            self._leaving[character.name] = self._broker.start(self._free(stay, saved, reason))

    async def _free(self, stay: _Stay, saved: Saved, reason: str) -> None:
        """This one write is a hand-off: the player is in the old zone before, and the new after."""
        character = saved.character

        def freed(record: Record) -> Record | None:
            if reason in (MOVED, LOST):
                return replace(record, saved=saved, holder=None, travelling=reason == MOVED)
            return None if character.guest else Record(saved, fence=record.fence, id=record.id)

        while True:
            with contextlib.suppress(Unreachable):
                await self._records.change(character.name, stay.visit, freed)
                break
            await asyncio.sleep(_RETRY_SECONDS)
        del self._leaving[character.name]

    async def all_freed(self) -> None:
        """Waits for those who have left so far."""
        if self._leaving:
            await asyncio.wait(self._leaving.values())

    async def checkpoint(self) -> None:
        now, by_fence = time.time(), dict[int, Checkpoint]()
        for name, player in self._world.players.items():
            stay, fence = self._stays.get(name), self._lease.zones.get(player.zone.id)
            if stay and fence and self._lease.valid:
                saved = Saved(character_of(player), now, stay.refitted_at)
                by_fence.setdefault(fence, {})[name] = stay.visit, saved
        # Or one who has just left would drop out of the checkpoint before its record has it.
        await self.all_freed()
        writes = (self._records.write_checkpoint(*pair) for pair in by_fence.items())
        self._save_failed = any(await asyncio.gather(*writes, return_exceptions=True))

    # The game's backend. None means that the player is not here.

    def get(self, name: str) -> dict[str, Any] | None:
        player, content = self._world.players.get(name), self._world.content
        if player is None:
            return None
        return describe_character(character_of(player), content, online=True)

    async def set(self, request: SetCharacter) -> dict[str, Any] | None:
        name = request.name

        def refit() -> tuple[_Stay, Saved] | None:
            stay = self._stays.get(name)
            if stay is None:
                return None
            refit_player(self._host, request)
            stay.refitted_at = now = time.time()
            return stay, Saved(character_of(self._world.players[name]), now, now)

        async with self._turns.of(name):
            done = await self._host.on_next_tick(refit)
            if done is None:
                return None
            stay, saved = done
            stored = False
            with contextlib.suppress(Unreachable):
                stored = await self._records.change(name, stay.visit, partial(replace, saved=saved))
        result = describe_character(saved.character, self._world.content, online=True)
        return {**result, "saved": stored and not saved.character.guest}
