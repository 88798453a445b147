"""The receiving side of swings, skills and periodic effects, and the hate that they give."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Literal

from actors import wounds
from actors.messages import Assist, Impact, Reduce
from combat.damage import resolve_heal, resolve_hit
from combat.definitions import ApplyBuff, Damage, Effect, FuriousTaunt, Heal, ReduceHate
from combat.formula import Formula, FormulaError, Scope
from combat.hate_notes import GainReason
from combat.rounding import whole

if TYPE_CHECKING:
    from actors.unit import Unit

logger = logging.getLogger("aggro.rules")


def land(unit: Unit, impact: Impact, buff: str | None = None) -> None:
    """Run an impact's effects on `unit`, in order. `buff` names the buff whose period this is."""
    if wounds.reaches(unit, impact.life, impact.sender, impact.skill):
        _Landing(unit, impact, buff).run()


def run_buffs(unit: Unit) -> None:
    """N9: run the periods that are due, and then end the buffs whose time is up."""
    buffs, now = unit.body.buffs, unit.runtime.tick
    for active in list(buffs):
        while active in buffs and active.take_period(now):
            source, effects = active.source, active.buff.effects
            period = Impact(
                source.id, unit.presence.life, source, active.skill, effects, False, None
            )
            for _ in range(active.stacks):
                if active in buffs:
                    land(unit, period, active.buff.id)
    unit.body.remove_buffs(active for active in buffs if active.expired(now))
    unit.body.set_buff_alarm()


class _Landing:
    """One impact on one unit.

    Hate is gathered and gained in one piece, since "damage + the skill's hate" is one change: it
    is rounded once, and meets the floor, the cap and the switch margin once.
    """

    __slots__ = ("_aid", "_aid_reason", "_buff", "_harm", "_impact", "_skill_hate", "_unit")

    def __init__(self, unit: Unit, impact: Impact, buff: str | None) -> None:
        self._unit = unit
        self._impact = impact
        self._buff = buff
        self._skill_hate = impact.skill_hate
        # What is owed in this unit's own table, and in those of its haters. 0 still makes an entry.
        self._harm: float | None = None
        self._aid: float | None = None
        self._aid_reason: Literal["heal", "buff"] = "buff"

    def run(self) -> None:
        unit, impact = self._unit, self._impact
        if not impact.effects and self._buff is None:
            self._count(0, harm=impact.hostile)
        for effect in impact.effects:
            try:
                self._apply(effect)
            except FormulaError as error:
                origin = f"buff {self._buff}" if self._buff else f"skill {impact.skill}"
                logger.warning("an effect of %s on %s failed: %s", origin, unit.name, error)
            if not unit.presence.in_play:
                return
        self._gain_hate()

    def _apply(self, effect: Effect) -> None:
        unit, impact, source = self._unit, self._impact, self._impact.source
        match effect:
            case Damage():
                base = self._evaluate(effect.amount)
                attacker, defender = source.figures.sheet, unit.body.sheet
                hit = resolve_hit(base, effect.school, attacker, defender, unit.world.rng)
                wounds.take_hit(unit, hit, source, impact.skill, self._buff)
                self._count(hit.amount, harm=True)
            case Heal():
                base = self._evaluate(effect.amount)
                amount = resolve_heal(base, source.figures.sheet, unit.body.sheet)
                restored = wounds.heal(unit, amount, source.id, impact.skill, self._buff)
                self._aid_reason = "heal"
                self._count(restored, harm=False)
            case ApplyBuff():
                unit.body.apply_buff(unit.world.content.buffs[effect.buff], source, impact.skill)
                if self._buff is None:
                    self._count(0, harm=impact.hostile)
            case ReduceHate():
                self._reduce(whole(self._evaluate(effect.amount)))
            case FuriousTaunt():
                self._count(0, harm=True)
                self._gain_hate()
                unit.taunted(source)
            case _:
                unit.apply_own_effect(effect)

    def _evaluate(self, formula: Formula) -> float:
        return formula.evaluate(Scope(self._impact.source.figures, self._unit.body.figures()))

    def _reduce(self, amount: int) -> None:
        unit, source = self._unit, self._impact.source
        self._gain_hate()
        if source.id != unit.id:
            unit.soothed(source, amount)
            return
        for monster, link in unit.hated_by.links.items():
            unit.world.post(monster, Reduce(unit.id, link, amount))

    def _count(self, amount: float, *, harm: bool) -> None:
        if self._skill_hate is not None:
            amount += self._skill_hate
            self._skill_hate = None
        if harm:
            self._harm = (self._harm or 0) + amount
        else:
            self._aid = (self._aid or 0) + amount

    def _gain_hate(self) -> None:
        unit, source = self._unit, self._impact.source
        harm, aid, self._harm, self._aid = self._harm, self._aid, None, None
        if harm is not None:
            reason: GainReason = "skill" if self._impact.skill else "attack"
            reason = "periodic" if self._buff else reason
            unit.provoked(source, source.hate_for(harm), reason)
        if aid is not None:
            amount = source.hate_for(aid)
            for monster, link in unit.hated_by.links.items():
                assist = Assist(unit.id, link, source, amount, self._aid_reason)
                unit.world.post(monster, assist)
