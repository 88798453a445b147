"""The effect table: what each of `combat.effects` does to the unit or the point in hand."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from actors.skills import adjust, extension_api, fields
from actors.skills.application import HANDLERS, Application, applies
from actors.skills.delivery import strike
from actors.skills.messages import Impact
from actors.skills.search import Search
from combat import effects
from combat.damage import Redirect
from combat.space.geometry import Point, ahead_of, heading_to, short_of

if TYPE_CHECKING:
    from actors.monsters.hate import Hate
    from actors.skills.impacts import EffectApplication

__all__ = ["HANDLERS"]

_TAUNT, _INTERRUPT, _PUSH = (frozenset({tag}) for tag in ("taunt", "interrupt", "push"))
# How far short of a unit a dash or a pull stops.
_GAP_METRES = 1


# Effects that hold others


@applies(effects.Conditional)
def _conditional(effect: effects.Conditional, at: Application) -> None:
    if _holds(effect, at) and _is_lucky(effect, at):
        at.apply((effect.effect,))
    else:
        at.missed()


def _holds(effect: effects.Conditional, at: Application) -> bool:
    if effect.condition is None:
        return True
    value, scope = at.condition(effect.condition)
    at.note("S1", "{0}: {reason}", (effect.labels[not value],), effect.condition, scope)
    return bool(value)


def _is_lucky(effect: effects.Conditional, at: Application) -> bool:
    if effect.chance >= 100:
        return True
    rolled = at.world.rng.random() * 100
    lucky = rolled < effect.chance
    shown = effect.labels[not lucky], rolled, "within" if lucky else "beyond", effect.chance
    at.note("S1", "{0}: the roll, {1}, is {2} the chance of {3}%", shown)
    return lucky


@applies(effects.Group)
def _group(effect: effects.Group, at: Application) -> None:
    area, hand = effect.area, at.in_hand
    if area is None:
        at.apply(effect.effects)
        return
    launch, goal = at.shot.launch, hand.point_in(at.zone)
    shot = replace(at.shot, centre=goal if hand.target is None and area.shape == "circle" else None)
    struck = Search(at.world, at.zone, shot, area).spread(goal, hand.target)
    launch.hits, hostile = len(struck), area.affects == "enemy"
    strike(
        at.world, shot, struck, effect.effects, area, at.launcher, hostile=hostile, buff=at.buff_id
    )


@applies(effects.OnCaster)
def _on_caster(effect: effects.OnCaster, at: Application) -> None:
    """In a period's list, or a nested one. A skill's own list is run by `release`."""
    source, unit = at.source, at.launcher
    head = unit.id if unit else source.id, source.life, source
    impact = Impact(*head, at.skill_id, (effect.effect,), False, None)
    if effect.nested:
        seen = at.scope()._replace(facts=at.facts())
        impact = impact._replace(buff=at.buff_id, shot=at.shot, aim=at.in_hand, seen=seen)
    elif unit is not None and not unit.presence.in_play:
        return
    if unit is not None and source.id == unit.id:
        unit.receive(impact)
    else:
        at.world.post(source.id, impact)


@applies(effects.PlaceField)
def _place_field(effect: effects.PlaceField, at: Application) -> None:
    fields.place(at.work_out(effect.definition), at)


# Effects on a unit


@applies(effects.Damage)
def _damage(effect: effects.Damage, at: EffectApplication) -> None:
    scope = at.scope(effect.amount)
    at.strike(effect.amount, scope, effect.amount.evaluate(scope), effect.school)


@applies(effects.Heal)
def _heal(effect: effects.Heal, at: EffectApplication) -> None:
    at.heal(effect.amount.evaluate(at.scope(effect.amount)))


@applies(effects.ApplyBuff)
def _apply_buff(effect: effects.ApplyBuff, at: EffectApplication) -> None:
    at.buff(effect.definition)


@applies(effects.Dispel)
def _dispel(effect: effects.Dispel, at: EffectApplication) -> None:
    at.unit.vitals.dispel(effect.tags, effect.count)
    at.count_cast()


@applies(effects.Interrupt)
def _interrupt(_: effects.Interrupt, at: EffectApplication) -> None:
    if not at.unit.vitals.resists(_INTERRUPT, "interrupt", at.source.id):
        at.unit.interrupt()
        at.unit.update_combat()
    at.count_cast()


@applies(effects.Resurrect)
def _resurrect(effect: effects.Resurrect, at: EffectApplication) -> None:
    me = at.unit.presence
    if me.state != "dead" or me.owner is not None:
        at.refuse(
            f"{me.name} is {'alive' if me.owner is None else 'a summon'}, and cannot be raised"
        )
        return
    at.unit.rise(me.at, effect.percent / 100)
    at.unit.on_raised(at.source.id)


@applies(effects.Adjust)
def _adjust(effect: effects.Adjust, at: EffectApplication) -> None:
    adjust.apply(effect, at)


@applies(effects.TimedTaunt)
def _timed_taunt(effect: effects.TimedTaunt, at: EffectApplication) -> None:
    if hate := _taunted(at):
        hate.taunt(at.source, effect.ticks, at.impact.skill)


@applies(effects.FuriousTaunt)
def _furious_taunt(_: effects.FuriousTaunt, at: EffectApplication) -> None:
    if hate := _taunted(at):
        hate.furious_taunt(at.source)


def _taunted(at: EffectApplication) -> Hate | None:
    """The skill's hate is gained first, even by a unit that is immune."""
    at.count(0, harm=True)
    at.gain_hate()
    immune = at.unit.vitals.resists(_TAUNT, "taunt", at.source.id)
    return None if immune else _hate_for(at, "a taunt")


def _hate_for(at: EffectApplication, what: str) -> Hate | None:
    if at.unit.hate is None:
        at.refuse(f"{what} needs a hate table, and {at.unit.name} is a player")
    return at.unit.hate


@applies(effects.Push, effects.Pull)
def _push_or_pull(effect: effects.Push | effects.Pull, at: EffectApplication) -> None:
    unit, start, centre = at.unit, at.unit.presence.at, at.centre
    at.count_cast()
    if unit.vitals.resists(_PUSH, "push", at.source.id):
        return
    away, metres = heading_to(centre, start, at.source.figures.facing), effect.metres
    if isinstance(effect, effects.Pull):
        metres = -min(metres, max(0, math.dist(start, centre) - _GAP_METRES))
    unit.interrupt()
    end = unit.movement.force(_in_bounds(ahead_of(start, away, metres), at), effect.speed)
    verb = "pulled" if isinstance(effect, effects.Pull) else "pushed"
    shown = verb, math.dist(start, end), effect.metres, effect.speed
    at.note("S4", "{target} is {0} {1} m, of at most {2}, at {3} m/s", shown)


def _in_bounds(point: Point, at: Application) -> Point:
    limit = at.world.max_coordinate
    return min(max(point[0], -limit), limit), min(max(point[1], -limit), limit)


@applies(effects.CustomEffect)
def _custom(effect: effects.CustomEffect, at: EffectApplication) -> None:
    context = extension_api.EffectContext(at.unit, at, at.source.figures)
    extension_api.run_effect(at.unit, effect.name, effect.call, context)


# The caster's own. In a buff's period, they are the bearer's.


@applies(effects.DropHate)
def _drop_hate(_: effects.DropHate, at: EffectApplication) -> None:
    at.unit.drop_hate()


@applies(effects.CallHelp)
def _call_help(effect: effects.CallHelp, at: EffectApplication) -> None:
    if hate := _hate_for(at, "call_help"):
        hate.call_help(effect.radius)


@applies(effects.RallyTeam)
def _rally(_: effects.RallyTeam, at: EffectApplication) -> None:
    if hate := _hate_for(at, "rally"):
        hate.rally()


@applies(effects.Fixate)
def _fixate(effect: effects.Fixate, at: EffectApplication) -> None:
    if (hate := _hate_for(at, "fixate")) and (other := at.aim.unit_in(at.zone)):
        hate.fixate(other, effect.ticks)


@applies(effects.RedirectHate)
def _redirect_hate(effect: effects.RedirectHate, at: EffectApplication) -> None:
    me, other = at.unit.presence, at.aim.unit_in(at.zone)
    if other is None or other is me:
        at.refuse("redirect_hate needs another unit to take the hate")
    else:
        me.redirect = Redirect(other.id, other.epoch, effect.percent, at.world.tick + effect.ticks)


@applies(effects.Dash)
def _dash(effect: effects.Dash, at: EffectApplication) -> None:
    unit, aim = at.unit, at.aim
    gap = 0 if aim.target is None else _GAP_METRES
    unit.movement.dash(short_of(unit.presence.at, aim.point_in(unit.zone), gap), effect.speed)
    unit.update_combat()


@applies(effects.Blink)
def _blink(effect: effects.Blink, at: EffectApplication) -> None:
    """Aimed at the caster itself, it goes the way that the caster faces."""
    unit, start = at.unit, at.unit.presence.at
    goal = at.aim.point_in(at.zone)
    if at.aim.target == unit.id or math.dist(start, goal) > effect.metres:
        goal = ahead_of(start, heading_to(start, goal, unit.presence.facing), effect.metres)
    goal = at.zone.ground.walk_limit(start, _in_bounds(goal, at))
    unit.teleport(goal)
    at.note("S4", "{source} blinks {0} m, of at most {1}", (math.dist(start, goal), effect.metres))
    unit.on_landed()


@applies(effects.Summon)
def _summon(effect: effects.Summon, at: EffectApplication) -> None:
    unit, aim = at.unit, at.aim
    if refusal := unit.summons.summon(effect, aim.at if aim.target is None else unit.presence.at):
        at.refuse(refusal)
