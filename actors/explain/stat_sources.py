"""Everything that bears on each of a unit's stats, by name."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from actors.units.unit import Unit
from combat.modifiers import Modifier


class StatSource(NamedTuple):
    kind: Literal["base", "growth", "grant", "item", "buff"]
    # The id of the unit type, granting stat, item or buff.
    source: str
    modifier: Modifier
    stacks: int = 1
    caster: str | None = None


def stat_sources(unit: Unit) -> dict[str, list[StatSource]]:
    """By stat, in the order of N2. A passing value (N4) is there only if something modifies it."""
    found: dict[str, list[StatSource]] = {}
    for each in (*_innate(unit), *_worn(unit), *_buffed(unit)):
        found.setdefault(each.modifier.to.partition(".")[0], []).append(each)
    return found


def _innate(unit: Unit) -> Iterator[StatSource]:
    kind, stats = unit.presence.type, unit.vitals.sheet.stats
    for stat, base in kind.sources.base.items():
        yield StatSource("base", kind.id, Modifier(f"{stat}.base", base))
        if growth := kind.sources.level_bonus.get(stat):
            yield StatSource("growth", kind.id, Modifier(f"{stat}.bonus", growth))
        for granter, per_point in kind.sources.grants.get(stat, {}).items():
            if granted := stats[granter] * per_point:
                yield StatSource("grant", granter, Modifier(f"{stat}.bonus", granted))


def _worn(unit: Unit) -> list[StatSource]:
    worn = unit.presence.type.worn
    return [StatSource("item", item.id, each) for item in worn for each in item.modifiers]


def _buffed(unit: Unit) -> Iterator[StatSource]:
    for active in unit.vitals.buffs:
        caster = unit.world.trace.name(active.source.id)
        for modifier in active.buff.modifiers:
            yield StatSource("buff", active.buff.id, modifier, active.stacks, caster)
