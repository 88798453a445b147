"""T10: what a monster does when walls or doors keep it from its target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.units.movement import REAIM_TICKS
from actors.zone.presence import Presence
from combat.damage import CasterSnapshot
from combat.relations import ENEMIES, relation
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.monsters.monster import Monster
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

    def is_casting_across(self, unit: Unit) -> bool:
        bar = unit.casting.current
        return bar is not None and bar.cast.target == self.target

    def evades(self, unit: Unit, source: CasterSnapshot) -> bool:
        """Whether this is an enemy's free hit on a monster that can hit nobody back."""
        attacker = unit.zone.units.get(source.id)
        return (
            attacker is not None
            and relation(unit.presence, source) in ENEMIES
            and not (self.has_hit or self.is_casting_across(unit) or can_reach(unit, attacker))
        )


def check(monster: Monster, target: Presence | None) -> None:
    """Begin or end being cut off. Meanwhile the monster looks again and again."""
    hate, watch, now = monster.hate, monster.auto_attack.watch, monster.runtime.tick
    has_way = monster.movement.mode == "chase" and monster.presence.walk is not None
    if target is None or has_way or (watch and watch.in_reach) or can_reach(monster, target):
        if hate.cut_off:
            hate.cut_off = None
            monster.cancel_alarm("cut_off")
        return
    if hate.cut_off is None or hate.cut_off.target != target.id:
        hate.cut_off = CutOff(target.id, now)
    monster.set_alarm("cut_off", min(hate.cut_off.give_up_tick, now + REAIM_TICKS))


def give_up_if_due(monster: Monster, target: Presence | None) -> None:
    """Remove a target that it has been able neither to reach nor to hit for too long."""
    check(monster, target)
    cut_off, now = monster.hate.cut_off, monster.runtime.tick
    if cut_off is None or now < cut_off.give_up_tick:
        return
    if cut_off.is_casting_across(monster):
        cut_off.hit(now)
    else:
        monster.table.remove(cut_off.target, "unreachable")
