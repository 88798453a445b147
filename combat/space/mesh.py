"""A navigation mesh: convex polygons that cover every place where a unit's centre may be.

A mesh never changes, so all instances of a zone share one. Each door is a bit, and a query
takes `shut`, the bits of the doors that are shut.
"""

from collections.abc import Iterator, Sequence
from math import hypot, inf

from combat.space.boxes import Box, BoxIndex
from combat.space.geometry import Point

# The ends of a polygon's edge, anticlockwise, and the polygon beyond it or else WALL.
Edge = tuple[float, float, float, float, int]
WALL = -1
# An edge as a search wants it: the polygon beyond, whether that is a dead end, and the edge's
# start, direction and length.
Exit = tuple[int, bool, float, float, float, float, float]

# Float error is far below this, and the mesh's millimetre grid far above.
_EPSILON = 1e-7
_NUDGE = 1e-4
_GRAZE = 2 * _NUDGE
_REMEMBERED_LABELLINGS = 256


class Mesh:
    def __init__(self, polygons: Sequence[tuple[Edge, ...]], doors: Sequence[int]) -> None:
        """`doors` has, for each polygon, the bits of the doors that bar it when shut."""
        self.polygons = polygons
        self.doors = doors
        self.exits = _exits(polygons)
        self.wall_corners = {edge[:2] for edges in polygons for edge in edges if edge[4] == WALL}
        # For each polygon, the edges at which the open ground may end: at a wall, or at a door.
        self._rims = [
            tuple(edge for edge in edges if edge[4] == WALL or doors[edge[4]] & ~own)
            for edges, own in zip(polygons, doors, strict=True)
        ]
        self._boxes = BoxIndex(enumerate(map(_box, polygons)))
        self._rim_boxes = BoxIndex((n, _box(rim)) for n, rim in enumerate(self._rims) if rim)
        self._regions, self._region_doors, self._region_links = self._find_regions()
        self._labellings: dict[int, list[int]] = {}

    def locate(self, x: float, y: float, shut: int) -> int:
        """The polygon that holds a point, or WALL."""
        for index in self._boxes.at(x, y):
            for x0, y0, x1, y1, _ in self.polygons[index]:
                if (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) < -_EPSILON:
                    break
            else:
                if not self.doors[index] & shut:
                    return index
        return WALL

    def island(self, polygon: int, shut: int) -> int:
        """A label that two polygons share if a walk joins them."""
        return self._labels(shut)[self._regions[polygon]]

    def nearby(
        self, point: Point, radius: float, shut: int, island: int | None = None
    ) -> list[tuple[float, Point, int]]:
        """For each open polygon whose rim is within a radius, nearest first: the distance to that
        rim, the nearest point of it, and the polygon.
        """
        x, y = point
        labels, regions, found = self._labels(shut), self._regions, []
        for index in self._rim_boxes.near(x, y, radius):
            label = labels[regions[index]]
            if label != WALL and island in (None, label):
                distance, nearest = _nearest_on(self._rims[index], x, y)
                if distance <= radius + _EPSILON:
                    found.append((distance, nearest, index))
        found.sort()
        return found

    def along_walls(self, point: Point, radius: float, shut: int) -> Iterator[Point]:
        """The ends of each edge of the open ground that passes within a radius."""
        for _, _, index in self.nearby(point, radius, shut):
            for edge in self._rims[index]:
                barred = edge[4] == WALL or self.doors[edge[4]] & shut
                if barred and _nearest_on((edge,), *point)[0] <= radius:
                    yield from (edge[:2], edge[2:4])

    def ray(self, start: Point, end: Point, shut: int) -> tuple[float, int]:
        """Go straight. Gives the share of the way that is clear, and the polygons crossed."""
        (x, y), (end_x, end_y) = start, end
        length = hypot(end_x - x, end_y - y)
        if length <= _EPSILON:
            return 1.0, 0
        dx, dy = (end_x - x) / length, (end_y - y) / length
        # Several polygons meet at a corner, and only the one ahead will do.
        nudge = min(_NUDGE, length)
        here = self.locate(x + dx * nudge, y + dy * nudge, shut)
        if here == WALL:
            here = self.locate(x, y, shut)
            if here == WALL:
                return 0.0, 0
        polygons, doors, offset = self.polygons, self.doors, dx * y - dy * x
        right, left = offset + _EPSILON, offset - _EPSILON
        for crossed in range(1, len(polygons) + 1):
            stop = None
            for edge in polygons[here]:
                x0, y0, x1, y1, beyond = edge
                # The way out runs from the ray's right to its left, with the end beyond it.
                if (
                    dx * y0 - dy * x0 <= right
                    and dx * y1 - dy * x1 >= left
                    and (x1 - x0) * (end_y - y0) - (y1 - y0) * (end_x - x0) < -_EPSILON
                ):
                    if beyond != WALL and not doors[beyond] & shut:
                        here = beyond
                        break
                    stop = edge
            else:
                if stop is None:
                    return 1.0, crossed
                x0, y0, x1, y1, _ = stop
                inside = max(0.0, (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0))
                outside = (y1 - y0) * (end_x - x0) - (x1 - x0) * (end_y - y0)
                share = inside / (inside + outside)
                # A ray that only grazes a corner goes on in the polygon beyond it.
                run = min(share * length + _NUDGE, length)
                past_x, past_y = x + dx * run, y + dy * run
                if min(hypot(past_x - x0, past_y - y0), hypot(past_x - x1, past_y - y1)) > _GRAZE:
                    return share, crossed
                beyond = self.locate(past_x, past_y, shut)
                if beyond in (WALL, here) or self.island(beyond, shut) != self.island(here, shut):
                    return share, crossed
                here = beyond
        return 0.0, len(polygons)

    def _find_regions(self) -> tuple[list[int], list[int], list[set[int]]]:
        """A region is joined polygons under the same doors. There are few, so they are quick to
        label again when a door moves.
        """
        regions, doors = [WALL] * len(self.polygons), self.doors
        region_doors: list[int] = []
        borders = []
        for first in range(len(regions)):
            if regions[first] != WALL:
                continue
            regions[first], stack = len(region_doors), [first]
            region_doors.append(doors[first])
            while stack:
                for *_, beyond in self.polygons[stack.pop()]:
                    if beyond != WALL and doors[beyond] != doors[first]:
                        borders.append((first, beyond))
                    elif beyond != WALL and regions[beyond] == WALL:
                        regions[beyond] = regions[first]
                        stack.append(beyond)
        links: list[set[int]] = [set() for _ in region_doors]
        for one, other in borders:
            links[regions[one]].add(regions[other])
        return regions, region_doors, links

    def _labels(self, shut: int) -> list[int]:
        labels = self._labellings.get(shut)
        if labels is None:
            if len(self._labellings) >= _REMEMBERED_LABELLINGS:
                self._labellings.clear()
            labels = [WALL] * len(self._region_doors)
            for first in range(len(labels)):
                stack = [first]
                while stack:
                    region = stack.pop()
                    if labels[region] == WALL and not self._region_doors[region] & shut:
                        labels[region] = first
                        stack += self._region_links[region]
            self._labellings[shut] = labels
        return labels


def _exits(polygons: Sequence[tuple[Edge, ...]]) -> list[list[Exit]]:
    shared = [[edge for edge in edges if edge[4] != WALL] for edges in polygons]
    exits: list[list[Exit]] = [[] for _ in polygons]
    for ways, edges in zip(exits, shared, strict=True):
        for x0, y0, x1, y1, beyond in edges:
            length = hypot(x1 - x0, y1 - y0)
            dx, dy = (x1 - x0) / length, (y1 - y0) / length
            ways.append((beyond, len(shared[beyond]) == 1, x0, y0, dx, dy, length))
    return exits


def _box(edges: tuple[Edge, ...]) -> Box:
    xs, ys = ([value for edge in edges for value in edge[axis:4:2]] for axis in (0, 1))
    return min(xs) - _EPSILON, min(ys) - _EPSILON, max(xs) + _EPSILON, max(ys) + _EPSILON


def _nearest_on(edges: tuple[Edge, ...], x: float, y: float) -> tuple[float, Point]:
    best, nearest = inf, (x, y)
    for x0, y0, x1, y1, _ in edges:
        dx, dy = x1 - x0, y1 - y0
        share = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)
        if share >= 1.0:
            x0, y0 = x1, y1
        elif share > 0.0:
            x0, y0 = x0 + dx * share, y0 + dy * share
        distance = hypot(x0 - x, y0 - y)
        if distance < best:
            best, nearest = distance, (x0, y0)
    return best, nearest
