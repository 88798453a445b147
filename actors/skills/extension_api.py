"""What a game's own effects and hit modifiers are given, and the guards around them."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from combat.damage import Hit
from combat.effects import Adjust, Effect, PlaceField, Pull, Push
from combat.formula import Formula, StatSnapshot, Vocabulary
from combat.modifiers import School
from protocol.errors import unknown

if TYPE_CHECKING:
    from actors.skills.impacts import EffectApplication
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")


class EffectContext:
    """One custom effect application on one unit. Use `rng` for chance, so that fights repeat."""

    def __init__(self, unit: Unit, application: EffectApplication, caster: StatSnapshot) -> None:
        self.caster = caster
        self.rng: Random = unit.world.rng
        self._unit = unit
        self._application = application

    @property
    def target(self) -> StatSnapshot:
        return self._unit.vitals.figures()

    @property
    def target_buffs(self) -> Mapping[str, int]:
        return self._unit.vitals.buffs.stacks()

    def damage(self, amount: float, school: School = "physical") -> int:
        """Deal damage through steps 4 to 7, with its hate. Returns the figure after step 5."""
        require_among("school", school, _known(self._unit.world.content.schools))
        return (
            self._application.damage(finite(amount), school) if self._unit.presence.in_play else 0
        )

    def heal(self, amount: float) -> int:
        """Returns the health restored."""
        return self._application.heal(finite(amount)) if self._unit.presence.in_play else 0

    def buff(self, buff: str) -> None:
        buffs = self._unit.world.content.buffs
        if (buff, 1) not in buffs:
            raise ValueError(unknown("buff", buff, [id_ for id_, _ in buffs]))
        if self._unit.presence.in_play:
            self._application.buff(buffs[buff, 1])

    def adjust(self, resource: str, amount: float) -> None:
        """Add to the target's mana or to one of its resources, or below 0 take from it."""
        require_among("resource", resource, tuple(self._unit.vitals.pools))
        self._apply(Adjust("pool", resource, "add", Formula(repr(finite(amount)), Vocabulary(()))))

    def push(self, metres: float, speed: float = 20) -> None:
        """Push the target away from the caster, or below 0 pull it."""
        if finite(speed) < 0.1:
            raise ValueError("a push needs a speed of at least 0.1")
        self._apply((Push if finite(metres) >= 0 else Pull)(abs(metres), speed))

    def field(self, field: str) -> None:
        """Put a field at the target, or send a moving one its way."""
        fields = self._unit.world.content.fields
        require_among("field", field, tuple(id_ for id_, _ in fields))
        self._apply(PlaceField(field, 1, fields))

    def _apply(self, effect: Effect) -> None:
        self._application.apply((effect,))


def run_effect(unit: Unit, name: str, call: Callable[..., object], context: EffectContext) -> None:
    try:
        call(context)
    except Exception:
        logger.exception("the custom effect %s failed on %s", name, unit.name)


def modify_hit(hit: Hit, modifier: Callable[[Hit], object], schools: Iterable[str]) -> None:
    """A modifier that fails changes nothing."""
    before = hit.amount, hit.school, hit.crit_chance, set(hit.flags)
    try:
        modifier(hit)
        hit.amount, hit.crit_chance = max(0, finite(hit.amount)), finite(hit.crit_chance)
        hit.flags = set(hit.flags)
        require_among("school", hit.school, _known(schools))
    except Exception:
        logger.exception("the hit modifier %s failed", getattr(modifier, "__name__", modifier))
        hit.amount, hit.school, hit.crit_chance, hit.flags = before


def _known(schools: Iterable[str]) -> tuple[str, ...]:
    return (*schools, "pure")


def finite(number: Any) -> float:
    if not math.isfinite(number):
        raise ValueError(f"{number} is not a finite number")
    return float(number)


def require_among(what: str, value: str, known: tuple[str, ...]) -> None:
    if value not in known:
        raise ValueError(unknown(what, str(value), known))
