"""What a behaviour tree's formulas can read, beyond the unit's own figures."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.selectors import allies, enemies, enemies_in_view, select, target_of

if TYPE_CHECKING:
    from actors.unit import Unit


def read(unit: Unit, name: str) -> float:
    """The value of one of the names that combat.tree_agent lists."""
    group, _, key = name.partition(".")
    match group:
        case "board":
            return unit.mind.board.get(key, 0)
        case "buffs":
            return unit.body.buffs.stacks().get(key, 0)
        case "target_buffs":
            target = _target(unit)
            return target.body.buffs.stacks().get(key, 0) if target else 0
    return _fight_value(unit, key)


def _fight_value(unit: Unit, key: str) -> float:
    me, now, view = unit.presence, unit.runtime.tick, unit.zone.plan.view
    match key:
        case "enemies" if me.type.kind == "player":
            return sum(other.state == "combat" for other in enemies_in_view(unit))
        case "enemies":
            return len(enemies(unit))
        case "summons":
            return len(unit.retinue.members)
        case "nearest":
            nearest = select(unit, "nearest", math.inf)
            return math.dist(me.at, nearest.at) if nearest else view
        case "ally_hp_percent" | "party_hp_percent":
            shares = [other.health.percent(now) for other in allies(unit, view) if other.in_play]
            if key == "ally_hp_percent" or not shares:
                return min(shares, default=100)
            return math.fsum(shares) / len(shares)
        case "attackers":
            return sum(target_of(unit, other) == me.id for other in enemies_in_view(unit))
        case "loose":
            targets = (target_of(unit, other) for other in enemies_in_view(unit))
            return sum(target not in (None, me.id) for target in targets)
    target = _target(unit)
    return _target_value(unit, target, key) if target else 0


def _target_value(unit: Unit, target: Unit, key: str) -> float:
    match key:
        case "distance":
            return math.dist(unit.presence.at, target.presence.at)
        case "target_hp_percent":
            return target.presence.health.percent(unit.runtime.tick)
        case "target_casting":
            return target.casting.current is not None
        case "tanking":
            return target.target == unit.id
        case "threat":
            hate = {grudge.unit: grudge.value for grudge in target.grudges()}
            held_by = 0 if target.target is None else hate.get(target.target, 0)
            return 100 * hate.get(unit.id, 0) / held_by if held_by else 0
    raise KeyError(key)


def _target(unit: Unit) -> Unit | None:
    target = select(unit, "current", 0)
    return unit.world.units[target.id] if target else None
