"""Who may join as whom, and with what character. One process and a cluster decide alike."""

import secrets
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from actors.players.character import Character, after_absence, refitted
from actors.players.player import Player
from actors.world.lookup import entry_point, full_zone_id, unit_type, zone_plan
from combat.definitions import Content
from combat.loadout import Loadout
from net.auth.tokens import Claims, TokenKey
from net.limits import Limits
from protocol.codec import plain_cause
from protocol.commands import Join
from protocol.errors import Refusal, quote
from protocol.values import PROTOCOL_VERSION, Name

_INSTANCE: TypeAdapter[str] = TypeAdapter(Name)


@dataclass(frozen=True, slots=True)
class Ticket:
    """A `join` that has been checked as far as it can be without the store. It holds no token."""

    claims: Claims
    proof: Literal["token", "guest", "resume"]
    resume: str | None = None
    # Why it is good only for resuming.
    denied: str = ""

    @property
    def name(self) -> str:
        return self.claims.sub


@dataclass(frozen=True, slots=True)
class Saved:
    """The times are by the wall clock, which the world does not know."""

    character: Character
    saved_at: float
    # When the backend last set its loadout.
    refitted_at: float = 0


def check_join(join: Join, key: TokenKey, limits: Limits, *, guests: bool) -> Ticket:
    if join.protocol != PROTOCOL_VERSION:
        raise Refusal("bad_protocol", f"this server speaks protocol {PROTOCOL_VERSION}")
    try:
        ticket = _identify(join, key, guests=guests)
    except Refusal as refusal:
        name = (join.resume or "").partition(".")[2]
        if not name:
            raise
        ticket = Ticket(Claims(sub=name), "resume", join.resume, refusal.message)
    if len(ticket.name) > limits.max_name_chars:
        raise Refusal("bad_value", f"a name may have at most {limits.max_name_chars} characters")
    return ticket


def _identify(join: Join, key: TokenKey, *, guests: bool) -> Ticket:
    if join.token is not None:
        return Ticket(key.verify(join.token), "token", join.resume)
    if not guests:
        raise Refusal("unauthorized", "join needs a token; this server was not given --guests")
    if join.name is None:
        raise Refusal("bad_value", "join: 'name' is missing")
    claims = Claims(
        sub=join.name,
        unit=join.unit,
        zone=join.zone,
        instance=join.instance,
        entry=join.entry,
        party=join.party,
    )
    return Ticket(claims, "guest", join.resume)


def new_resume_key(name: str) -> str:
    return f"{secrets.token_urlsafe(18)}.{name}"


def same_secret(given: str | None, kept: str) -> bool:
    return (
        bool(kept)
        and given is not None
        and secrets.compare_digest(given.encode(errors="replace"), kept.encode())
    )


def takes_over(ticket: Ticket, holder: Player, *, resumes: bool) -> bool:
    """For a name that is in the world. False if its holder is a guest who must make way."""
    if ticket.proof == "token":
        return not holder.guest
    # A guest's name is no secret, so it takes only a guest whose connection is known to be gone.
    if resumes or (ticket.proof == "guest" and holder.guest and holder.outbox is None):
        return True
    if ticket.proof == "resume":
        raise Refusal("unauthorized", ticket.denied)
    raise Refusal("name_taken", f"a player named {quote(ticket.name)} is already here")


def character_for(ticket: Ticket, saved: Saved | None, content: Content, now: float) -> Character:
    """For a name that is not in the world. It has a zone, and a position unless it is new there."""
    claims = ticket.claims
    if ticket.proof == "resume":
        raise Refusal("unauthorized", ticket.denied)
    if ticket.proof == "guest" and saved is not None:
        raise Refusal("name_taken", f"the name {quote(ticket.name)} is a saved character's")
    loadout = _loadout(claims, saved, content)
    if saved is None:
        character = Character(ticket.name, loadout, guest=ticket.proof == "guest")
    else:
        # It may have been saved in the middle of a hand-off, with all its buffs.
        buffs = tuple(each for each in saved.character.buffs if each.outlasts_logout)
        character = replace(rested(saved, now), loadout=loadout, buffs=buffs)
    zone = _zone(claims, character.zone, loadout.party, content)
    entry_point(zone_plan(content, zone), claims.entry if zone != character.zone else None)
    return character if zone == character.zone else replace(character, zone=zone, at=None)


def rested(saved: Saved, now: float) -> Character:
    return after_absence(saved.character, max(0.0, now - saved.saved_at))


def _loadout(claims: Claims, saved: Saved | None, content: Content) -> Loadout:
    kept = saved.character.loadout if saved else None
    unit = unit_type(content, claims.unit or (kept.unit if kept else None), player=True).id
    kept = replace(kept, unit=unit) if kept else Loadout(unit)
    # A client that reconnects with a token from before a level-up must not undo it.
    if saved and claims.iat is not None and claims.iat < int(saved.refitted_at):
        return kept
    return refitted(kept, claims, content)


def _zone(claims: Claims, last: str | None, party: str | None, content: Content) -> str:
    # A token that names an instanced zone leads to the party's copy of it.
    stays = claims.zone is None or (party is None and claims.zone == (last or "").split(":")[0])
    if last is not None and claims.instance is None and stays:
        try:
            zone_plan(content, last)
        except Refusal:
            pass
        else:
            return last
    zone, _, key = (claims.zone or "").partition(":")
    if key:
        try:
            _INSTANCE.validate_python(key)
        except ValidationError as error:
            raise Refusal("bad_value", f"the instance: {plain_cause(error.errors()[0])}") from None
    return full_zone_id(content, zone or None, key or claims.instance or party or claims.sub)
