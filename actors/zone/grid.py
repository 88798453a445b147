"""A spatial grid, so that finding the units near a point does not depend on the zone's size."""

from collections.abc import Container, Iterable
from functools import lru_cache
from math import floor
from operator import attrgetter

from actors.zone.presence import Presence
from combat.space.geometry import SLACK_METRES

CELL_METRES = 32.0
# More than the number of rows that the range of coordinates can hold.
_ROWS = 1 << 20
_BINS_ACROSS = 8
_BIN_METRES, _BIN_ROWS = CELL_METRES / _BINS_ACROSS, _ROWS * _BINS_ACROSS
_ID = attrgetter("id")


def cell_of(x: float, y: float) -> int:
    return floor(x / CELL_METRES) * _ROWS + floor(y / CELL_METRES)


class Grid:
    __slots__ = ("_cells",)

    def __init__(self) -> None:
        self._cells: dict[int, dict[int, Presence]] = {}

    def add(self, presence: Presence) -> None:
        self._cells.setdefault(presence.cell, {})[presence.id] = presence

    def discard(self, presence: Presence) -> bool:
        """Remove the unit, and say whether it was here."""
        cell = self._cells.get(presence.cell)
        if cell is None or cell.pop(presence.id, None) is None:
            return False
        if not cell:
            del self._cells[presence.cell]
        return True

    def near(
        self,
        x: float,
        y: float,
        radius: float,
        besides: Container[int] = (),
        factions: Container[str] | None = None,
    ) -> list[Presence]:
        radius += SLACK_METRES
        limit, found = radius * radius, []
        for cell in self.cells_near(x, y, radius):
            for unit in cell.values():
                if (factions is None or unit.type.faction in factions) and unit.id not in besides:
                    dx, dy = unit.x - x, unit.y - y
                    if dx * dx + dy * dy <= limit:
                        found.append(unit)
        return found

    def in_order(self, units: list[Presence], x: float, y: float, radius: float) -> list[Presence]:
        """As `near` would find them. Those of one cell must be in that cell's order already."""
        if len(self._cells) == 1 or len({unit.cell for unit in units}) < 2:
            return units
        cells = self.cells_near(x, y, radius + SLACK_METRES)
        return [unit for cell in cells for unit in units if unit.id in cell]

    def in_cell(self, cell: int) -> Iterable[Presence]:
        return self._cells[cell].values() if cell in self._cells else ()

    def cells_near(self, x: float, y: float, radius: float) -> Iterable[dict[int, Presence]]:
        cells = self._cells
        left, right = floor((x - radius) / CELL_METRES), floor((x + radius) / CELL_METRES)
        low, high = floor((y - radius) / CELL_METRES), floor((y + radius) / CELL_METRES)
        if (right - left + 1) * (high - low + 1) > len(cells):
            return cells.values()
        corner, nearby = left * _ROWS + low, []
        for offset in _offsets(right - left + 1, high - low + 1):
            if corner + offset in cells:
                nearby.append(cells[corner + offset])
        return nearby


class FineGrid:
    """A grid's units in small bins, for many small searches while nobody moves.

    A cell is sorted into bins when it is first searched. Whoever moves a unit must `clear` them.
    """

    __slots__ = ("_bins", "_sorted")

    def __init__(self) -> None:
        self._bins: dict[int, list[Presence]] = {}
        self._sorted: set[int] = set()

    def clear(self) -> None:
        if self._sorted:
            self._bins, self._sorted = {}, set()

    def near(self, grid: Grid, x: float, y: float, radius: float) -> list[Presence]:
        """In the order of their ids."""
        if radius > _BIN_METRES:
            return sorted(grid.near(x, y, radius), key=_ID)
        radius += SLACK_METRES
        bins, found, limit = self._bins, [], radius * radius
        left, right = floor((x - radius) / _BIN_METRES), floor((x + radius) / _BIN_METRES)
        low, high = floor((y - radius) / _BIN_METRES), floor((y + radius) / _BIN_METRES)
        for column in range(left, right + 1):
            for row in range(low, high + 1):
                members = bins.get(column * _BIN_ROWS + row)
                for unit in self._fill(grid, column, row) if members is None else members:
                    dx, dy = unit.x - x, unit.y - y
                    if dx * dx + dy * dy <= limit:
                        found.append(unit)
        return sorted(found, key=_ID) if len(found) > 1 else found

    def _fill(self, grid: Grid, column: int, row: int) -> list[Presence]:
        """Sort the cell that holds this bin, unless that is done, and return the bin."""
        bins, cell = self._bins, column // _BINS_ACROSS * _ROWS + row // _BINS_ACROSS
        if cell not in self._sorted:
            self._sorted.add(cell)
            for unit in grid.in_cell(cell):
                key = floor(unit.x / _BIN_METRES) * _BIN_ROWS + floor(unit.y / _BIN_METRES)
                if key in bins:
                    bins[key].append(unit)
                else:
                    bins[key] = [unit]
        return bins.setdefault(column * _BIN_ROWS + row, [])


@lru_cache(maxsize=64)
def _offsets(columns: int, rows: int) -> tuple[int, ...]:
    return tuple(column * _ROWS + row for column in range(columns) for row in range(rows))
