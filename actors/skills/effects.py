"""The effect table: what each of `combat.effects` does to the unit on which it is applied."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from actors.messages import Reduce
from actors.skills import extension_api
from actors.skills.delivery import turn_on_caster
from combat import effects
from combat.damage import Redirect
from combat.rounding import whole
from combat.space.geometry import short_of

if TYPE_CHECKING:
    from actors.skills.impacts import EffectApplication

E = TypeVar("E", bound=effects.Effect)
Handler = Callable[[E, "EffectApplication"], None]

HANDLERS: dict[type[effects.Effect], Handler[Any]] = {}

_TAUNT, _INTERRUPT = frozenset({"taunt"}), frozenset({"interrupt"})
_DASH_GAP_METRES = 1


def applies(kind: type[E]) -> Callable[[Handler[E]], Handler[E]]:
    def register(handler: Handler[E]) -> Handler[E]:
        HANDLERS[kind] = handler
        return handler

    return register


@applies(effects.Damage)
def _damage(effect: effects.Damage, at: EffectApplication) -> None:
    scope = at.scope()
    at.strike(effect.amount, scope, effect.amount.evaluate(scope), effect.school)


@applies(effects.Heal)
def _heal(effect: effects.Heal, at: EffectApplication) -> None:
    at.heal(effect.amount.evaluate(at.scope()))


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
    if me.state == "dead" and me.owner is None:
        at.unit.rise(me.at, effect.percent / 100)


@applies(effects.ReduceHate)
def _reduce_hate(effect: effects.ReduceHate, at: EffectApplication) -> None:
    unit, amount = at.unit, whole(effect.amount.evaluate(at.scope()))
    at.gain_hate()
    if at.source.id == unit.id:
        for monster, link in unit.hated_by.links.items():
            unit.world.post(monster, Reduce(unit.id, link, amount))
    elif unit.hate is not None:
        unit.hate.reduce(at.source, amount)


@applies(effects.TimedTaunt)
def _timed_taunt(effect: effects.TimedTaunt, at: EffectApplication) -> None:
    if _takes_taunt(at) and at.unit.hate is not None:
        at.unit.hate.taunt(at.source, effect.ticks, at.impact.skill)


@applies(effects.FuriousTaunt)
def _furious_taunt(_: effects.FuriousTaunt, at: EffectApplication) -> None:
    if _takes_taunt(at) and at.unit.hate is not None:
        at.unit.hate.furious_taunt(at.source)


def _takes_taunt(at: EffectApplication) -> bool:
    """The skill's hate is gained first, even by a unit that is immune."""
    at.count(0, harm=True)
    at.gain_hate()
    return not at.unit.vitals.resists(_TAUNT, "taunt", at.source.id)


@applies(effects.CustomEffect)
def _custom(effect: effects.CustomEffect, at: EffectApplication) -> None:
    context = extension_api.EffectContext(at.unit, at, at.source.figures)
    extension_api.run_effect(at.unit, effect.name, effect.call, context)


@applies(effects.OnCaster)
def _on_caster(effect: effects.OnCaster, at: EffectApplication) -> None:
    turn_on_caster(at.unit, effect, at.source, at.impact.skill)


# The caster's own. In a buff's period, they are the bearer's.


@applies(effects.DropHate)
def _drop_hate(_: effects.DropHate, at: EffectApplication) -> None:
    at.unit.drop_hate()


@applies(effects.CallHelp)
def _call_help(effect: effects.CallHelp, at: EffectApplication) -> None:
    if at.unit.hate is not None:
        at.unit.hate.call_help(effect.radius)


@applies(effects.RallyTeam)
def _rally(_: effects.RallyTeam, at: EffectApplication) -> None:
    if at.unit.hate is not None:
        at.unit.hate.rally()


@applies(effects.Fixate)
def _fixate(effect: effects.Fixate, at: EffectApplication) -> None:
    if at.unit.hate is not None and (other := at.aim.unit_in(at.unit.zone)):
        at.unit.hate.fixate(other, effect.ticks)


@applies(effects.RedirectHate)
def _redirect_hate(effect: effects.RedirectHate, at: EffectApplication) -> None:
    unit, other = at.unit, at.aim.unit_in(at.unit.zone)
    if other is not None and other is not unit.presence:
        end_tick = unit.runtime.tick + effect.ticks
        unit.redirect = Redirect(other.id, other.epoch, effect.percent, end_tick)


@applies(effects.Dash)
def _dash(effect: effects.Dash, at: EffectApplication) -> None:
    unit, aim = at.unit, at.aim
    gap = 0 if aim.target is None else _DASH_GAP_METRES
    unit.movement.dash(short_of(unit.presence.at, aim.point_in(unit.zone), gap), effect.speed)
    unit.update_combat()


@applies(effects.Summon)
def _summon(effect: effects.Summon, at: EffectApplication) -> None:
    unit, aim = at.unit, at.aim
    # Summons that could summon would multiply without bound.
    if unit.presence.owner is None:
        unit.summons.summon(effect, aim.at if aim.target is None else unit.presence.at)
