"""Normal attacks: chasing one target and swinging at it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.messages import Impact
from actors.zone.presence import Presence, RangeWatch
from combat.effects import Damage
from combat.formula import Formula, Vocabulary
from combat.space.geometry import Point, short_of
from combat.ticks import TICKS_PER_SECOND, next_whole_tick
from protocol.events import wire_angle

if TYPE_CHECKING:
    from actors.units.unit import Unit

REAIM_TICKS = 5
REAIM_METRES = 0.5
HEEL_METRES = 3

_SWING = (Damage(Formula("caster.attack", Vocabulary(["attack"])), "physical"),)


class AutoAttack:
    __slots__ = (
        "_aim",
        "_heels",
        "_next_aim_tick",
        "_next_swing",
        "_suspensions",
        "_unit",
        "chases",
        "pursuit",
    )

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.pursuit: RangeWatch | None = None
        self.chases = False
        self._heels = False
        self._suspensions = 0
        # Where the quarry stood when the present chase was aimed; None when not chasing.
        self._aim: Point | None = None
        self._next_aim_tick = 0
        # In fractions of a tick, so that an interval such as 0.33 s does not drift.
        self._next_swing = -math.inf

    def engage(self, quarry: Presence | None, *, chase: bool = False, heel: bool = False) -> None:
        """Turn to another target, or to none. To heel is only to follow."""
        unit = self._unit
        self.chases, self._heels = chase, heel
        if self.pursuit and self.pursuit.quarry is quarry and self.pursuit.life == quarry.life:
            return
        if self.pursuit:
            unit.zone.unwatch(self.pursuit)
            self.pursuit = None
        self._end_chase()
        unit.cancel_alarm("melee")
        if quarry is not None:
            self.pursuit = RangeWatch(unit.presence, quarry)
            unit.zone.watch(self.pursuit)

    def give_way(self) -> None:
        """The unit has been told to walk elsewhere, so its walk is no longer a chase."""
        self._aim = None

    def suspend(self) -> None:
        """A behaviour tree takes over the walking, until `resume`."""
        self._suspensions += 1
        self._end_chase()

    def resume(self) -> None:
        self._suspensions -= 1
        self._unit.set_alarm("melee", self._unit.runtime.tick)

    def ready(self) -> None:
        self._next_swing = -math.inf

    def quarry_is_fair(self) -> bool:
        if self.pursuit is None:
            return False
        quarry = self.pursuit.quarry
        return quarry.life == self.pursuit.life and (self._heels or not quarry.hidden)

    def act(self) -> None:
        """Do whatever is due, and set the alarm for the next thing."""
        pursuit, unit = self.pursuit, self._unit
        if pursuit is None:
            return
        reach = HEEL_METRES if self._heels else unit.vitals.sheet.stats["attack_range"]
        if pursuit.due_tick <= unit.runtime.tick or reach != pursuit.reach:
            pursuit.reach = reach
            pursuit.measure(unit.runtime.tick)
        if unit.presence.walk and (dash_end_tick := unit.movement.dash_end_tick) is not None:
            unit.set_alarm("melee", dash_end_tick)
        elif not self.quarry_is_fair() or unit.casting.current or self._suspensions:
            self._end_chase()
        elif pursuit.in_reach:
            if self._aim is not None:
                self._end_chase()
            self._swing(pursuit.quarry)
        elif self.chases and unit.movement.speed:
            self._chase(pursuit)
        else:
            self._end_chase()

    def _chase(self, pursuit: RangeWatch) -> None:
        unit, quarry, now = self._unit, pursuit.quarry, self._unit.runtime.tick
        on_course = (
            self._aim is not None
            and unit.presence.walk is not None
            and math.dist(self._aim, quarry.at) <= REAIM_METRES
        )
        if now >= self._next_aim_tick:
            self._next_aim_tick = now + REAIM_TICKS
            if not on_course:
                self._aim = quarry.at
                # Aimed short of a runner, a chaser would never arrive; the zone stops it in reach.
                gap = 0 if quarry.walk else pursuit.reach
                unit.movement.walk_to(short_of(unit.presence.at, quarry.at, gap))
        unit.set_alarm("melee", self._next_aim_tick)

    def _end_chase(self) -> None:
        if self._aim is not None:
            self._aim = None
            self._unit.movement.halt()

    def _swing(self, quarry: Presence) -> None:
        unit, me, now = self._unit, self._unit.presence, self._unit.runtime.tick
        stats = unit.vitals.sheet.stats
        if (
            self._heels
            or not stats["attack"]
            or (me.controlled and unit.vitals.buffs.control_among("stun"))
        ):
            return
        late = now - self._next_swing
        if late >= 1 or (late > -1 and next_whole_tick(self._next_swing) <= now):
            start = now if late >= 1 else self._next_swing
            self._next_swing = start + stats["attack_interval"] * TICKS_PER_SECOND
            me.face(quarry.x, quarry.y)
            facing = wire_angle(me.facing)
            unit.publish({"ev": "swing", "id": me.id, "target": quarry.id, "facing": facing})
            swing = Impact(me.id, quarry.life, unit.source(), None, _SWING, True, None)
            unit.world.post(quarry.id, swing)
            unit.attacked(quarry)
        unit.set_alarm("melee", next_whole_tick(self._next_swing))
