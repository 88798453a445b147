"""Runs a list of effects through the effect table, on a unit or at a bare point."""

from __future__ import annotations

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from actors.skills.messages import Cast, Shot
from actors.skills.situation import Situation
from combat.effects import Effect
from combat.formula import CastFactors, Formula, FormulaError, Scope

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit
    from actors.zone.zone import Zone

logger = logging.getLogger("aggro.rules")

H = TypeVar("H", bound=Callable[[Any, Any], None])

# The effect table, which `actors.skills.effects` fills.
HANDLERS: dict[type[Effect], Callable[[Any, Any], None]] = {}


def applies(*kinds: type[Effect]) -> Callable[[H], H]:
    def register(handler: H) -> H:
        HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


class Application(Situation):
    """A list of effects with a unit or a point in hand. Each handler is given one."""

    __slots__ = ("launcher", "zone")

    zone: Zone
    # The unit whose handler is running, if any is. What it sends to itself lands at once.
    launcher: Unit | None

    @property
    def shot(self) -> Shot:
        raise NotImplementedError

    @property
    def in_hand(self) -> Cast:
        """A cast that is aimed at the unit or the point in hand."""
        raise NotImplementedError

    @property
    def buff_id(self) -> str | None:
        """The buff whose period this is."""
        return None

    @property
    def skill_id(self) -> str | None:
        return self.shot.launch.cast.skill.id or None

    def apply(self, effects: tuple[Effect, ...]) -> None:
        for effect in effects:
            if self.admits(effect):
                try:
                    HANDLERS[type(effect)](
                        self.work_out(effect) if effect.variables else effect, self
                    )
                except FormulaError as error:
                    self.failed(error)

    def admits(self, effect: Effect) -> bool:
        """Whether the effect's turn finds something that it can work on."""
        raise NotImplementedError

    def failed(self, error: FormulaError) -> None:
        kind = "buff" if self.buff_id else "skill"
        name = self.world.trace.name(self.launcher.id if self.launcher else self.source.id)
        logger.warning("an effect of %s %s on %s failed: %s", kind, self.means, name, error)

    def condition(self, formula: Formula) -> tuple[float, Scope]:
        """A caster that judges its own condition sees what the effects before it did to it."""
        scope, unit = self.scope(formula), self.launcher
        if unit is not None and unit.id == self.source.id:
            scope = scope._replace(caster=unit.vitals.figures())
        return formula.evaluate(scope), scope

    def missed(self) -> None:
        """An effect's condition or its chance has failed."""


class PointApplication(Application):
    """Effects that happen once, where the skill is aimed."""

    __slots__ = ("_shot",)

    def __init__(self, world: WorldContext, zone: Zone, shot: Shot, launcher: Unit | None) -> None:
        cast = shot.launch.cast
        aimed = cast.unit_in(zone)
        factors = CastFactors(shot.launch.hits or 0, 0, cast.charged)
        target, point = world.peek(aimed.id) if aimed else None, cast.point_in(zone)
        super().__init__(world, shot.source, target, cast.skill.id, factors, cast.event, point)
        self.zone, self.launcher, self._shot = zone, launcher, shot

    @property
    def shot(self) -> Shot:
        return self._shot

    @property
    def in_hand(self) -> Cast:
        return self._shot.launch.cast

    def admits(self, effect: Effect) -> bool:
        if effect.needs_unit:
            self.refuse("there is no unit at a point on the ground")
        return not effect.needs_unit
