"""What is kept of a player outside the world: between logins, and on the way to another worker."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from combat.damage import NO_EPOCH
from combat.definitions import Content
from combat.loadout import Loadout
from combat.space.geometry import Point
from combat.ticks import to_seconds, to_ticks
from protocol.errors import Refusal, unknown

if TYPE_CHECKING:
    from actors.units.player import Player

# No skill's id is empty.
_GLOBAL_COOLDOWN = ""


@dataclass(frozen=True, slots=True)
class CarriedBuff:
    id: str
    level: int
    stacks: int
    shield: int
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Character:
    name: str
    loadout: Loadout
    guest: bool = False
    # None for the first zone, and for its entry.
    zone: str | None = None
    at: Point | None = None
    # Shares of the maximum, which may have changed by the next login (N8). No health is death.
    health: float = 1
    mana: float = 1
    # The seconds left, by skill.
    cooldowns: dict[str, float] = field(default_factory=dict)
    buffs: tuple[CarriedBuff, ...] = ()
    # If it is dead: the seconds until it may rise by its own command (E6).
    revive_seconds: float = 0
    # So that a backend's retry does nothing, even in another zone or after a restart.
    done_keys: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Arrival:
    character: Character
    # Where a character with no position comes in.
    entry: str | None = None
    # In a cluster a player keeps one id on every worker.
    id: int | None = None
    # Whether its client already knows the unit, and needs to hear only of the new zone.
    travelling: bool = False


def refitted(loadout: Loadout, wishes: object, content: Content) -> Loadout:
    """By a token or by `set_character`. Raises Refusal if they name what the content lacks."""
    _require_known(Loadout(loadout.unit).changed_by(wishes), content)
    return loadout.changed_by(wishes)


def _require_known(wanted: Loadout, content: Content) -> None:
    levels = wanted.skill_levels or {}
    for item in wanted.equipment or ():
        if item not in content.items:
            raise Refusal("bad_value", unknown("item", item, content.items))
    for skill in (*(wanted.skills or ()), *levels):
        if skill not in content.skills:
            raise Refusal("unknown_skill", unknown("skill", skill, content.skills))
        content.skill_at(skill, levels.get(skill, 1))


def character_of(player: Player) -> Character:
    me, now = player.presence, player.runtime.tick
    health, mana = player.vitals.health, player.vitals.mana
    return Character(
        name=me.name,
        loadout=player.loadout,
        guest=player.guest,
        zone=player.zone.id,
        at=me.at,
        health=health.current(now) / health.maximum,
        mana=mana.current(now) / mana.maximum if mana.maximum else 1,
        revive_seconds=to_seconds(max(0, player.revive_tick - now)) if me.state == "dead" else 0,
        cooldowns={
            skill or _GLOBAL_COOLDOWN: to_seconds(tick - now)
            for skill, tick in player.casting.ready_ticks.items()
            if tick > now
        },
        done_keys=player.done_keys,
    )


def take_on(player: Player, character: Character) -> None:
    """Before the player starts, so that nothing is announced."""
    now = player.runtime.tick
    player.done_keys = character.done_keys
    player.vitals.health.fill(character.health, now)
    player.vitals.mana.fill(character.mana, now)
    if not character.health:
        player.presence.state = "dead"
        player.revive_tick = now + to_ticks(character.revive_seconds)
    for skill, seconds in character.cooldowns.items():
        player.casting.ready_ticks[skill or None] = now + to_ticks(seconds)


def pack_buffs(player: Player) -> tuple[CarriedBuff, ...]:
    """Passive buffs come back by themselves, and an aura's stay with the aura."""
    passives = {each.buff for each in player.presence.type.buffs}
    levels = {id(buff): level for (_, level), buff in player.world.content.buffs.items()}
    now = player.runtime.tick
    return tuple(
        CarriedBuff(
            active.buff.id,
            levels.get(id(active.buff), 1),
            active.stacks,
            active.shield,
            None if active.end == math.inf else to_seconds(active.end - now),
        )
        for active in player.vitals.buffs
        if not active.from_aura and active.buff.id not in passives
    )


def unpack_buffs(player: Player, carried: tuple[CarriedBuff, ...]) -> None:
    """Their casters stayed behind, so from here on they count as the player's own."""
    vitals, known, now = player.vitals, player.world.content.buffs, player.runtime.tick
    for each in carried:
        buff = known.get((each.id, each.level)) or known.get((each.id, 1))
        source = player.source()._replace(epoch=NO_EPOCH)
        if buff and (active := vitals.buffs.apply(buff, source, None, vitals.sheet.groups, now)):
            active.stacks, active.shield = min(each.stacks, buff.max_stacks), each.shield
            active.end = math.inf if each.seconds is None else now + to_ticks(each.seconds)
            player.publish({"ev": "buff", "id": player.id, **vitals.describe_buff(active)})
    if carried:
        vitals.refresh()
