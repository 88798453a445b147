"""A cast on its way from the caster to each unit, and the mail by which its results come back.

A *cast* is one use of a skill. Each time that its effects run, as on each pulse of a channel, is a
*launch*. The effects travel as *shots*, and what reaches one unit is an *impact*.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from actors.runtime.allowance import Allowance
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.damage import CasterSnapshot
from combat.definitions import Skill
from combat.effects import Effect
from combat.formula import CastFactors, Scope
from combat.space.geometry import Point

SINGLE_HIT = CastFactors()
# The `hits` of an effect on the caster. They are counted only for a formula that reads them.
UNCOUNTED = -1


class CombatEvent(NamedTuple):
    """What sets off a trigger."""

    skill: str | None = None
    amount: int = 0
    swing: bool = False
    critical: bool = False
    # Those of the CasterSnapshot behind it.
    depth: int = 0
    blow: int = 0


NO_EVENT = CombatEvent()


@dataclass(slots=True, eq=False)
class Cast:
    """One use of a skill, through all its pulses and stages."""

    skill: Skill
    # None when it is aimed at the ground.
    target: int | None
    life: int
    at: Point
    charged: float = 0
    completed: bool = False
    # For `aim: fixed`, the way that its caster faced when it began.
    heading: float | None = None
    # For a trigger's effects: what set it off.
    event: CombatEvent = NO_EVENT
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


@dataclass(slots=True, eq=False)
class Launch:
    """What the impacts of one launch share, so that together they count as one blow."""

    cast: Cast
    allowance: Allowance = field(default_factory=Allowance)
    # How many units its latest search found.
    hits: int | None = None
    # The units on which it has set off `hit` and `hurt`, and whether each has avoided it.
    struck: set[int] = field(default_factory=set)
    avoided: dict[int, bool] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Shot:
    """Effects under way. They need nothing more of their caster, who may be gone."""

    launch: Launch
    effects: tuple[Effect, ...]
    source: CasterSnapshot
    # Where cones, lines and moving fields start, and which way they go if nothing else says.
    origin: Point
    facing: float
    # The centre of an area on the ground. A push or a pull goes by this, and not by the caster.
    centre: Point | None = None
    # The field that it comes from, whether by a period, and how many fields have led to it.
    field: str | None = None
    periodic: bool = False
    generation: int = 0


class Impact(NamedTuple):
    """A swing, or some effects on one unit, aimed at that unit's life `life`."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    effects: tuple[Effect, ...]
    hostile: bool
    skill_hate: float | None
    factors: CastFactors = SINGLE_HIT
    # The buff whose period this is.
    buff: str | None = None
    # None for a swing, and for a buff's period.
    shot: Shot | None = None
    # For an effect on the caster: what it is aimed at, and what a nested one saw of that unit.
    aim: Cast | None = None
    seen: Scope | None = None


class Dealt(NamedTuple):
    """N5 step 7: what my defence left of your hit."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    amount: int
    school: str
    # Whether it sets off `hit` and `kill`, and what their formulas then read.
    hit: bool
    killed: bool
    event: CombatEvent


class SecondaryDamage(NamedTuple):
    """Reflected or extra damage, which is not modified and sets off no more of either."""

    sender: int
    life: int
    source: CasterSnapshot
    skill: str | None
    amount: int
    school: str
    cause: Literal["reflect", "extra"]
