"""Normal attacks: chasing one target and swinging at it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.skills.messages import Impact
from actors.zone.presence import Presence
from actors.zone.range_watch import RangeWatch
from combat.effects import Damage
from combat.formula import Formula, Vocabulary
from combat.relations import ENEMIES, relation
from combat.ticks import TICKS_PER_SECOND, next_whole_tick
from protocol.events import wire_angle

if TYPE_CHECKING:
    from actors.units.unit import Unit

FOLLOW_METRES = 3

_SWING = (Damage(Formula("caster.attack", Vocabulary(["attack"])), "physical"),)


class AutoAttack:
    __slots__ = ("_follows", "_unit", "chases", "next_swing", "watch")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.watch: RangeWatch | None = None
        self.chases = False
        self._follows = False
        # In fractions of a tick, so that an interval such as 0.33 s does not drift.
        self.next_swing = -math.inf

    def engage(self, target: Presence | None, *, chase: bool = False, follow: bool = False) -> None:
        """Turn to another target, or to none. A target that is followed is not swung at."""
        unit = self._unit
        self.chases, self._follows = chase, follow
        if self.watch and self.watch.target is target and self.watch.life == target.life:
            return
        if self.watch:
            unit.zone.watches.remove(self.watch)
            self.watch = None
        unit.movement.end_pursuit()
        unit.cancel_alarm("attack")
        if target is not None:
            self.watch = RangeWatch(unit.presence, target, unit.zone.ground)
            unit.zone.watches.add(self.watch)

    def ready(self) -> None:
        self.next_swing = -math.inf

    def has_target(self) -> bool:
        if self.watch is None:
            return False
        me, target = self.watch.attacker, self.watch.target
        return target.life == self.watch.life and (
            self._follows
            or (not (target.hidden or target.untargetable) and relation(me, target) in ENEMIES)
        )

    def act(self) -> None:
        """Do whatever is due, and set the alarm for the next thing."""
        watch, unit = self.watch, self._unit
        if watch is None:
            return
        reach = FOLLOW_METRES if self._follows else unit.vitals.sheet.stats["attack_range"]
        if watch.due_tick <= unit.runtime.tick or reach != watch.reach:
            watch.reach = reach
            watch.measure(unit.runtime.tick)
        movement = unit.movement
        if unit.presence.walk and (end_tick := movement.carried_until_tick) is not None:
            unit.set_alarm("attack", end_tick)
        elif (
            not self.has_target()
            or movement.tree_holds
            or (unit.casting.current and (watch.in_reach or not unit.casting.can_move))
        ):
            movement.end_pursuit()
        elif watch.in_reach:
            movement.end_pursuit()
            self._swing(watch.target)
        elif self.chases and movement.speed:
            unit.set_alarm("attack", movement.pursue(watch, "follow" if self._follows else "chase"))
        else:
            movement.end_pursuit()

    def _swing(self, target: Presence) -> None:
        unit, me, now = self._unit, self._unit.presence, self._unit.runtime.tick
        stats = unit.vitals.sheet.stats
        if self._follows or not stats["attack"] or (me.controlled and unit.prevented("swing")):
            return
        late = now - self.next_swing
        if late >= 1 or (late > -1 and next_whole_tick(self.next_swing) <= now):
            start = now if late >= 1 else self.next_swing
            self.next_swing = start + stats["attack_interval"] * TICKS_PER_SECOND
            me.face(target.x, target.y)
            facing = wire_angle(me.facing)
            unit.publish({"ev": "swing", "id": me.id, "target": target.id, "facing": facing})
            swing = Impact(me.id, target.life, unit.source(), None, _SWING, True, None)
            unit.world.post(target.id, swing)
            unit.attacked(target, swing.source.blow)
        unit.set_alarm("attack", next_whole_tick(self.next_swing))
