"""Gathers what a formula reads of a caster, its target and what lies between them (S1)."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from math import dist
from typing import TYPE_CHECKING, TypeVar

from actors.skills.messages import NO_EVENT, SINGLE_HIT, Cast, CombatEvent
from actors.tracing.decisions import Decision
from combat.damage import CasterSnapshot
from combat.formula import CastFactors, Formula, FormulaError, Scope
from combat.formula.scope import NOTHING
from combat.formula.variables import Variable, Varying, work_out
from combat.space.geometry import Point

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")

R = TypeVar("R", bound=Varying)


@dataclass(slots=True)
class Situation:
    world: WorldContext
    source: CasterSnapshot
    # None where there is no unit in hand. The caster then stands in for the target.
    target: Unit | None
    # The skill, buff or field that is at work, for `why`.
    means: str | None
    factors: CastFactors = SINGLE_HIT
    event: CombatEvent = NO_EVENT
    # The point in hand, where there is no unit.
    point: Point | None = None

    def scope(self, formula: Formula | None = None) -> Scope:
        """Facts cost more than figures, so they are gathered only for a formula that reads one."""
        caster, target = self.source.figures, self.target
        figures = target.vitals.figures() if target else caster
        if formula is None or not formula.facts:
            return Scope(caster, figures, self.factors)
        facts = self.facts()
        for draw in formula.draws:
            facts[draw] = self.world.rng.random()
        return Scope(caster, figures, self.factors, facts)

    def facts(self) -> dict[str, float]:
        source, target, event = self.source, self.target, self.event
        facts: dict[str, float] = {
            "event.amount": event.amount,
            "event.swing": event.swing,
            "event.critical": event.critical,
        }
        if target is None:
            origin = source.figures.at
            return facts | {"cast.distance": dist(origin, self.point or origin)}
        facts |= target.presence.seen_from(source.figures.at)
        for active in target.vitals.buffs:
            if active.source.id == source.id:
                facts[f"my_stacks.{active.buff.id}"] = active.stacks
        caster = self.world.peek(source.id)
        facts["target.is_tanking"] = caster is not None and caster.target == target.id
        if caster is not None and caster.hate is not None:
            facts["target.hate"] = caster.hate.value_for(target.id)
        elif target.hate is not None:
            facts["target.hate"] = target.hate.value_for(source.id)
        return facts

    def judge(self, formula: Formula, more: Mapping[str, float] = NOTHING) -> tuple[float, Scope]:
        """Its value, and what it read. For where no effect can fail, so no value counts as 0."""
        scope = self.scope(formula)
        if more:
            scope = scope._replace(facts={**scope.facts, **more})
        try:
            return formula.evaluate(scope), scope
        except FormulaError as error:
            logger.warning("a formula of %s counts as 0: %s", self.means or "the rules", error)
            return 0, scope

    def work_out(self, record: R) -> R:
        """The record with the present values of the numbers that are formulas."""
        return work_out(record, self._variable) if record.variables else record

    def _variable(self, variable: Variable) -> float:
        value, scope = self.judge(variable.formula)
        shown = variable.key, min(max(value, variable.low), variable.high)
        self.note("S1", "{0} is {1}, from {workings}", shown, variable.formula, scope)
        return value

    def refuse(self, message: str) -> None:
        """The effect cannot apply here. Only the trace and `why` hear of it."""
        self.note("S1", "nothing happens: {0}", (message,), traced=False)
        event = {"ev": "refused", "id": self.source.id, "code": "invalid_target"}
        if self.world.trace.listeners:
            self.world.trace.event({**event, "message": f"{self.means}: {message}"})

    def note(
        self,
        rule: str,
        template: str,
        values: tuple[str | float, ...] = (),
        formula: Formula | None = None,
        scope: Scope | None = None,
        *,
        traced: bool = True,
    ) -> None:
        """Tell `why` and the trace what was decided. See `Decision`."""
        source = self.source.id
        target = self.target.id if self.target else source
        decision = Decision(source, target, self.means, rule, template, values, formula, scope)
        self.world.trace.decided(decision, traced=traced)


def situation_of(unit: Unit, cast: Cast) -> Situation:
    """That of a cast which the unit is about to make."""
    aimed, factors = cast.unit_in(unit.zone), CastFactors(charged=cast.charged)
    target = unit.world.peek(aimed.id) if aimed else None
    return Situation(unit.world, unit.source(), target, cast.skill.id, factors, point=cast.at)
