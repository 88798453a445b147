"""The backend of a single process: lets players in, and keeps their characters in SQLite."""

import time
from functools import partial
from typing import Any

from actors.players.character import Arrival
from actors.zone.outbox import Outbox
from combat.definitions import Content
from combat.ticks import to_ticks
from net.auth.admission import Saved, Ticket, character_for, new_resume_key, same_secret
from net.gateway.backend import Client
from net.gateway.openings import Openings
from net.hosting.characters import (
    OnlineCharacters,
    Visit,
    describe_character,
    for_reopened_zone,
    require_resumable,
    require_saved,
    with_loadout,
)
from net.hosting.world_host import Host, PlayerHandle
from net.storage.write_behind import WriteBehind
from protocol.admin import SetCharacter
from protocol.errors import Refusal

_DURABLE_SECONDS = 5


class LocalBackend:
    def __init__(
        self, host: Host, store: WriteBehind, save_seconds: float, openings: Openings
    ) -> None:
        self._openings = openings
        self._host = host
        self._world = host.world
        self._store = store
        self._save_ticks = max(1, to_ticks(save_seconds))
        self._online = OnlineCharacters(host, lambda visit, saved, reason: self._save(saved))
        host.world.kill_listeners.append(store.add_kill)

    @property
    def content(self) -> Content:
        return self._world.content

    @property
    def visits(self) -> dict[str, Visit]:
        return self._online.visits

    # Joining

    async def join(self, ticket: Ticket, client: Client, ref: int | None) -> PlayerHandle:
        """A join that is bound to fail is refused before it waits for a tick, since those for one
        name take turns, and a flood of them would keep the name's owner out."""
        host, outbox, online = self._host, client.outbox, self._online

        def resumes() -> bool:
            return same_secret(ticket.resume, online.visits.get(ticket.name, Visit()).key)

        async def take_over(visit: Visit) -> PlayerHandle | None:
            online.may_take_over(ticket, resumes=resumes())
            return await host.when_admitted(partial(self._take_over, ticket, visit, outbox, ref))

        async def admit() -> PlayerHandle:
            online.require_capacity()
            saved = await self._store.load(ticket.name)
            zone = character_for(ticket, saved, self.content, time.time()).zone or ""
            if zone not in self._world.zones:
                self._openings.count(ticket, client)
            return await host.when_admitted(partial(self._enter, ticket, saved, outbox, ref))

        require_resumable(ticket, resumes=resumes())
        return await online.join(ticket.name, take_over, admit)

    def _take_over(
        self, ticket: Ticket, visit: Visit, outbox: Outbox, ref: int | None
    ) -> PlayerHandle | None:
        _require_open(outbox)
        resumes = same_secret(ticket.resume, visit.key)
        if not self._online.may_take_over(ticket, resumes=resumes):
            self._online.dismiss(ticket.name)
            return None
        outbox.resume_key = visit.key = visit.key if resumes else new_resume_key(ticket.name)
        return self._online.resume(ticket.name, visit, outbox, ref)

    def _enter(
        self, ticket: Ticket, saved: Saved | None, outbox: Outbox, ref: int | None
    ) -> PlayerHandle:
        _require_open(outbox)
        character = character_for(ticket, saved, self.content, time.time())
        if character.zone not in self._world.zones:
            character = for_reopened_zone(character, self.content)
        outbox.resume_key = new_resume_key(ticket.name)
        visit = Visit(outbox.resume_key, saved.refitted_at if saved else 0)
        handle = self._online.enter(Arrival(character, ticket.claims.entry), visit, outbox, ref)
        self._save(self._online.saved(ticket.name))
        return handle

    # Saving

    def tick(self) -> None:
        if self._world.tick % self._save_ticks == 0:
            self.save_all()

    def save_all(self) -> None:
        for name, player in self._world.players.items():
            if not player.guest:
                self._save(self._online.saved(name))

    def _save(self, saved: Saved | None) -> None:
        if saved is not None and not saved.character.guest:
            self._store.save(saved)

    # The game's backend

    async def get(self, name: str) -> dict[str, Any]:
        if online := self._online.describe(name):
            return online
        saved = require_saved(name, await self._store.load(name))
        return describe_character(saved.character, self.content, online=False)

    async def set(self, request: SetCharacter) -> dict[str, Any]:
        name = request.name

        def set_online() -> bool:
            if changed := self._online.set_loadout(request):
                self._save(changed[1])
            return changed is not None

        async with self._online.locks.of(name):
            if not await self._host.on_next_tick(set_online):
                saved = require_saved(name, await self._store.load(name))
                self._store.save(with_loadout(saved, request, self.content))
            result = await self.get(name)
        return {
            **result,
            "saved": not result["guest"] and await self._store.flush(_DURABLE_SECONDS),
        }


def _require_open(outbox: Outbox) -> None:
    if outbox.end_reason is not None:
        raise Refusal("not_joined", "the connection has ended")
