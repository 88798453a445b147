"""The receiving side of swings, skills and periodic effects, and the hate that they give."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Literal

from actors.messages import Assist, Impact, Reduce
from actors.skills import damage, extension_api, triggers
from actors.skills.delivery import Cast, turn_on_caster
from combat import effects
from combat.damage import form_hit, resolve_heal, resolve_hit
from combat.definitions import Buff, Skill
from combat.formula import Formula, FormulaError, Scope
from combat.hate.changes import GainReason
from combat.modifiers import School
from combat.rounding import whole

if TYPE_CHECKING:
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")

_TAUNT, _INTERRUPT = frozenset({"taunt"}), frozenset({"interrupt"})


def land(unit: Unit, impact: Impact) -> None:
    """Run an impact's effects on `unit`, in order."""
    me = unit.presence
    raises = me.state == "dead" and any(isinstance(e, effects.Resurrect) for e in impact.effects)
    if (raises and impact.life == me.life) or damage.reaches(unit, impact):
        Landing(unit, impact).run()


def run_buffs(unit: Unit) -> None:
    """N9: run the periods that are due, and then end the buffs whose time is up."""
    buffs, me, now = unit.vitals.buffs, unit.presence, unit.runtime.tick
    for active in list(buffs):
        while active in buffs and active.take_period(now):
            source, buff = active.source, active.buff
            period = Impact(
                source.id, me.life, source, active.skill, buff.effects, False, None, buff=buff.id
            )
            for _ in range(active.stacks if buff.effects else 0):
                if active in buffs:
                    unit.receive(period)
    expired = [active for active in buffs if active.expired(now)]
    unit.vitals.remove_buffs(expired)
    for active in expired:
        triggers.expire(unit, active)
    unit.vitals.set_buff_alarm()


class Landing:
    """One impact on one unit.

    Hate is gathered and gained in one piece, since "damage + the skill's hate" is one change: it
    is rounded once, and meets the floor, the cap and the switch margin once.
    """

    __slots__ = ("_aid", "_aid_reason", "_harm", "_impact", "_restored", "_skill_hate", "_unit")

    def __init__(self, unit: Unit, impact: Impact) -> None:
        self._unit = unit
        self._impact = impact
        self._skill_hate = impact.skill_hate
        # What is owed in this unit's own table, and in those of its haters. 0 still makes an entry.
        self._harm: float | None = None
        self._aid: float | None = None
        self._restored = 0
        self._aid_reason: Literal["heal", "buff"] = "buff"

    def run(self) -> None:
        unit, impact = self._unit, self._impact
        if not impact.effects:
            self._count_cast()
        for effect in impact.effects:
            if not unit.presence.in_play and not isinstance(effect, effects.Resurrect):
                continue
            try:
                self._apply(effect)
            except FormulaError as error:
                origin = f"buff {impact.buff}" if impact.buff else f"skill {impact.skill}"
                logger.warning("an effect of %s on %s failed: %s", origin, unit.name, error)
        self._gain_hate()

    def damage(self, base: float, school: School) -> int:
        return self._strike(None, self._scope(), base, school)

    def _strike(self, formula: Formula | None, scope: Scope, base: float, school: School) -> int:
        unit, impact, source = self._unit, self._impact, self._impact.source
        flags = {"periodic"} if impact.buff else set() if impact.skill else {"swing"}
        if source.depth:
            flags.add("triggered")
        reduced = base * impact.factors.falloff
        hit = form_hit(reduced, school, flags, impact.skill, source.figures, scope.target)
        for modifier in unit.world.content.hit_modifiers:
            extension_api.modify_hit(hit, modifier)
        blow = resolve_hit(hit, unit.world.rng)
        damage.take_hit(unit, blow, impact, (formula, scope, base, school, hit.amount, blow))
        self._count(blow.amount, harm=True)
        return blow.amount

    def heal(self, base: float) -> int:
        unit, impact = self._unit, self._impact
        base *= impact.factors.falloff
        amount = resolve_heal(base, impact.source.figures.sheet, unit.vitals.sheet)
        restored = damage.heal(unit, amount, impact)
        self._aid_reason, self._restored = "heal", self._restored + restored
        self._count(0, harm=False)
        return restored

    def buff(self, buff: Buff) -> None:
        self._unit.vitals.apply_buff(buff, self._impact.source, self._impact.skill)
        self._count_cast()

    def _apply(self, effect: effects.Effect) -> None:
        unit, impact, source = self._unit, self._impact, self._impact.source
        match effect:
            case effects.Damage():
                scope = self._scope()
                self._strike(effect.amount, scope, effect.amount.evaluate(scope), effect.school)
            case effects.Heal():
                self.heal(self._evaluate(effect.amount))
            case effects.ApplyBuff():
                self.buff(effect.definition)
            case effects.Dispel():
                unit.vitals.dispel(effect.tags, effect.count)
                self._count_cast()
            case effects.Interrupt():
                if not unit.vitals.resists(_INTERRUPT, "interrupt", source.id):
                    unit.interrupt()
                    unit.update_combat()
                self._count_cast()
            case effects.Resurrect():
                if unit.presence.state == "dead" and unit.presence.owner is None:
                    unit.rise(unit.presence.at, effect.percent / 100)
            case effects.ReduceHate():
                self._reduce(whole(self._evaluate(effect.amount)))
            case effects.FuriousTaunt() | effects.TimedTaunt():
                self._count(0, harm=True)
                self._gain_hate()
                if not unit.vitals.resists(_TAUNT, "taunt", source.id):
                    unit.taunted(source, effect, impact.skill)
            case effects.CustomEffect():
                context = extension_api.EffectContext(unit, self, source.figures)
                extension_api.run_effect(unit, effect.name, effect.call, context)
            case effects.OnCaster():
                turn_on_caster(unit, effect, source, impact.skill)
            case _:
                # In a buff's period, what a caster would do is done by the bearer.
                unit.apply_own_effect(effect, Cast.aimed(Skill("", "self", ()), unit.presence))

    def _evaluate(self, formula: Formula) -> float:
        return formula.evaluate(self._scope())

    def _scope(self) -> Scope:
        return Scope(self._impact.source.figures, self._unit.vitals.figures(), self._impact.factors)

    def _reduce(self, amount: int) -> None:
        unit, source = self._unit, self._impact.source
        self._gain_hate()
        if source.id != unit.id:
            unit.soothed(source, amount)
            return
        for monster, link in unit.hated_by.links.items():
            unit.world.post(monster, Reduce(unit.id, link, amount))

    def _count_cast(self) -> None:
        """H8 and H10, for an effect with no amount. A periodic one gives nothing."""
        if self._impact.buff is None:
            self._count(0, harm=self._impact.hostile)

    def _count(self, amount: float, *, harm: bool) -> None:
        if self._skill_hate is not None:
            amount += self._skill_hate
            self._skill_hate = None
        if harm:
            self._harm = (self._harm or 0) + amount
        else:
            self._aid = (self._aid or 0) + amount

    def _gain_hate(self) -> None:
        unit, impact, source = self._unit, self._impact, self._impact.source
        harm, aid, restored = self._harm, self._aid, self._restored
        self._harm, self._aid, self._restored = None, None, 0
        skill = impact.skill or impact.buff
        if harm is not None:
            reason: GainReason = (
                "periodic" if impact.buff else "skill" if impact.skill else "attack"
            )
            unit.provoked(source, harm, reason, skill)
        if aid is not None:
            links, why = unit.hated_by.links, self._aid_reason
            for monster, link in links.items():
                unit.world.post(
                    monster, Assist(unit.id, link, source, restored, aid, len(links), why, skill)
                )
