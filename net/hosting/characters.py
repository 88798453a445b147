"""How players join, take over a character that is in play, and have their loadout changed.

One process and a cluster's worker share these rules. They differ only in where a character is
stored, which is the business of `local_backend` and of `net.cluster.worker.players`.
"""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

from actors.players.character import Arrival, Character, character_of, refitted
from actors.players.player import REPLACED
from actors.world.lookup import zone_plan
from actors.zone.outbox import Outbox
from combat.definitions import Content
from combat.loadout import outfit
from net.auth.admission import Saved, Ticket, takes_over
from net.hosting.world_host import Host, PlayerHandle
from net.process.keyed_lock import KeyedLock
from protocol.admin import SetCharacter
from protocol.errors import Refusal, quote


@dataclass(slots=True)
class Visit:
    """One stay of a character in this world, through any number of connections."""

    # What the store knows it by: the resume key in one process, the record's visit in a cluster.
    key: str = ""
    # When the game's backend last set the loadout.
    loadout_set_at: float = 0
    # In a cluster, the connection that plays it.
    connection: str = ""

    def saved(self, character: Character) -> Saved:
        return Saved(character, time.time(), self.loadout_set_at)


class OnlineCharacters:
    """The characters that are in one world. Methods that change it are called on a tick."""

    def __init__(self, host: Host, on_leave: Callable[[Visit, Saved, str], None]) -> None:
        self.visits: dict[str, Visit] = {}
        # All that concerns one name happens in turn, so that what was loaded cannot be stale.
        self.locks = KeyedLock()
        self._host = host
        self._world = host.world
        self._on_leave = on_leave
        host.world.departure_listeners.append(self._on_departure)

    # Joining

    async def join(
        self,
        name: str,
        take_over: Callable[[Visit], Awaitable[PlayerHandle | None]],
        admit: Callable[[], Awaitable[PlayerHandle]],
    ) -> PlayerHandle:
        """Take over the character if it is here, and admit it from the store once it is not."""
        async with self.locks.of(name):
            while name in self._world.players:
                if handle := await take_over(self.visits.get(name) or Visit()):
                    return handle
            return await admit()

    def may_take_over(self, ticket: Ticket, *, resumes: bool) -> bool:
        """False if the name's holder has gone, or must make way. Raises Refusal if it stays."""
        holder = self._world.players.get(ticket.name)
        return holder is not None and takes_over(ticket, holder, resumes=resumes)

    def dismiss(self, name: str, reason: str = REPLACED) -> None:
        if player := self._world.players.get(name):
            self._host.inputs.dismiss(player.id, reason)

    def resume(
        self, name: str, visit: Visit, outbox: Outbox, ref: int | None
    ) -> PlayerHandle | None:
        """Give a player to a new connection. None if it has left meanwhile."""
        player = self._world.players.get(name)
        if player is None:
            return None
        self.visits[name] = visit
        self._host.inputs.resume(player.id, outbox)
        outbox.answer(ref, None)
        return PlayerHandle(self._host, player, outbox)

    def require_capacity(self) -> None:
        """Only newcomers are turned away: a session that goes on adds no load."""
        if overload := self._host.ticker.overload():
            raise Refusal("busy", f"the server is overloaded: {overload}; try again")

    def enter(
        self, arrival: Arrival, visit: Visit, outbox: Outbox, ref: int | None
    ) -> PlayerHandle:
        player = self._host.inputs.enter(arrival, outbox)
        if player.name in self._world.players:
            self.visits[player.name] = visit
        outbox.answer(ref, None)
        return PlayerHandle(self._host, player, outbox)

    # Saving

    def saved(self, name: str) -> Saved | None:
        """The character as it is now, if it is on a visit."""
        player, visit = self._world.players.get(name), self.visits.get(name)
        return visit.saved(character_of(player)) if player and visit else None

    def _on_departure(self, character: Character, reason: str) -> None:
        if visit := self.visits.pop(character.name, None):
            self._on_leave(visit, visit.saved(character), reason)

    # The game's backend. None means that the player is not here.

    def describe(self, name: str) -> dict[str, Any] | None:
        player = self._world.players.get(name)
        if player is None:
            return None
        return describe_character(character_of(player), self._world.content, online=True)

    def set_loadout(self, request: SetCharacter) -> tuple[Visit, Saved] | None:
        """On a tick the mailboxes are empty, so the order is carried out at once."""
        player = self._world.players.get(request.name)
        if player is None:
            return None
        if self._world.overloaded:
            raise Refusal("busy", "the server is overloaded; try again")
        _, answer = self._host.inputs.admin(request)
        if answer is not None and (refusal := answer.get()) is not None:
            raise refusal
        visit = self.visits.setdefault(player.name, Visit())
        visit.loadout_set_at = time.time()
        return visit, visit.saved(character_of(player))


def require_resumable(ticket: Ticket, *, resumes: bool) -> None:
    """A ticket that has nothing but a resume key needs the right one."""
    if ticket.proof == "resume" and not resumes:
        raise Refusal("unauthorized", ticket.denied)


def for_reopened_zone(character: Character, content: Content) -> Character:
    """A new instance has all its monsters back, and the player must not start behind them."""
    instanced = zone_plan(content, character.zone or "").instanced
    return replace(character, at=None) if instanced else character


def with_loadout(saved: Saved, request: SetCharacter, content: Content) -> Saved:
    """`set_loadout` for a character that is offline."""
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
        "skill_levels": loadout.skill_levels or {},
        "label": loadout.label,
        "meta": loadout.meta,
        "party": loadout.party,
        "zone": character.zone,
        "at": character.at and [round(axis, 2) for axis in character.at],
        "hp_percent": round(100 * character.health, 2),
        "mana_percent": round(100 * character.mana, 2),
    }
