"""The target selectors of behaviour trees."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.presence import Presence
from combat.tree_agent import Selector

if TYPE_CHECKING:
    from actors.unit import Unit


def select(unit: Unit, selector: Selector, reach: float) -> Presence | None:
    """Where there is a choice, it is among the units within `reach`."""
    me, units = unit.presence, unit.zone.units
    if selector == "self":
        return me
    if selector in ("lowest_health_ally", "dead_ally"):
        return _ally(unit, selector, reach)

    def fair(unit_id: int | None) -> Presence | None:
        other = None if unit_id is None else units.get(unit_id)
        return other if other and other.state != "dead" and not other.hidden else None

    if selector == "current":
        return fair(unit.target)
    hated = [grudge.unit for grudge in unit.grudges()]
    if selector == "second":
        return fair(hated[1]) if len(hated) > 1 else None
    if selector == "random_other":
        hated = [unit_id for unit_id in hated if unit_id != unit.target]
    choices = [other for unit_id in hated if (other := fair(unit_id)) and me.near(other, reach)]
    if not choices:
        return None
    if selector in ("nearest", "farthest"):
        pick = min if selector == "nearest" else max
        return pick(choices, key=lambda other: math.dist(me.at, other.at))
    return unit.world.rng.choice(choices)


def _ally(unit: Unit, selector: Selector, reach: float) -> Presence | None:
    me, now = unit.presence, unit.runtime.tick
    near = unit.zone.grid.near(me.x, me.y, reach)
    allies = [other for other in near if other.type.faction == me.type.faction]
    if selector == "dead_ally":
        dead = [other for other in allies if other.state == "dead" and other.owner is None]
        return min(dead, key=lambda other: (math.dist(me.at, other.at), other.id), default=None)
    living = [other for other in allies if other.in_play]
    return min(living, key=lambda other: (other.health.percent(now), other.id), default=None)
