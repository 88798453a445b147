"""A quick proof that a short line is clear, for open country with pillars and trees in it.

It only saves work. Where it cannot tell, the exact tests of the mesh and the sightlines decide.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import ceil, dist, floor, hypot

from combat.space.geometry import Point

_CELL_METRES = 8.0
_MOST_CELLS_ACROSS = 512
_LARGEST_CIRCLE_METRES = 3.0
_MOST_CIRCLES = 12
# More than the mesh's snapping to millimetres.
_DOUBT_METRES = 0.003

_Circle = tuple[float, float, float]


class Clearance:
    """Each cell knows what lies in it and in the eight around it: either a few small obstacles,
    each as the circle around it, or None for anything more.
    """

    def __init__(self, outlines: Iterable[Sequence[Point]]) -> None:
        outlines = list(outlines)
        span = max((abs(each) for ring in outlines for point in ring for each in point), default=0)
        self._size = size = max(_CELL_METRES, span / _MOST_CELLS_ACROSS)
        circles: dict[tuple[int, int], list[_Circle]] = {}
        walled: set[tuple[int, int]] = set()
        for outline in outlines:
            x, y, radius = circle = _circle_around(outline)
            if radius > _LARGEST_CIRCLE_METRES:
                walled.update(_cells_along(outline, size))
                continue
            for cell in _cells_near((x, y), radius + size, size):
                circles.setdefault(cell, []).append(circle)
        self._cells: dict[tuple[int, int], Sequence[_Circle] | None] = {
            cell: each if len(each) <= _MOST_CIRCLES else None for cell, each in circles.items()
        }
        for (column, row), across, up in product(walled, (-1, 0, 1), (-1, 0, 1)):
            self._cells[column + across, row + up] = None

    def room(self, x: float, y: float, end_x: float, end_y: float) -> float:
        """No outline is nearer to the line than this. At or below 0, it says nothing."""
        size, dx, dy = self._size, end_x - x, end_y - y
        circles = self._cells.get((floor((x + dx * 0.5) / size), floor((y + dy * 0.5) / size)), ())
        if circles is None:
            return 0.0
        length = hypot(dx, dy)
        room = size - length * 0.5 - _DOUBT_METRES
        if length:
            dx, dy = dx / length, dy / length
        for centre_x, centre_y, radius in circles:
            off_x, off_y = centre_x - x, centre_y - y
            along = off_x * dx + off_y * dy
            if along <= 0.0:
                gap = hypot(off_x, off_y) - radius
            elif along >= length:
                gap = hypot(centre_x - end_x, centre_y - end_y) - radius
            else:
                gap = abs(off_x * dy - off_y * dx) - radius
            if gap < room:
                room = gap
        return room


def _circle_around(outline: Sequence[Point]) -> _Circle:
    xs, ys = zip(*outline, strict=True)
    centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return *centre, max(dist(centre, point) for point in outline) + _DOUBT_METRES


def _cells_near(point: Point, metres: float, size: float) -> Iterable[tuple[int, int]]:
    columns, rows = (
        range(floor((each - metres) / size), floor((each + metres) / size) + 1) for each in point
    )
    return product(columns, rows)


def _cells_along(outline: Sequence[Point], size: float) -> set[tuple[int, int]]:
    """All that it passes through, and some beside them."""
    cells: set[tuple[int, int]] = set()
    for (x0, y0), (x1, y1) in pairwise((*outline, outline[0])):
        steps = ceil(hypot(x1 - x0, y1 - y0) / size * 2) or 1
        column, row = floor(x0 / size), floor(y0 / size)
        for step in range(1, steps + 1):
            x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
            last_column, last_row, column, row = column, row, floor(x / size), floor(y / size)
            cells.update(((column, row), (last_column, row), (column, last_row)))
    return cells
