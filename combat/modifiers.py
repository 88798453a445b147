"""N1 and N4: modifiers, and the groups that they add up to."""

import math
from collections.abc import Iterable
from typing import NamedTuple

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


class Modifier(NamedTuple):
    to: str
    add: float = 0
    percent: float = 0


class Group(NamedTuple):
    add: float
    factor: float


class Groups(dict[str, Group]):
    """Every group that has a modifier, by name."""

    __slots__ = ()

    def apply(self, name: str, value: float) -> float:
        group = self.get(name)
        return value if group is None else (value + group.add) * group.factor


def group_modifiers(modifiers: Iterable[Modifier]) -> Groups:
    members: dict[str, list[Modifier]] = {}
    for modifier in modifiers:
        members.setdefault(modifier.to, []).append(modifier)
    groups = Groups()
    for name, group in members.items():
        # fsum is exact, so the order in which buffs arrived cannot show in a stat.
        percent = math.fsum(modifier.percent for modifier in group)
        add = math.fsum(modifier.add for modifier in group)
        groups[name] = Group(add, max(0.0, (100 + percent) / 100))
    return groups
