"""A spatial grid, so that finding the units near a point does not depend on the zone's size."""

from collections.abc import Container, Iterable
from functools import lru_cache
from math import floor

from actors.zone.presence import Presence
from combat.space.geometry import SLACK_METRES

CELL_METRES = 32.0
# More than the number of rows that the range of coordinates can hold.
_ROWS = 1 << 20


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
            for unit_id, unit in cell.items():
                if unit_id not in besides and (factions is None or unit.type.faction in factions):
                    dx, dy = unit.x - x, unit.y - y
                    if dx * dx + dy * dy <= limit:
                        found.append(unit)
        return found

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


@lru_cache(maxsize=64)
def _offsets(columns: int, rows: int) -> tuple[int, ...]:
    return tuple(column * _ROWS + row for column in range(columns) for row in range(rows))
