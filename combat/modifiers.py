"""N1 and N4: modifiers, and the groups that they add up to."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from combat.rounding import whole

# One of these, or one of the game's own.
School = str
BUILT_IN_SCHOOLS = ("physical", "magic", "pure")
Stacking = Literal["sum", "multiply", "strongest"]

PASSING_VALUES = (
    "damage_dealt",
    "damage_taken",
    "heal_dealt",
    "heal_taken",
    "mana_cost",
    "cooldown",
    "slow_duration",
    "stun_duration",
    "hate_dealt",
)

_MAX_FACTOR = 1e24


class Modifier(NamedTuple):
    to: str
    add: float = 0
    percent: float = 0
    stacking: Stacking = "sum"
    school: School | None = None

    def times(self, stacks: int) -> "Modifier":
        """One modifier that does what this many of it would."""
        percent = self.percent * stacks
        if self.stacking == "multiply":
            factor = _factor(self.percent)
            too_large = factor > 1 and stacks * math.log(factor) > math.log(_MAX_FACTOR)
            percent = 100 * (_MAX_FACTOR if too_large else factor**stacks) - 100
        return self._replace(add=self.add * stacks, percent=percent)


class Change(NamedTuple):
    """What an `adjust` does to a value (S3). `reduce` takes a whole amount away (H13)."""

    how: Literal["add", "percent", "set", "reduce"]
    amount: float

    def of(self, value: float) -> float:
        match self.how:
            case "add":
                return value + self.amount
            case "percent":
                return value * (100 + self.amount) / 100
            case "set":
                return self.amount
        return value - whole(self.amount)


class Group(NamedTuple):
    add: float
    factor: float


class Groups(dict[str, Group]):
    """Every group that has a modifier, by name."""

    __slots__ = ()

    def apply(self, name: str, value: float) -> float:
        group = self.get(name)
        return value if group is None else (value + group.add) * group.factor

    def for_school(self, name: str, school: School) -> Group | None:
        return self.get(f"{name}/{school}") or self.get(name)

    def apply_to_school(self, name: str, school: School, value: float) -> float:
        group = self.for_school(name, school) if self else None
        return value if group is None else (value + group.add) * group.factor


def group_modifiers(modifiers: Iterable[Modifier]) -> Groups:
    members: dict[str, list[Modifier]] = {}
    for modifier in modifiers:
        name = f"{modifier.to}/{modifier.school}" if modifier.school else modifier.to
        members.setdefault(name, []).append(modifier)
    groups = Groups()
    for name, group in members.items():
        # A school's modifiers and the unfiltered ones are one group, not two in a row.
        groups[name] = _combine(group + members.get(group[0].to, []) if group[0].school else group)
    return groups


def _combine(group: list[Modifier]) -> Group:
    """Exact sums and a sorted product, so that the order in which buffs came cannot show."""
    adds = [each.add for each in group if each.stacking != "strongest"]
    percents = [each.percent for each in group if each.stacking == "sum"]
    rivals = [each for each in group if each.stacking == "strongest"]
    adds += _extremes([each.add for each in rivals])
    percents += _extremes([each.percent for each in rivals])
    factor = _factor(math.fsum(percents))
    for percent in sorted(each.percent for each in group if each.stacking == "multiply"):
        factor = min(factor * _factor(percent), _MAX_FACTOR)
    return Group(math.fsum(adds), factor)


def _extremes(amounts: list[float]) -> tuple[float, float]:
    """The strongest each way: a haste does not compete with a slow."""
    return min([0, *amounts]), max([0, *amounts])


def _factor(percent: float) -> float:
    return max(0.0, (100 + percent) / 100)
