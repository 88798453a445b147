"""The receiving side of swings, skills and periodic effects, and the hate that they give."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Literal

from actors.messages import Assist
from actors.skills import damage, extension_api, triggers
from actors.skills.effects import HANDLERS
from actors.skills.messages import Cast, Impact
from actors.tracing.history import Steps
from combat import effects
from combat.damage import form_hit, resolve_heal, resolve_hit
from combat.definitions import Buff, Skill
from combat.formula import Formula, FormulaError, Scope
from combat.hate.changes import GainReason
from combat.modifiers import School

if TYPE_CHECKING:
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")


def land(unit: Unit, impact: Impact) -> None:
    """Run an impact's effects on `unit`, in order."""
    me = unit.presence
    raises = me.state == "dead" and any(isinstance(e, effects.Resurrect) for e in impact.effects)
    if (raises and impact.life == me.life) or damage.reaches(unit, impact):
        EffectApplication(unit, impact).run()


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


class EffectApplication:
    """One impact on one unit.

    Hate is gathered and gained in one piece, since "damage + the skill's hate" is one change: it
    is rounded once, and meets the floor, the cap and the switch margin once.
    """

    __slots__ = (
        "_aid",
        "_aid_reason",
        "_harm",
        "_restored",
        "_skill_hate",
        "impact",
        "source",
        "unit",
    )

    def __init__(self, unit: Unit, impact: Impact) -> None:
        self.unit = unit
        self.impact = impact
        self.source = impact.source
        self._skill_hate = impact.skill_hate
        # What is owed in this unit's own table, and in those of its haters. 0 still makes an entry.
        self._harm: float | None = None
        self._aid: float | None = None
        self._restored = 0
        self._aid_reason: Literal["heal", "buff"] = "buff"

    @property
    def aim(self) -> Cast:
        """What one of the caster's own effects is aimed at. In a period, that is the bearer."""
        return self.impact.cast or Cast.aimed(Skill("", "self", ()), self.unit.presence)

    def run(self) -> None:
        unit, impact = self.unit, self.impact
        if not impact.effects:
            self.count_cast()
        for effect in impact.effects:
            if not unit.presence.in_play and not isinstance(effect, effects.Resurrect):
                continue
            try:
                HANDLERS[type(effect)](effect, self)
            except FormulaError as error:
                origin = f"buff {impact.buff}" if impact.buff else f"skill {impact.skill}"
                logger.warning("an effect of %s on %s failed: %s", origin, unit.name, error)
        self.gain_hate()

    def damage(self, base: float, school: School) -> int:
        return self.strike(None, self.scope(), base, school)

    def strike(self, formula: Formula | None, scope: Scope, base: float, school: School) -> int:
        unit, impact, source = self.unit, self.impact, self.source
        flags = {"periodic"} if impact.buff else set() if impact.skill else {"swing"}
        if source.depth:
            flags.add("triggered")
        reduced = base * impact.factors.falloff
        hit = form_hit(reduced, school, flags, impact.skill, source.figures, scope.target)
        for modifier in unit.world.content.hit_modifiers:
            extension_api.modify_hit(hit, modifier)
        blow = resolve_hit(hit, unit.world.rng)
        damage.take_hit(unit, blow, impact, Steps(formula, scope, base, school, hit.amount, blow))
        self.count(blow.amount, harm=True)
        return blow.amount

    def heal(self, base: float) -> int:
        unit, impact = self.unit, self.impact
        base *= impact.factors.falloff
        amount = resolve_heal(base, impact.source.figures.sheet, unit.vitals.sheet)
        restored = damage.heal(unit, amount, impact)
        self._aid_reason, self._restored = "heal", self._restored + restored
        self.count(0, harm=False)
        return restored

    def buff(self, buff: Buff) -> None:
        self.unit.vitals.apply_buff(buff, self.source, self.impact.skill)
        self.count_cast()

    def scope(self) -> Scope:
        return Scope(self.source.figures, self.unit.vitals.figures(), self.impact.factors)

    def count_cast(self) -> None:
        """Count the skill's own hate for an effect with no amount (H8, H10). A period has none."""
        if self.impact.buff is None:
            self.count(0, harm=self.impact.hostile)

    def count(self, amount: float, *, harm: bool) -> None:
        if self._skill_hate is not None:
            amount += self._skill_hate
            self._skill_hate = None
        if harm:
            self._harm = (self._harm or 0) + amount
        else:
            self._aid = (self._aid or 0) + amount

    def gain_hate(self) -> None:
        unit, impact, source = self.unit, self.impact, self.source
        harm, aid, restored = self._harm, self._aid, self._restored
        self._harm, self._aid, self._restored = None, None, 0
        skill = impact.skill or impact.buff
        if harm is not None and unit.hate is not None:
            reason: GainReason = (
                "periodic" if impact.buff else "skill" if impact.skill else "attack"
            )
            unit.hate.add(source, harm, reason, skill)
        if aid is not None:
            links, why = unit.hated_by.links, self._aid_reason
            for monster, link in links.items():
                unit.world.post(
                    monster, Assist(unit.id, link, source, restored, aid, len(links), why, skill)
                )
