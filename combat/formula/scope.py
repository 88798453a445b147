"""What a formula can read. It is all plain data, so `why` can work a formula out again later."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from combat.space.geometry import Point
from combat.stats import Sheet

# Shared by every snapshot that has nothing to list, and never changed.
NOTHING: Mapping[str, Any] = {}


class FormulaError(ValueError):
    """A formula cannot be read, or has no value for these units."""


class StatSnapshot(NamedTuple):
    """What a formula may know of a unit."""

    sheet: Sheet
    hp: int
    mana: int
    level: int
    at: Point = (0, 0)
    # In radians, anticlockwise from the x axis.
    facing: float = 0
    # The game's own resources, and the stacks of each buff from all its casters.
    resources: Mapping[str, int] = NOTHING
    buffs: Mapping[str, int] = NOTHING

    @property
    def stats(self) -> Mapping[str, float]:
        return self.sheet.stats

    @property
    def hp_percent(self) -> float:
        return 100 * self.hp / self.sheet.stats["max_hp"]


class CastFactors(NamedTuple):
    """What one cast adds to a formula: the units hit, the time charged and falloff (N5 step 3)."""

    hits: int = 1
    hit_index: int = 0
    charged: float = 0
    falloff: float = 1


class Scope(NamedTuple):
    """What an effect's formula reads."""

    caster: StatSnapshot
    target: StatSnapshot
    cast: CastFactors = CastFactors()
    # By full name, what belongs to neither unit alone, such as `cast.distance` or a random draw.
    facts: Mapping[str, float] = NOTHING

    def read(self, name: str) -> float:
        return self.facts.get(name, 0)


class Readable(Protocol):
    """A Scope, or a behaviour tree's view of its unit, which works out only what is read."""

    @property
    def caster(self) -> StatSnapshot: ...

    @property
    def target(self) -> StatSnapshot: ...

    def read(self, name: str) -> float:
        """A fact, by its full name."""
