"""Finds a way round walls: A* over a mesh's polygons, then a funnel that pulls the way taut."""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from math import hypot

from combat.space.geometry import Point
from combat.space.mesh import WALL, Mesh

_EPSILON = 1e-9


@dataclass(slots=True)
class Search:
    """A search that can be put down and taken up again. It is plain data, and holds no mesh."""

    start: Point
    goal: Point
    last: int
    # A heap of (estimate, polygon, metres so far, x, y, the polygon before).
    frontier: list[tuple[float, int, float, float, float, int]]
    # For each polygon that has been searched, the one before it.
    came_from: dict[int, int]


def begin(start: Point, first: int, goal: Point, last: int) -> Search:
    """`first` and `last` are the polygons that hold the two ends."""
    return Search(start, goal, last, [(0.0, first, 0.0, *start, WALL)], {})


def advance(search: Search, mesh: Mesh, shut: int, limit: int) -> tuple[list[Point] | None, int]:
    """Search up to `limit` more polygons. Gives the ends of the path's legs, which are None if it
    is not done and empty if there is no way, and the count of polygons searched.
    """
    frontier, came_from, last = search.frontier, search.came_from, search.last
    goal_x, goal_y = search.goal
    exits, doors, count = mesh.exits, mesh.doors, 0
    while frontier:
        if count >= limit:
            return None, count
        _, here, metres, x, y, before = heappop(frontier)
        if here in came_from:
            continue
        came_from[here] = before
        count += 1
        if here == last:
            return _corners(search, mesh, shut), count
        for beyond, dead_end, x0, y0, dx, dy, length in exits[here]:
            if beyond in came_from or (dead_end and beyond != last) or doors[beyond] & shut:
                continue
            # Cross the edge where that makes the way on to the goal shortest.
            ax, ay, bx, by = x - x0, y - y0, goal_x - x0, goal_y - y0
            near, far = abs(ay * dx - ax * dy), abs(by * dx - bx * dy) + _EPSILON
            along = ((ax * dx + ay * dy) * far + (bx * dx + by * dy) * near) / (near + far)
            if along > 0.0:
                if along > length:
                    along = length
                x0 += dx * along
                y0 += dy * along
            so_far = metres + hypot(x0 - x, y0 - y)
            estimate = so_far + hypot(goal_x - x0, goal_y - y0)
            heappush(frontier, (estimate, beyond, so_far, x0, y0, here))
    return [], count


def _corners(search: Search, mesh: Mesh, shut: int) -> list[Point]:
    gates = [(*search.goal, *search.goal)]
    here, came_from = search.last, search.came_from
    while (before := came_from[here]) != WALL:
        for x0, y0, x1, y1, beyond in mesh.polygons[before]:
            if beyond == here:
                gates.append((x0, y0, x1, y1))
                break
        here = before
    gates.reverse()
    corners = _funnel(search.start, gates)
    # A turn in open ground is only an accident of which polygons the search took.
    kept, at = [], search.start
    for corner, after in pairwise(corners):
        if corner in mesh.wall_corners or mesh.ray(at, after, shut)[0] < 1.0:
            kept.append(corner)
            at = corner
    return [*kept, search.goal]


def _funnel(start: Point, gates: list[tuple[float, float, float, float]]) -> list[Point]:
    """The shortest way through gates, each given by its right end and then its left."""
    corners: list[Point] = []
    x, y = start
    right_x = right_y = left_x = left_y = 0.0
    index = right_index = left_index = 0
    while index < len(gates):
        x0, y0, x1, y1 = gates[index]
        x0, y0, x1, y1 = x0 - x, y0 - y, x1 - x, y1 - y
        turn = None
        # A gate that the corner lies on constrains nothing.
        if not (right_x or right_y) and max(abs(x0 * y1 - y0 * x1), x0 * x1 + y0 * y1) < _EPSILON:
            index += 1
            continue
        if right_x * y0 - right_y * x0 >= 0.0:
            if left_x * y0 - left_y * x0 > 0.0:
                index, turn = left_index, gates[left_index][2:]
            else:
                right_x, right_y, right_index = x0, y0, index
        if turn is None and left_x * y1 - left_y * x1 <= 0.0:
            if right_x * y1 - right_y * x1 < 0.0:
                index, turn = right_index, gates[right_index][:2]
            else:
                left_x, left_y, left_index = x1, y1, index
        if turn is not None:
            corners.append(turn)
            x, y = turn
            right_x = right_y = left_x = left_y = 0.0
        index += 1
    goal = gates[-1][:2]
    return corners if corners and corners[-1] == goal else [*corners, goal]
