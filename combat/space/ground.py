"""The ground of one zone or instance, and the questions that the rules ask of it."""

from collections.abc import Iterable
from itertools import pairwise
from math import dist, hypot, inf
from typing import NamedTuple

from combat.space.geometry import Point, short_of
from combat.space.mesh import WALL, Mesh
from combat.space.terrain import Terrain

# The mesh is snapped to millimetres, so a point this near to it counts as on it.
SNAP_METRES = 0.002
_FURTHEST_METRES = 4e6
_SHORT_LOOK_METRES = 0.6
# A unit that meets a wall within 5 degrees of head on stops, and does not slide.
_LEAST_SLIDE = 0.087


class Footing(NamedTuple):
    """A point where a unit may stand, and the mesh's polygon that holds it."""

    at: Point
    polygon: int


class Obstacle(NamedTuple):
    at: Point
    # None for a wall.
    door: str | None

    def __str__(self) -> str:
        what = "the wall" if self.door is None else f"the door {self.door}"
        return f"{what} at {round(self.at[0], 1) + 0:g}, {round(self.at[1], 1) + 0:g}"


class Ground:
    """Shared terrain, or none, with this zone's own doors open or shut."""

    __slots__ = ("open", "shut", "terrain", "version")

    def __init__(self, terrain: Terrain | None) -> None:
        self.terrain: Terrain | None = None
        # Whether there is no terrain, so that nothing need be asked.
        self.open = True
        # The bits of the doors that are shut.
        self.shut = 0
        # Rises with each change, so that a route can tell that it is stale.
        self.version = 0
        self.adopt(terrain)

    def adopt(self, terrain: Terrain | None) -> None:
        """Take on other terrain. A door that both have stays as it is."""
        was = self.doors
        self.terrain, self.open = terrain, terrain is None
        doors = terrain.doors if terrain else {}
        self.shut = sum(
            door.bit for id_, door in doors.items() if not was.get(id_, door.starts_open)
        )
        self.version += 1

    @property
    def mesh(self) -> Mesh:
        assert self.terrain is not None
        return self.terrain.mesh

    # Doors

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each is open."""
        doors = self.terrain.doors if self.terrain else {}
        return {id_: not self.shut & door.bit for id_, door in doors.items()}

    def set_door(self, door: str, opened: bool) -> bool:
        """Whether that changes anything."""
        assert self.terrain is not None
        bit = self.terrain.doors[door].bit
        if opened != bool(self.shut & bit):
            return False
        self.shut ^= bit
        self.version += 1
        return True

    # Sight

    def sees(self, one: Point, other: Point) -> bool:
        return self.sight_margin(*one, *other) >= 0.0

    def sight_margin(self, x: float, y: float, other_x: float, other_y: float) -> float:
        """How far two points can move and surely still see each other. Below 0, they do not."""
        terrain = self.terrain
        if terrain is None:
            return inf
        if (room := terrain.sight_clearance.room(x, y, other_x, other_y)) > 0.0:
            return room
        return 0.0 if terrain.sightlines.clear(x, y, other_x, other_y, self.shut) else -1.0

    def obstacle(self, start: Point, end: Point) -> Obstacle | None:
        """The first thing that blocks sight on a line."""
        terrain = self.terrain
        if terrain is None or self.sees(start, end):
            return None
        share, bit = terrain.sightlines.first_block(start, end, self.shut)
        door = next((id_ for id_, each in terrain.doors.items() if each.bit == bit), None)
        return Obstacle(_along(start, end, share), door)

    def sight_limit(self, start: Point, end: Point) -> Point:
        """`end`, or else the last point on the way there that `start` can see."""
        obstacle = self.obstacle(start, end)
        if obstacle is None:
            return end
        metres = dist(start, obstacle.at)
        return (
            start if metres <= SNAP_METRES else _along(start, obstacle.at, 1 - SNAP_METRES / metres)
        )

    # Walking

    def walk_limit(self, start: Point, end: Point) -> Point:
        """`end`, or else the point where a unit that goes straight there meets a wall."""
        if self.open:
            return end
        footing = self.footing(start)
        if footing is None:
            return start
        share = self.mesh.ray(footing.at, end, self.shut)[0]
        return end if share == 1.0 else _along(footing.at, end, share)

    def is_surely_clear(self, start: Point, end: Point) -> bool:
        """Quick, for a start where a unit stands. It may say no to a way that is clear."""
        return self.terrain is None or self.terrain.walk_clearance.room(*start, *end) > 0.0

    def is_clear(self, start: Point, *corners: Point) -> bool:
        """Whether a unit can walk straight from each point to the next."""
        legs = pairwise((start, *corners))
        return all(self.is_surely_clear(*leg) or self.walk_limit(*leg) == leg[1] for leg in legs)

    def is_free(self, point: Point) -> bool:
        """Whether a unit may stand there."""
        return self.open or self.footing(point) is not None

    def nearest_free(self, point: Point) -> Point:
        """The point itself if a unit may stand there, or if it may stand nowhere."""
        if self.is_free(point):
            return point
        within = 1.0
        while (footing := self.footing(point, within)) is None and within < _FURTHEST_METRES:
            within *= 2
        return footing.at if footing else point

    def slide(self, start: Point, far: Point) -> Point | None:
        """The end of the next leg of a unit that steers for a far point: straight on until it meets
        a wall, and then along the wall for as long as that takes it forward.
        """
        ahead = self.walk_limit(start, far)
        if dist(ahead, start) > 2 * SNAP_METRES:
            return ahead
        (x, y), end = start, None
        way_x, way_y = far[0] - x, far[1] - y
        best = _LEAST_SLIDE * hypot(way_x, way_y)
        for corner in () if self.open else self.mesh.along_walls(start, 3 * SNAP_METRES, self.shut):
            dx, dy = corner[0] - x, corner[1] - y
            if (gain := (dx * way_x + dy * way_y) / (hypot(dx, dy) or 1)) > best:
                stop = self.walk_limit(start, corner)
                if dist(stop, start) > SNAP_METRES:
                    best, end = gain, stop
        return end

    def reachable(
        self, start: Point, goal: Point, within: float, *, seeing: bool = False
    ) -> Footing | None:
        """The goal if it can be walked to, or else the nearest place within a distance of it that
        can. With `seeing`, that place must have sight of the goal.
        """
        if self.open:
            return Footing(goal, WALL)
        footing, mesh, shut = self.footing(start), self.mesh, self.shut
        if footing is None:
            return None
        island, polygon = mesh.island(footing.polygon, shut), mesh.locate(*goal, shut)
        if polygon != WALL and mesh.island(polygon, shut) == island:
            return Footing(goal, polygon)
        # Most such goals are just inside a wall, and a short look is much the cheaper.
        for radius in (_SHORT_LOOK_METRES, within) if within > _SHORT_LOOK_METRES else (within,):
            for _, at, polygon in mesh.nearby(goal, max(radius, SNAP_METRES), shut, island):
                if not seeing or self.sees(at, goal):
                    return Footing(at, polygon)
        return None

    def approach(self, start: Point, other: Point, within: float) -> Point | None:
        """Where to head, if anywhere, to get within a distance of a point and in sight of it."""
        goal = short_of(start, other, within)
        if self.open or (self.is_clear(start, goal) and self.sees(goal, other)):
            return goal
        footing = self.reachable(start, other, within, seeing=True)
        return footing.at if footing else None

    def joined(self, point: Point, others: Iterable[Point]) -> bool:
        """Whether a walk would lead to any of the others, if every door were open."""
        unlocked = Ground(self.terrain)
        unlocked.shut = 0
        return any(unlocked.reachable(point, other, 0) for other in others)

    def footing(self, point: Point, within: float = SNAP_METRES) -> Footing | None:
        """The nearest place to stand, if there is one within a distance."""
        polygon = self.mesh.locate(*point, self.shut)
        if polygon != WALL:
            return Footing(point, polygon)
        found = self.mesh.nearby(point, within, self.shut)
        return Footing(*found[0][1:]) if found else None


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
