"""The realm of a single process: lets players in, and keeps their characters in the store."""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from actors.units.character import Character, character_of
from actors.units.player import REPLACED
from actors.world.admin_commands import refitted
from actors.world.inputs import Arrival
from actors.world.lookup import zone_plan
from actors.zone.interest import Outbox
from combat.definitions import Content
from combat.loadout import outfit
from combat.ticks import to_ticks
from net.auth.admission import Saved, Ticket, character_for, new_resume_key, same_secret, takes_over
from net.gateway.backend import Client
from net.hosting.world_host import Host, PlayerHandle
from net.process.keyed_lock import KeyedLock
from net.storage.write_behind import WriteBehind
from protocol.admin import SetCharacter
from protocol.errors import Refusal, quote

_DURABLE_SECONDS = 5


@dataclass(slots=True)
class _Visit:
    resume_key: str
    refitted_at: float


class LocalBackend:
    """All that concerns one name happens in turn, so that what was loaded cannot be out of date."""

    def __init__(self, host: Host, saver: WriteBehind, save_seconds: float) -> None:
        self._host = host
        self._world = world = host.world
        self._saver = saver
        self._save_ticks = max(1, to_ticks(save_seconds))
        self._visits: dict[str, _Visit] = {}
        self._turns = KeyedLock()
        world.departure_listeners.append(self._on_departure)
        world.kill_listeners.append(saver.add_kill)

    @property
    def content(self) -> Content:
        return self._world.content

    # Joining

    async def join(self, ticket: Ticket, client: Client, ref: int | None) -> PlayerHandle:
        host, name, outbox = self._host, ticket.name, client.outbox
        async with self._turns.of(name):
            while name in self._world.players:
                if handle := await host.when_admitted(
                    partial(self._take_over, ticket, outbox, ref)
                ):
                    return handle
            if overload := host.ticker.overload():
                raise Refusal("busy", f"the server is overloaded: {overload}; try again")
            saved = await self._saver.load(name)
            return await host.when_admitted(partial(self._enter, ticket, saved, outbox, ref))

    def _take_over(self, ticket: Ticket, outbox: Outbox, ref: int | None) -> PlayerHandle | None:
        _require_open(outbox)
        player = self._world.players.get(ticket.name)
        if player is None:
            return None
        visit = self._visits.setdefault(player.name, _Visit("", 0))
        resumes = same_secret(ticket.resume, visit.resume_key)
        if not takes_over(ticket, player, resumes=resumes):
            self._host.inputs.dismiss(player.id, REPLACED)
            return None
        if not resumes:
            visit.resume_key = new_resume_key(player.name)
        outbox.resume_key = visit.resume_key
        self._host.inputs.resume(player.id, outbox)
        outbox.answer(ref, None)
        return PlayerHandle(self._host, player, outbox)

    def _enter(
        self, ticket: Ticket, saved: Saved | None, outbox: Outbox, ref: int | None
    ) -> PlayerHandle:
        _require_open(outbox)
        world = self._world
        character = character_for(ticket, saved, world.content, time.time())
        assert character.zone is not None
        if character.zone not in world.zones and zone_plan(world.content, character.zone).instanced:
            # Its monsters will all be back, and the player must not start behind them.
            character = replace(character, at=None)
        outbox.resume_key = new_resume_key(ticket.name)
        player = self._host.inputs.enter(Arrival(character, ticket.claims.entry), outbox)
        self._visits[player.name] = _Visit(outbox.resume_key, saved.refitted_at if saved else 0)
        self._save(character_of(player))
        outbox.answer(ref, None)
        return PlayerHandle(self._host, player, outbox)

    # Saving

    def tick(self) -> None:
        if self._world.tick % self._save_ticks == 0:
            self.save_all()

    def save_all(self) -> None:
        for player in self._world.players.values():
            if not player.guest:
                self._save(character_of(player))

    def _on_departure(self, character: Character, reason: str) -> None:
        self._save(character)
        self._visits.pop(character.name, None)

    def _save(self, character: Character) -> None:
        if not character.guest and (visit := self._visits.get(character.name)):
            self._saver.save(Saved(character, time.time(), visit.refitted_at))

    # The game's backend

    async def get(self, name: str) -> dict[str, Any]:
        if player := self._world.players.get(name):
            return describe_character(character_of(player), self.content, online=True)
        saved = require_saved(name, await self._saver.load(name))
        return describe_character(saved.character, self.content, online=False)

    async def set(self, request: SetCharacter) -> dict[str, Any]:
        name = request.name
        async with self._turns.of(name):
            if not await self._host.on_next_tick(partial(self._refit_online, request)):
                saved = require_saved(name, await self._saver.load(name))
                self._saver.save(refit_saved(saved, request, self.content))
            result = await self.get(name)
        return {
            **result,
            "saved": not result["guest"] and await self._saver.flush(_DURABLE_SECONDS),
        }

    def _refit_online(self, request: SetCharacter) -> bool:
        player = self._world.players.get(request.name)
        if player is not None:
            refit_player(self._host, request)
            self._visits.setdefault(player.name, _Visit("", 0)).refitted_at = time.time()
            self._save(character_of(player))
        return player is not None


def _require_open(outbox: Outbox) -> None:
    if outbox.end_reason is not None:
        raise Refusal("not_joined", "the connection has ended")


def refit_player(host: Host, request: SetCharacter) -> None:
    """On a tick. With the mailboxes empty, the order is carried out at once."""
    if host.world.overloaded:
        raise Refusal("busy", "the server is overloaded; try again")
    _, answer = host.inputs.steer(request)
    if answer is not None and (refusal := answer.get()) is not None:
        raise refusal


def refit_saved(saved: Saved, request: SetCharacter, content: Content) -> Saved:
    loadout = refitted(saved.character.loadout, request, content)
    character = replace(saved.character, loadout=loadout)
    return replace(saved, character=character, refitted_at=time.time())


def require_saved(name: str, saved: Saved | None) -> Saved:
    if saved is None:
        raise Refusal("unknown_target", f"no character named {quote(name)} has ever joined")
    return saved


def describe_character(character: Character, content: Content, *, online: bool) -> dict[str, Any]:
    loadout = character.loadout
    chosen = {"level": loadout.level, "equipment": loadout.equipment, "skills": loadout.skills}
    if base := content.units.get(loadout.unit):
        unit = outfit(base, loadout, content)
        chosen = {"level": unit.level, "equipment": unit.equipment, "skills": tuple(unit.skills)}
    return {
        "name": character.name,
        "online": online,
        "guest": character.guest,
        "unit": loadout.unit,
        **chosen,
        "zone": character.zone,
        "at": character.at and [round(axis, 2) for axis in character.at],
        "hp_percent": round(100 * character.health, 2),
        "mana_percent": round(100 * character.mana, 2),
    }
