"""The one controller of a unit's walking. Whatever moves a unit, or its leash, asks here.

A walk is announced once, and the zone carries the unit along it. Among walls, a route is
several walks, one for each leg.
"""

from __future__ import annotations

from math import atan2, dist, inf
from typing import TYPE_CHECKING, Literal

from actors.messages import GroundChanged
from actors.runtime.dispatch import handles
from actors.zone.range_watch import RangeWatch
from combat.space.geometry import Point, plan_walk, short_of
from combat.space.routes import Route
from protocol.events import Move, wire_point

if TYPE_CHECKING:
    from actors.units.unit import Unit

# Why a unit walks, from the highest priority to the lowest.
Mode = Literal["forced", "feared", "dash", "command", "tree", "chase", "follow"]

# The modes that cannot take over from a walk in progress. Any other can: so a command or a tree
# may cut a dash short, and a monster that was told to move goes back to its chase.
_SHUTS_OUT: dict[Mode | None, frozenset[Mode]] = {
    "forced": frozenset({"feared", "dash", "command", "tree", "chase", "follow"}),
    "feared": frozenset({"dash", "command", "tree", "chase", "follow"}),
    "dash": frozenset({"chase", "follow"}),
}
_STRAIGHT = frozenset({"forced", "dash"})
_PURSUING = frozenset({"chase", "follow"})

REAIM_TICKS = 5
REAIM_METRES = 0.5
# How far from a goal that cannot be reached a walk may end (T2).
NEAR_ENOUGH_METRES = 2
# So that the bytes of a long route do not grow with the square of its legs.
_CORNERS_SHOWN = 16


class Movement:
    __slots__ = (
        *("_aim", "_next_aim_tick", "_shown_going_on", "_steering", "_unit"),
        *("mode", "route", "tree_holds"),
    )

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        # That of the latest walk, which may be over.
        self.mode: Mode | None = None
        # Among walls: what is left of the way, until the leg to its goal has begun.
        self.route: Route | None = None
        # How many running tree nodes have taken over the walking. Meanwhile nothing is chased.
        self.tree_holds = 0
        # Where the target stood when the present chase was aimed.
        self._aim = unit.presence.home
        self._next_aim_tick = 0
        # The far point that a player steers for. It outlasts a root, as the held key does.
        self._steering: Point | None = None
        # Whether clients were told of corners after this leg, and so walk it on unless it stops.
        self._shown_going_on = False

    @property
    def speed(self) -> float:
        unit = self._unit
        held = unit.presence.controlled and self._held()
        return 0 if held else unit.vitals.sheet.stats["move_speed"]

    @property
    def carried_until_tick(self) -> int | None:
        """The end of a dash or a forced move that is in progress."""
        walk = self._unit.presence.walk
        return walk.end_tick if walk is not None and self.mode in _STRAIGHT else None

    @property
    def is_forced(self) -> bool:
        """Whether a push or a pull is carrying it."""
        return self.mode == "forced" and self._unit.presence.walk is not None

    @property
    def is_compelled(self) -> bool:
        """Whether it has no say in where it goes."""
        return self.mode == "feared" or self.is_forced

    @property
    def goal(self) -> Point | None:
        """Where it has been asked to go, while it is on the way."""
        walk = self._unit.presence.walk
        return self.route.goal if self.route else walk.goal if walk else None

    @property
    def due_tick(self) -> int | None:
        """The soonest that it may arrive, if it is on the way."""
        walk = self._unit.presence.walk
        return walk.end_tick if walk else self._unit.runtime.tick + 1 if self.route else None

    @property
    def via(self) -> list[Point]:
        """The next corners, as clients are told them."""
        corners = (self.route and self.route.corners) or ()
        return [wire_point(*corner) for corner in corners[:_CORNERS_SHOWN]]

    def walk_to(
        self, goal: Point, mode: Mode, speed: float | None = None, *, slides: bool = False
    ) -> None:
        """Does nothing if the walk in progress shuts this mode out.

        A dash or a forced move goes straight and stops at a wall (T7). Any other goes round walls,
        or with `slides` along them (T2).
        """
        unit, me = self._unit, self._unit.presence
        shut_out = self.mode in _SHUTS_OUT and mode in _SHUTS_OUT[self.mode]
        if shut_out and (me.walk is not None or self.mode == "feared"):
            return
        self.mode, self.route, ground = mode, None, unit.zone.ground
        if mode not in ("forced", "feared"):
            self._steering = goal if slides and mode == "command" else None
        if ground.open or ground.is_surely_clear((me.x, me.y), goal):
            self._walk_leg(goal, speed)
        elif mode in _STRAIGHT:
            self._walk_leg(ground.walk_limit(me.at, goal), speed)
        elif mode in _PURSUING and (watch := unit.auto_attack.watch):
            self._set_out(Route(goal, watch.reach, seeing=True))
        else:
            self._set_out(Route(goal, NEAR_ENOUGH_METRES, slides=slides))

    def _set_out(self, route: Route) -> None:
        self.route = route
        self._follow(route, new=True)

    @handles("route")
    def _on_leg_over(self) -> None:
        if self.route and self._unit.presence.walk is None:
            self._follow(self.route, new=False)

    def _follow(self, route: Route, *, new: bool) -> None:
        """Begin the next leg, or stand until the search has had its turn."""
        unit, me = self._unit, self._unit.presence
        end = route.next_leg(me.at, unit.zone.ground, unit.world.searches, unit.runtime.tick, new)
        if end is not None:
            self.route = None if end == route.goal else route
            self._walk_leg(end, None)
        elif route.waiting:
            self._stand()
            unit.set_alarm("route", unit.runtime.tick + 1)
        else:
            self._give_up()

    def _walk_leg(self, goal: Point, speed: float | None) -> None:
        unit, me = self._unit, self._unit.presence
        if speed is None:
            speed = self.speed if me.controlled else unit.vitals.sheet.stats["move_speed"]
        x, y = me.x, me.y
        to_x, to_y = goal
        walk = plan_walk(x, y, goal, speed, unit.runtime.tick)
        if walk is None:
            self._give_up()
            return
        if self.mode != "forced":
            me.facing = atan2(to_y - y, to_x - x)
        unit.zone.start_walk(me, walk)
        at, to = wire_point(x, y), wire_point(to_x, to_y)
        event: Move = {"ev": "move", "id": me.id, "at": at, "to": to, "speed": speed}
        if self.mode in ("forced", "feared"):
            event["forced"] = True
            if self.mode == "forced":
                unit.set_alarm("landed", walk.end_tick)
        if self.route:
            unit.set_alarm("route", walk.end_tick)
            if self.route.corners:
                event["via"] = self.via
        self._shown_going_on = "via" in event
        unit.publish(event)

    def dash(self, goal: Point, speed: float) -> None:
        if not self._held():
            self.walk_to(goal, "dash", speed)

    def force(self, goal: Point, speed: float) -> Point:
        """Carry it straight there, whatever holds it (S4). Returns where that will end."""
        unit = self._unit
        self.walk_to(goal, "forced", speed)
        walk = unit.presence.walk
        if walk is None:
            unit.on_landed()
        else:
            unit.vitals.show_states()
        return walk.goal if walk else unit.presence.at

    def end_fear(self) -> None:
        self._give_up()
        self.mode = None

    def pursue(self, watch: RangeWatch, mode: Literal["chase", "follow"]) -> int:
        """Head for the watched target. Returns the tick at which to aim again."""
        me, target, now = watch.attacker, watch.target, self._unit.runtime.tick
        if now >= self._next_aim_tick:
            self._next_aim_tick = now + REAIM_TICKS
            under_way = self.mode in _PURSUING and (me.walk or self.route) is not None
            searching = under_way and self.route is not None and self.route.waiting
            if not under_way or (dist(self._aim, target.at) > REAIM_METRES and not searching):
                self._aim = target.at
                # Aimed short of a runner, a chaser would never arrive; the zone stops it in reach.
                gap = 0 if target.walk else watch.reach
                goal, ground = short_of(me.at, target.at, gap), watch.ground
                if not ground.open and not ground.is_clear(me.at, target.at):
                    goal = target.at
                self.walk_to(goal, mode)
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
        """Stop by its own will, which ends no push and no flight."""
        self._steering = None
        if not self.is_compelled:
            self._give_up()

    def stop(self) -> None:
        """Stop, whatever moves it."""
        if self.mode in ("forced", "feared"):
            self.mode = None
        self.halt()

    def _give_up(self) -> None:
        self.route = None
        if self.mode not in ("forced", "feared"):
            self._steering = None
        self._stand()

    def _stand(self) -> None:
        me = self._unit.presence
        if me.walk is not None or self._shown_going_on:
            me.walk, self._shown_going_on = None, False
            self._unit.publish({"ev": "stop", "id": me.id, "at": wire_point(me.x, me.y)})

    def jump(self, to: Point) -> None:
        """Be somewhere else in the zone at once, but not in a wall. The caller announces why."""
        me, zone = self._unit.presence, self._unit.zone
        me.walk = self.route = self._steering = None
        self._shown_going_on = False
        me.x, me.y = zone.standing_room(me, to)
        zone.jumped(me)

    @handles(GroundChanged)
    def _on_ground_changed(self, _: GroundChanged) -> None:
        """Step out of whatever has closed on it, and find the way again (T9)."""
        unit, me, ground = self._unit, self._unit.presence, self._unit.zone.ground
        walk, route, mode, goal = me.walk, self.route, self.mode, self.goal
        slides = self._steering is not None or (route is not None and route.slides)
        if not ground.is_free(me.at):
            # Not the unit's own `teleport`, after which a monster would set out for home.
            self.jump(me.at)
            unit.publish({"ev": "teleport", "id": me.id, "at": wire_point(*me.at)})
        ahead = [me.walk.goal, *((route and route.corners) or ())] if me.walk else None
        if mode in _PURSUING:
            # It aims afresh below, since the way may now be shorter as well as longer.
            self._aim, self._next_aim_tick, self.route = (inf, inf), 0, None
        elif goal and mode and not (ahead and ground.is_clear(me.at, *ahead)):
            if walk and mode in _STRAIGHT:
                self._walk_leg(ground.walk_limit(me.at, goal), walk.speed)
            else:
                self.walk_to(goal, mode, slides=slides)
        unit.update_combat()

    def set_home(self, home: Point) -> None:
        """The centre of its leash."""
        unit = self._unit
        unit.presence.home = home
        unit.zone.watches.invalidate(unit.id)

    def keep_pace(self) -> None:
        """Go on at the new speed, if it has changed. A dash can be stopped, but not slowed."""
        walk, mode = self._unit.presence.walk, self.mode
        if (steering := self._steering) and not self.is_compelled:
            if self.speed != (walk.speed if walk else 0):
                self.walk_to(steering, "command", slides=True)
                self._steering = steering
            return
        if walk is None or mode is None or mode == "forced" or walk.speed == self.speed:
            return
        if mode != "dash" or self._held():
            self._walk_leg(walk.goal, None)

    def _held(self) -> bool:
        held = self._unit.vitals.buffs.totals.states
        return "stun" in held or "root" in held
