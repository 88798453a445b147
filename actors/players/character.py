"""What is kept of a player outside the world: between logins, and on the way to another worker."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from actors.buffs import diminishing, passives, saved
from actors.buffs.diminishing import Streak
from actors.buffs.saved import CarriedBuff
from combat.definitions import Content
from combat.loadout import Loadout
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND, to_seconds, to_ticks
from protocol.errors import Refusal, unknown

if TYPE_CHECKING:
    from actors.players.player import Player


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
    resources: dict[str, float] = field(default_factory=dict)
    # Timers, in seconds. They run on while the player is away.
    # By skill or group: until all its charges are back, and until each one before the last is.
    cooldowns: dict[str, float] = field(default_factory=dict)
    earlier_charges: dict[str, tuple[float, ...]] = field(default_factory=dict)
    swing_seconds: float = 0
    # Each with its buff, and its place among that buff's triggers.
    trigger_cooldowns: tuple[tuple[str, int, float], ...] = ()
    # By tag: how many such buffs it has had in a row, and how long ago the last one ended.
    streaks: dict[str, tuple[int, float]] = field(default_factory=dict)
    # These stand still while the player is away, so that none can be waited out.
    buffs: tuple[CarriedBuff, ...] = ()
    spent_passives: tuple[str, ...] = ()
    # If it is dead: the seconds until it may rise by its own command (E6).
    revive_seconds: float = 0
    # So that a backend's retry does nothing, even in another zone or after a restart.
    done_keys: tuple[str, ...] = ()


def after_absence(character: Character, seconds: float) -> Character:
    """The character with its timers so much further on. Nothing regenerates meanwhile."""

    def left(timers: Iterable[float]) -> tuple[float, ...]:
        return tuple(each - seconds for each in timers if each > seconds)

    return replace(
        character,
        cooldowns={key: due - seconds for key, due in character.cooldowns.items() if due > seconds},
        earlier_charges={key: left(each) for key, each in character.earlier_charges.items()},
        swing_seconds=max(0.0, character.swing_seconds - seconds),
        revive_seconds=max(0.0, character.revive_seconds - seconds),
        trigger_cooldowns=tuple(
            (buff, index, due - seconds)
            for buff, index, due in character.trigger_cooldowns
            if due > seconds
        ),
        streaks={tag: (length, ago + seconds) for tag, (length, ago) in character.streaks.items()},
    )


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


def character_of(player: Player, *, all_buffs: bool = False) -> Character:
    """`all_buffs` is for a hand-off, which loses none."""
    me, now = player.presence, player.runtime.tick
    vitals, cooldowns = player.vitals, player.casting.cooldowns
    health, mana = vitals.health, vitals.mana
    timers = {
        timer: [to_seconds(tick - now) for tick in cooldowns.pending(timer)]
        for timer in cooldowns.timers
    }
    triggers = dict(vitals.triggers_wait)
    for active in vitals.buffs:
        for index, tick in active.ready_ticks.items():
            triggers[active.buff.id, index] = max(tick, triggers.get((active.buff.id, index), 0))
    buffs = saved.pack(player)
    return Character(
        name=me.name,
        loadout=player.loadout,
        guest=player.guest,
        zone=player.zone.id,
        at=me.at,
        health=health.current(now) / health.maximum,
        mana=mana.current(now) / mana.maximum if mana.maximum else 1,
        revive_seconds=to_seconds(max(0, player.revive_tick - now)) if me.state == "dead" else 0,
        resources={
            each.id: vitals.pools[each.id].current(now) / each.maximum for each in me.type.resources
        },
        cooldowns={timer: left[-1] for timer, left in timers.items() if left},
        earlier_charges={timer: tuple(left[:-1]) for timer, left in timers.items() if left[1:]},
        swing_seconds=to_seconds(max(0, player.auto_attack.next_swing - now)),
        trigger_cooldowns=tuple(
            (*key, to_seconds(tick - now)) for key, tick in triggers.items() if tick > now
        ),
        streaks={
            tag: (length, 0 if diminishing.has_one(player, tag) else to_seconds(now - end_tick))
            for tag, (length, end_tick) in vitals.streaks.items()
        },
        buffs=tuple(each for each in buffs if all_buffs or each.outlasts_logout),
        spent_passives=passives.spent(player) if me.in_play else (),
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
    for name, share in character.resources.items():
        if name in player.vitals.pools:
            player.vitals.pools[name].fill(share, now)
    for timer, last in character.cooldowns.items():
        left = (*character.earlier_charges.get(timer, ()), last)
        player.casting.cooldowns.timers[timer] = [now + to_ticks(each) for each in left]
    if character.swing_seconds:
        player.auto_attack.next_swing = now + character.swing_seconds * TICKS_PER_SECOND
    player.vitals.triggers_wait = {
        (buff, index): now + to_ticks(seconds)
        for buff, index, seconds in character.trigger_cooldowns
    }
    player.vitals.streaks = {
        tag: Streak(length, now - to_ticks(ago)) for tag, (length, ago) in character.streaks.items()
    }
