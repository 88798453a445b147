"""N2 and N3: stats, always recomputed from their original values and the live modifiers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from combat.modifiers import Groups, Modifier, group_modifiers
from combat.rounding import whole
from combat.ticks import TICK_SECONDS

DEFAULT_STATS: Mapping[str, float] = {
    "max_hp": 100,
    "max_mana": 0,
    "hp_regen": 0,
    "mana_regen": 0,
    "move_speed": 5,
    "attack": 0,
    "attack_interval": 2,
    "attack_range": 5,
    "spell_power": 0,
    "armor": 0,
    "magic_resist": 0,
    "crit_chance": 0,
    "crit_damage": 200,
    "block_chance": 0,
    "block_amount": 0,
    "lifesteal": 0,
    "armor_pen": 0,
    "armor_pen_percent": 0,
    "magic_pen": 0,
    "magic_pen_percent": 0,
    "armor_pen_bonus_percent": 0,
    "magic_pen_bonus_percent": 0,
}

# The last two may be a game's own stats, with another meaning.
_UNBOUNDED = ("armor", "magic_resist", "armor_pen_bonus_percent", "magic_pen_bonus_percent")
# A stat that is not listed, such as armor or one of the game's own, may be negative.
STAT_FLOORS: Mapping[str, float] = {
    **{stat: 0 for stat in DEFAULT_STATS if stat not in _UNBOUNDED},
    "max_hp": 1,
    "attack_interval": TICK_SECONDS,
}

_SHEETS_KEPT = 32

# stat -> the stats that grant it, with the amount per point. Granters come first.
Grants = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A unit's stats at one moment. Never changed, so units and hits can share one."""

    stats: Mapping[str, float]
    groups: Groups
    # The two terms of N2, for each stat that is not simply its base.
    terms: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def base_and_bonus(self, stat: str) -> tuple[float, float]:
        return self.terms.get(stat) or (self.stats.get(stat, 0), 0)


@dataclass(frozen=True, slots=True)
class StatSources:
    base: Mapping[str, float]
    level_bonus: Mapping[str, float]
    equipment: tuple[Modifier, ...]
    grants: Grants
    # stat -> its lowest and highest value
    limits: Mapping[str, tuple[float, float]]
    # The same few buffs come and go again and again.
    _sheets: dict[tuple[Modifier, ...], Sheet] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def sheet(self, buffs: Iterable[Modifier] = ()) -> Sheet:
        key = tuple(buffs)
        if key not in self._sheets:
            if len(self._sheets) >= _SHEETS_KEPT:
                self._sheets.clear()
            self._sheets[key] = self._work_out(key)
        return self._sheets[key]

    def _work_out(self, buffs: tuple[Modifier, ...]) -> Sheet:
        groups = group_modifiers([*self.equipment, *buffs])
        stats, terms = dict(self.base), {}
        for stat in self.grants:
            low, high = self.limits[stat]
            base, bonus = self._terms(stat, stats, groups)
            value = min(max(groups.apply(stat, base + bonus), low), high)
            stats[stat] = whole(value) if stat in ("max_hp", "max_mana") else value
            if bonus or base != stats[stat]:
                terms[stat] = base, bonus
        return Sheet(stats, groups, terms)

    def bonus(self, stat: str, stats: Mapping[str, float]) -> float:
        """From levels, and from the stats that grant this one."""
        bonus = self.level_bonus.get(stat, 0)
        for granter, per_point in self.grants[stat].items():
            bonus += stats[granter] * per_point
        return bonus

    def unlimited(self, stat: str, stats: Mapping[str, float], groups: Groups) -> float:
        base, bonus = self._terms(stat, stats, groups)
        return groups.apply(stat, base + bonus)

    def _terms(self, stat: str, stats: Mapping[str, float], groups: Groups) -> tuple[float, float]:
        base = groups.apply(f"{stat}.base", self.base[stat])
        return base, groups.apply(f"{stat}.bonus", self.bonus(stat, stats))


def order_grants(granted_by: Mapping[str, Mapping[str, float]]) -> Grants:
    """Turn "what each stat grants" into the order of computing. Raises graphlib.CycleError."""
    granters: dict[str, dict[str, float]] = {stat: {} for stat in (*DEFAULT_STATS, *granted_by)}
    for granter, grants in granted_by.items():
        for stat, per_point in grants.items():
            granters[stat][granter] = per_point
    return {stat: granters[stat] for stat in TopologicalSorter(granters).static_order()}
