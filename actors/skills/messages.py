"""A cast, and the mail by which its effects reach units and its results come back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.damage import CasterSnapshot
from combat.definitions import Skill
from combat.effects import Effect
from combat.formula import CastFactors
from combat.modifiers import School
from combat.space.geometry import Point


@dataclass(slots=True, eq=False)
class Cast:
    """One use of a skill, through all its pulses and stages."""

    skill: Skill
    # None when it is aimed at the ground.
    target: int | None
    life: int
    at: Point
    charged: float = 0
    depth: int = 0
    completed: bool = False
    # For `aim: fixed`, the way that its caster faced when it began.
    heading: float | None = None
    # The units that have had the skill's own hate, which counts once for each.
    hated: set[int] = field(default_factory=set)

    @classmethod
    def aimed(cls, skill: Skill, aim: Presence | Point) -> Cast:
        if not isinstance(aim, Presence):
            return cls(skill, None, 0, aim)
        if skill.targets == "ground":
            return cls(skill, None, 0, aim.at)
        return cls(skill, aim.id, aim.life, (aim.x, aim.y))

    def unit_in(self, zone: Zone) -> Presence | None:
        unit = None if self.target is None else zone.units.get(self.target)
        return unit if unit is not None and unit.life == self.life else None

    def point_in(self, zone: Zone) -> Point:
        unit = None if self.skill.fixed_aim else self.unit_in(zone)
        return (unit.x, unit.y) if unit else self.at


class Impact(NamedTuple):
    """A skill's effects on one unit, or a swing, aimed at that unit's life `life`."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    effects: tuple[Effect, ...]
    hostile: bool
    skill_hate: float | None
    factors: CastFactors = CastFactors()
    # The buff whose period this is.
    buff: str | None = None
    # For an effect that is the caster's own, such as a dash: what it is aimed at.
    cast: Cast | None = None


class Dealt(NamedTuple):
    """N5 step 7: what my defence left of your hit."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    amount: int
    school: School
    direct: bool
    killed: bool


class SecondaryDamage(NamedTuple):
    """Reflected or extra damage, which is not modified and sets off no more of either."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    amount: int
    school: School
    cause: Literal["reflect", "extra"]
