"""Buffs that react to what happens to their bearer, or near it (S5).

They cannot loop. Whatever a trigger launches is one step deeper than what set it off. Most moments
set off triggers only at depth 0. Deaths and expiries do so up to MAX_DEPTH.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from actors.skills.delivery import release
from actors.skills.messages import Cast, CombatEvent
from actors.skills.situation import Situation
from actors.zone.presence import Presence
from combat.buffs import ActiveBuff
from combat.damage import CasterSnapshot, roll
from combat.definitions import Trigger, TriggerEvent
from combat.formula import StatSnapshot
from combat.relations import ALLIES, relation
from combat.space.geometry import Point

if TYPE_CHECKING:
    from actors.units.unit import Unit

MAX_DEPTH = 3

_CHAINING: frozenset[TriggerEvent] = frozenset({"kill", "expire", "death", "ally_death"})
# At these moments the bearer goes on with its own blow.
_OWN_BLOW: frozenset[TriggerEvent] = frozenset({"hit", "kill"})


class AllyEvent(NamedTuple):
    """To a unit whose trigger waits for it: I have been hurt, or have died."""

    sender: int
    on: TriggerEvent
    other: int | None
    event: CombatEvent


class Died(NamedTuple):
    """From a unit to itself, so that its death is complete before its triggers run."""

    sender: int
    life: int
    killer: int | None
    event: CombatEvent
    buffs: tuple[ActiveBuff, ...]
    figures: StatSnapshot


class _Occasion(NamedTuple):
    on: TriggerEvent
    event: CombatEvent
    other: Presence | Point | None
    ally: Presence | None = None
    # Who the effects come from, if that is not the bearer as it is now.
    author: CasterSnapshot | None = None


def fire(unit: Unit, on: TriggerEvent, other: int, other_life: int, event: CombatEvent) -> None:
    """`other` is the unit that was hit or killed, or that hit, healed or missed the bearer."""
    if on in unit.presence.moments:
        presence = unit.zone.units.get(other)
        if presence is not None and presence.life != other_life and presence.state != "dead":
            presence = None
        _fire_all(unit, _Occasion(on, event, presence))


def on_cast(unit: Unit, cast: Cast, blow: int) -> None:
    if "cast" in unit.presence.moments:
        other = cast.at if cast.target is None else unit.zone.units.get(cast.target)
        _fire_all(unit, _Occasion("cast", CombatEvent(cast.skill.id, blow=blow), other))


def expire(unit: Unit, active: ActiveBuff) -> None:
    """Like a period, an expiry is the work of the buff's caster."""
    if unit.presence.in_play:
        event = CombatEvent(active.skill, depth=active.source.depth)
        _fire(unit, active, _Occasion("expire", event, unit.presence, author=active.source))


def tell_allies(unit: Unit, on: TriggerEvent, other: int | None, event: CombatEvent) -> None:
    me, zone = unit.presence, unit.zone
    if zone.ally_range and _may_fire(on, event):
        for ally in zone.grid.near(me.x, me.y, zone.ally_range):
            if on in ally.moments and ally is not me and relation(me, ally) in ALLIES:
                unit.world.post(ally.id, AllyEvent(me.id, on, other, event))


def on_ally_event(unit: Unit, news: AllyEvent) -> None:
    units = unit.zone.units
    if (ally := units.get(news.sender)) is not None:
        other = None if news.other is None else units.get(news.other)
        _fire_all(unit, _Occasion(news.on, news.event, other, ally))


def before_death(unit: Unit, killer: int | None, event: CombatEvent) -> None:
    """The unit's life has ended, but it still has its buffs."""
    me, vitals = unit.presence, unit.vitals
    tell_allies(unit, "ally_death", killer, event)
    if "death" in me.moments:
        unit.tell(Died(me.id, me.life, killer, event, tuple(vitals.buffs), vitals.figures()))


def after_death(unit: Unit, died: Died) -> None:
    if unit.presence.life == died.life:
        killer = None if died.killer is None else unit.zone.units.get(died.killer)
        author = unit.source()._replace(figures=died.figures)
        for active in died.buffs:
            _fire(unit, active, _Occasion("death", died.event, killer, author=author))


def _may_fire(on: TriggerEvent, event: CombatEvent) -> bool:
    return event.depth < (MAX_DEPTH if on in _CHAINING else 1)


def _fire_all(unit: Unit, occasion: _Occasion) -> None:
    buffs = unit.vitals.buffs
    for active in [each for each in buffs.active.values() if each.buff.triggers]:
        if active in buffs and unit.presence.in_play:
            _fire(unit, active, occasion)


def _fire(unit: Unit, active: ActiveBuff, occasion: _Occasion) -> None:
    if not _may_fire(occasion.on, occasion.event):
        return
    life, used_up = unit.presence.life, False
    for index, trigger in enumerate(active.buff.triggers):
        if trigger.on == occasion.on and unit.presence.life == life:
            used_up |= _try(unit, active, index, trigger, occasion)
    if used_up and active in unit.vitals.buffs:
        unit.vitals.use_up([active])


def _try(unit: Unit, active: ActiveBuff, index: int, trigger: Trigger, occasion: _Occasion) -> bool:
    """Fire one trigger, if all is right for it. Returns whether that was its last use."""
    me, now, event, buff = unit.presence, unit.runtime.tick, occasion.event, active.buff.id
    aim = {"self": me, "other": occasion.other, "ally": occasion.ally}[trigger.at]
    ready_tick = max(
        active.ready_ticks.get(index, 0), unit.vitals.triggers_wait.get((buff, index), 0)
    )
    if aim is None or now < ready_tick or trigger.only_skill not in (None, event.skill):
        return False
    # A skill does not spend a buff that it gives.
    if active.source.blow == event.blow and (trigger.uses or occasion.on == "cast"):
        return False
    situation = None
    if trigger.condition or trigger.variables or trigger.skill.variables:
        situation = _situation(unit, buff, occasion, occasion.other if trigger.asks_other else aim)
        trigger = situation.work_out(trigger)
    fired = active.uses.get(index, 0)
    if (
        (trigger.uses is not None and fired >= trigger.uses)
        or (occasion.ally is not None and not me.near(occasion.ally, trigger.range))
        or (situation is not None and not _holds(trigger, situation))
        or not roll(trigger.chance, unit.world.rng)
    ):
        return False
    active.ready_ticks[index] = now + trigger.cooldown_ticks
    if trigger.uses is not None:
        active.uses[index] = fired + 1
    unit.report({"ev": "trigger", "buff": buff, "on": occasion.on})
    skill = situation.work_out(trigger.skill) if situation else trigger.skill
    cast = replace(Cast.aimed(skill, aim), event=event)
    blow = event.blow if occasion.on in _OWN_BLOW else 0
    release(unit, cast, author=occasion.author, depth=event.depth + 1, blow=blow)
    return fired + 1 == trigger.uses


def _situation(
    unit: Unit, buff: str, occasion: _Occasion, about: Presence | Point | None
) -> Situation:
    situation = Situation(
        unit.world, occasion.author or unit.source(), None, buff, event=occasion.event
    )
    if isinstance(about, Presence):
        situation.target = unit.world.peek(about.id)
    else:
        situation.point = about
    return situation


def _holds(trigger: Trigger, situation: Situation) -> bool:
    if trigger.condition is None:
        return True
    value, scope = situation.judge(trigger.condition)
    shown = "fires" if value else "does not fire", trigger.on
    situation.note("S5", "{0} on {1}: {reason}", shown, trigger.condition, scope)
    return bool(value)
