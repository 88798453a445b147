"""The one controller of a unit's walking. Whatever moves a unit, or its leash, asks here.

A walk is announced once, and the zone carries the unit along it.
"""

from __future__ import annotations

from math import atan2, dist
from typing import TYPE_CHECKING, Literal

from actors.zone.range_watch import RangeWatch
from combat.space.geometry import Point, plan_walk, short_of
from protocol.events import wire_point

if TYPE_CHECKING:
    from actors.units.unit import Unit

# Why a unit walks, from the highest priority to the lowest.
Mode = Literal["forced", "dash", "command", "tree", "chase", "follow"]

# The modes that cannot take over from a walk in progress. Any other can: so a command or a tree
# may cut a dash short, and a monster that was told to move goes back to its chase.
_SHUTS_OUT: dict[Mode | None, frozenset[Mode]] = {
    "forced": frozenset({"dash", "command", "tree", "chase", "follow"}),
    "dash": frozenset({"chase", "follow"}),
}
_PURSUING = frozenset({"chase", "follow"})

REAIM_TICKS = 5
REAIM_METRES = 0.5


class Movement:
    __slots__ = ("_aim", "_next_aim_tick", "_unit", "mode", "tree_holds")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        # That of the latest walk, which may be over.
        self.mode: Mode | None = None
        # How many running tree nodes have taken over the walking. Meanwhile nothing is chased.
        self.tree_holds = 0
        # Where the target stood when the present chase was aimed.
        self._aim = unit.presence.home
        self._next_aim_tick = 0

    @property
    def speed(self) -> float:
        unit = self._unit
        held = unit.presence.controlled and self._held()
        return 0 if held else unit.vitals.sheet.stats["move_speed"]

    @property
    def carried_until_tick(self) -> int | None:
        """The end of a dash or a forced move that is in progress."""
        walk = self._unit.presence.walk
        return walk.end_tick if walk is not None and self.mode in _SHUTS_OUT else None

    def walk_to(self, goal: Point, mode: Mode, speed: float | None = None) -> None:
        """Does nothing if the walk in progress shuts this mode out."""
        unit, me = self._unit, self._unit.presence
        if self.mode in _SHUTS_OUT and me.walk is not None and mode in _SHUTS_OUT[self.mode]:
            return
        self.mode = mode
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

    def dash(self, goal: Point, speed: float) -> None:
        if not self._held():
            self.walk_to(goal, "dash", speed)

    def pursue(self, watch: RangeWatch, mode: Literal["chase", "follow"]) -> int:
        """Head for the watched target. Returns the tick at which to aim again."""
        me, target, now = watch.attacker, watch.target, self._unit.runtime.tick
        if now >= self._next_aim_tick:
            self._next_aim_tick = now + REAIM_TICKS
            under_way = self.mode in _PURSUING and me.walk is not None
            if not under_way or dist(self._aim, target.at) > REAIM_METRES:
                self._aim = target.at
                # Aimed short of a runner, a chaser would never arrive; the zone stops it in reach.
                gap = 0 if target.walk else watch.reach
                self.walk_to(short_of(me.at, target.at, gap), mode)
        return self._next_aim_tick

    def end_pursuit(self) -> None:
        if self.mode in _PURSUING:
            self.mode = None
            self.halt()

    def hold_for_tree(self) -> None:
        self.tree_holds += 1
        self.end_pursuit()

    def release_from_tree(self) -> None:
        self.halt()
        self.tree_holds -= 1
        self._unit.set_alarm("attack", self._unit.runtime.tick)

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

    def set_home(self, home: Point) -> None:
        """The centre of its leash."""
        unit = self._unit
        unit.presence.home = home
        unit.zone.watches.invalidate(unit.id)

    def keep_pace(self) -> None:
        """Go on at the new speed, if it has changed. A dash can be stopped, but not slowed."""
        walk, mode = self._unit.presence.walk, self.mode
        if walk is None or mode is None or mode == "forced" or walk.speed == self.speed:
            return
        if mode != "dash" or self._held():
            self.walk_to(walk.goal, mode)

    def _held(self) -> bool:
        return self._unit.vitals.buffs.control_among("stun", "root") is not None
