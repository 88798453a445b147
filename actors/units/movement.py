"""A unit's walking. A walk is announced once, and the zone carries the unit along it."""

from __future__ import annotations

from math import atan2
from typing import TYPE_CHECKING

from combat.space.geometry import Point, Walk, plan_walk
from protocol.events import wire_point

if TYPE_CHECKING:
    from actors.units.unit import Unit


class Movement:
    __slots__ = ("_dash", "_unit")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._dash: Walk | None = None

    @property
    def speed(self) -> float:
        unit = self._unit
        return (
            0
            if unit.presence.controlled and self._held()
            else unit.vitals.sheet.stats["move_speed"]
        )

    @property
    def dash_end_tick(self) -> int | None:
        dash = self._dash
        return dash.end_tick if dash is not None and dash is self._unit.presence.walk else None

    def dash(self, goal: Point, speed: float) -> None:
        if not self._held():
            self.walk_to(goal, speed)
            self._dash = self._unit.presence.walk

    def _held(self) -> bool:
        return self._unit.vitals.buffs.control_among("stun", "root") is not None

    def walk_to(self, goal: Point, speed: float | None = None) -> None:
        unit = self._unit
        me = unit.presence
        if speed is None:
            speed = self.speed if me.controlled else unit.vitals.sheet.stats["move_speed"]
        x, y = me.x, me.y
        to_x, to_y = goal
        walk = plan_walk(x, y, goal, speed, unit.runtime.tick)
        if walk is None:
            self.halt()
            return
        me.facing = atan2(to_y - y, to_x - x)
        unit.zone.start_walk(me, walk)
        at, to = wire_point(x, y), wire_point(to_x, to_y)
        unit.publish({"ev": "move", "id": me.id, "at": at, "to": to, "speed": speed})

    def halt(self) -> None:
        me = self._unit.presence
        if me.walk is not None:
            me.walk = None
            self._unit.publish({"ev": "stop", "id": me.id, "at": wire_point(me.x, me.y)})

    def jump(self, to: Point) -> None:
        """Be somewhere else in the zone at once. The caller announces why."""
        me = self._unit.presence
        me.walk = None
        me.x, me.y = to
        self._unit.zone.jumped(me)

    def keep_pace(self) -> None:
        """Go on at the new speed, if it has changed. A dash can be stopped, but not slowed."""
        walk = self._unit.presence.walk
        if (
            walk is not None
            and walk.speed != self.speed
            and (walk is not self._dash or self._held())
        ):
            self.walk_to(walk.goal)
