"""Line of sight: whether a line touches the outline of anything that blocks it."""

from collections.abc import Iterable, Iterator
from math import floor, inf

from combat.space.geometry import Point

# The ends of a piece of outline, and the bit of its door, or 0 for a wall.
Segment = tuple[float, float, float, float, int]

_CELL_METRES = 4.0
_MOST_CELLS_ACROSS = 512
_ROWS = 1 << 22
_EPSILON = 1e-7


class Sightlines:
    """Outlines, filed by the cells of a grid that they pass through."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        segments = list(segments)
        xs = [x for each in segments for x in (each[0], each[2])] or [0.0]
        ys = [y for each in segments for y in (each[1], each[3])] or [0.0]
        span = max(max(xs) - min(xs), max(ys) - min(ys))
        self._size = size = max(_CELL_METRES, span / _MOST_CELLS_ACROSS)
        self._columns = floor(min(xs) / size) - 1, floor(max(xs) / size) + 1
        self._rows = floor(min(ys) / size) - 1, floor(max(ys) / size) + 1
        self._cells: dict[int, list[Segment]] = {}
        for segment in segments:
            for key in self._keys(*min(segment[:2], segment[2:4]), *max(segment[:2], segment[2:4])):
                self._cells.setdefault(key, []).append(segment)

    def clear(self, x0: float, y0: float, x1: float, y1: float, shut: int) -> bool:
        # Always from the same end, so that float error cannot let only one of two see the other.
        if x1 < x0 or (x1 == x0 and y1 < y0):
            x0, y0, x1, y1 = x1, y1, x0, y0
        cells = self._cells
        for key in self._keys(x0, y0, x1, y1):
            if key in cells and _first_touch(cells[key], x0, y0, x1, y1, shut)[0] <= 1.0:
                return False
        return True

    def first_block(self, start: Point, end: Point, shut: int) -> tuple[float, int]:
        """For a line that is blocked: at what share of the way, and by which door's bit or 0."""
        keys = self._keys(*min(start, end), *max(start, end))
        segments = [each for key in keys for each in self._cells.get(key, ())]
        share, door = _first_touch(segments, *start, *end, shut)
        return min(share, 1.0), door

    def _keys(self, x0: float, y0: float, x1: float, y1: float) -> Iterator[int]:
        """The cells that a line from left to right touches."""
        size, (first, last), (bottom, top) = self._size, self._columns, self._rows
        left, right = floor((x0 - _EPSILON) / size), floor((x1 + _EPSILON) / size)
        upright = x1 - x0 <= _EPSILON
        slope = 0.0 if upright else (y1 - y0) / (x1 - x0)
        for column in range(left if left > first else first, (right if right < last else last) + 1):
            enter, leave = column * size - _EPSILON, (column + 1) * size + _EPSILON
            low = y0 if upright or enter <= x0 else y0 + (enter - x0) * slope
            high = y1 if upright or leave >= x1 else y0 + (leave - x0) * slope
            if high < low:
                low, high = high, low
            start, end = floor((low - _EPSILON) / size), floor((high + _EPSILON) / size)
            base = column * _ROWS
            yield from range(
                base + (start if start > bottom else bottom), base + (end if end < top else top) + 1
            )


def _first_touch(
    segments: list[Segment], x: float, y: float, end_x: float, end_y: float, shut: int
) -> tuple[float, int]:
    """Touching counts, so two tiles that meet at a corner leave no crack."""
    dx, dy = end_x - x, end_y - y
    first, first_door = inf, 0
    for x0, y0, x1, y1, door in segments:
        side0, side1 = dx * (y0 - y) - dy * (x0 - x), dx * (y1 - y) - dy * (x1 - x)
        # A segment that lies along the line is met at its end, by the next one of its outline.
        if side0 * side1 <= 0.0 and side0 != side1 and (not door or door & shut):
            share = ((x0 - x) * (y1 - y0) - (y0 - y) * (x1 - x0)) / (side1 - side0)
            if 0.0 <= share <= 1.0 and share < first:
                first, first_door = share, door
    return first, first_door
