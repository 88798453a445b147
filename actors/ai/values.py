"""What a behaviour tree's formulas can read, beyond the unit's own figures."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import fmean
from typing import TYPE_CHECKING

from actors.ai.selectors import allies, enemies, enemies_in_view, select, target_of, targetable
from actors.zone.presence import IN_PLAY
from actors.zone.zone import Zone

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit


@lru_cache(maxsize=1024)
def reader(name: str) -> Callable[[Unit], float]:
    """For one of the names that combat.trees.agent lists."""
    group, _, key = name.partition(".")
    match group:
        case "board":
            return lambda unit: unit.ai.board.get(key, 0)
        case "buffs":
            return lambda unit: unit.vitals.buffs.totals.stacks.get(key, 0)
        case "target_buffs":
            return _of_target(lambda _, target: target.vitals.buffs.totals.stacks.get(key, 0))
        case "alive" | "won":
            return lambda unit: zone_value(unit.world, unit.zone, name)
    return _fight_readers()[key]


def zone_value(world: WorldContext, zone: Zone, name: str) -> float:
    """`won.ENCOUNTER`, or `alive.` with a unit's id or a spawn's name."""
    group, _, key = name.partition(".")
    if group == "won":
        encounter = world.encounters.get(zone.id, {}).get(key)
        return encounter is not None and encounter.state == "won"
    if key in world.content.units:
        return zone.take_census().alive[key]
    return key in zone.names and zone.names[key].state != "dead"


def _of_target(read: Callable[[Unit, Unit], float]) -> Callable[[Unit], float]:
    def read_if_any(unit: Unit) -> float:
        target = targetable(unit, unit.target)
        peer = target and unit.world.peek(target.id)
        return read(unit, peer) if peer else 0

    return read_if_any


def _enemies(unit: Unit) -> float:
    if unit.presence.type.kind == "player":
        return [other.state for other in enemies_in_view(unit)].count("combat")
    return len(enemies(unit))


def _nearest(unit: Unit) -> float:
    nearest = select(unit, "nearest", math.inf)
    return math.dist(unit.presence.at, nearest.at) if nearest else unit.zone.plan.view


def _party_health(unit: Unit) -> list[float]:
    now, near = unit.runtime.tick, allies(unit, unit.zone.plan.view)
    return [other.health.percent(now) for other in near if other.state in IN_PLAY] or [100]


def _enemies_targets(unit: Unit) -> list[int]:
    return [
        target for other in enemies_in_view(unit) if (target := target_of(unit, other)) is not None
    ]


def _loose(unit: Unit) -> float:
    targets = _enemies_targets(unit)
    return len(targets) - targets.count(unit.id)


def _threat(unit: Unit, target: Unit) -> float:
    if target.hate is None or target.target is None:
        return 0
    held_by = target.hate.value_for(target.target)
    return 100 * target.hate.value_for(unit.id) / held_by if held_by else 0


def _fight_readers() -> dict[str, Callable[[Unit], float]]:
    return {
        "enemies": _enemies,
        "summons": lambda unit: len(unit.summons.members),
        "nearest": _nearest,
        "ally_hp_percent": lambda unit: min(_party_health(unit)),
        "party_hp_percent": lambda unit: fmean(_party_health(unit)),
        "attackers": lambda unit: _enemies_targets(unit).count(unit.id),
        "loose": _loose,
        "distance": _of_target(
            lambda unit, target: math.dist(unit.presence.at, target.presence.at)
        ),
        "target_hp_percent": _of_target(
            lambda unit, target: target.vitals.health.percent(unit.runtime.tick)
        ),
        "target_casting": _of_target(lambda _, target: target.casting.current is not None),
        "tanking": _of_target(lambda unit, target: target.target == unit.id),
        "threat": _of_target(_threat),
    }
