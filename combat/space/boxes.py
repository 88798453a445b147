"""Finds which of many boxes, of very different sizes, lie at or near a point."""

from collections.abc import Iterable, Iterator
from math import floor

# Left, bottom, right and top.
Box = tuple[float, float, float, float]

_FINEST_CELL_METRES = 4.0
_CELLS_ACROSS_BOX = 8
_ROWS = 1 << 22


class BoxIndex:
    """Grids of several sizes, so that even a box of open country is filed in few cells."""

    def __init__(self, boxes: Iterable[tuple[int, Box]]) -> None:
        """Each box comes with the number by which it is known."""
        levels: dict[float, dict[int, list[tuple[float, float, float, float, int]]]] = {}
        for number, box in boxes:
            size, span = _FINEST_CELL_METRES, max(box[2] - box[0], box[3] - box[1])
            while span > size * _CELLS_ACROSS_BOX + 1:
                size *= _CELLS_ACROSS_BOX
            cells, entry = levels.setdefault(size, {}), (*box, number)
            for key in _keys(box, size):
                cells.setdefault(key, []).append(entry)
        self._levels = sorted(levels.items())

    def at(self, x: float, y: float) -> Iterator[int]:
        for size, cells in self._levels:
            key = floor(x / size) * _ROWS + floor(y / size)
            for left, low, right, high, number in cells.get(key, ()):
                if left <= x <= right and low <= y <= high:
                    yield number

    def near(self, x: float, y: float, radius: float) -> set[int]:
        """Those that touch the square around a circle."""
        square = west, south, east, north = x - radius, y - radius, x + radius, y + radius
        found = set()
        for size, cells in self._levels:
            few = (2 * radius / size) ** 2 <= len(cells)
            for key in _keys(square, size) if few else cells:
                for left, low, right, high, number in cells.get(key, ()):
                    if left <= east and west <= right and low <= north and south <= high:
                        found.add(number)
        return found


def _keys(box: Box, size: float) -> Iterator[int]:
    low, high = floor(box[1] / size), floor(box[3] / size)
    for column in range(floor(box[0] / size), floor(box[2] / size) + 1):
        yield from range(column * _ROWS + low, column * _ROWS + high + 1)
