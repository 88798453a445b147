"""A unit's walking. A walk is announced once, and the zone carries the unit along it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from combat.geometry import Point, plan_walk
from protocol.events import wire_point

if TYPE_CHECKING:
    from actors.unit import Unit


class Legs:
    __slots__ = ("_unit",)

    def __init__(self, unit: Unit) -> None:
        self._unit = unit

    @property
    def speed(self) -> float:
        body = self._unit.body
        return 0 if body.buffs.control_among("stun", "root") else body.sheet.stats["move_speed"]

    def walk_to(self, goal: Point) -> None:
        unit, me = self._unit, self._unit.presence
        walk = plan_walk(me.at, goal, self.speed, unit.runtime.tick)
        if walk is None:
            self.halt()
            return
        me.walk = walk
        me.face(*goal)
        unit.zone.started_walking(me)
        at, to = wire_point(me.x, me.y), wire_point(*goal)
        unit.publish({"ev": "move", "id": me.id, "at": at, "to": to, "speed": walk.speed})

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
        """Go on at the new speed, if it has changed."""
        walk = self._unit.presence.walk
        if walk is not None and walk.speed != self.speed:
            self.walk_to(walk.goal)
