"""T10: what a monster does when walls or doors keep it from its target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.zone.presence import Presence
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.units.unit import Unit

PATIENCE_TICKS = 5 * TICKS_PER_SECOND


def can_reach(unit: Unit, other: Presence) -> bool:
    """Whether it could walk to a place from which a swing would land. Its speed is no matter."""
    ground, me, reach = unit.zone.ground, unit.presence, unit.vitals.sheet.stats["attack_range"]
    if me.near(other, reach) and ground.sees(me.at, other.at):
        return True
    return ground.reachable(me.at, other.at, reach, seeing=True) is not None


class CutOff:
    """Made when a monster finds that it cannot reach its target, and kept for as long as that."""

    __slots__ = ("give_up_tick", "has_hit", "target")

    def __init__(self, target: int, now: int) -> None:
        self.target = target
        self.give_up_tick = now + PATIENCE_TICKS
        # Whether a skill has carried across, so that the fight is a fair one after all.
        self.has_hit = False

    def hit(self, now: int) -> None:
        self.give_up_tick, self.has_hit = now + PATIENCE_TICKS, True
