"""A spatial grid, so that finding the units near a point does not depend on the zone's size."""

from actors.presence import Presence
from combat.geometry import SLACK_METRES

CELL_METRES = 32
# More than the number of rows that the range of coordinates can hold.
_ROWS = 1 << 20


def cell_of(x: float, y: float) -> int:
    return int(x // CELL_METRES) * _ROWS + int(y // CELL_METRES)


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

    def near(self, x: float, y: float, radius: float) -> list[Presence]:
        radius += SLACK_METRES
        left, right = int((x - radius) // CELL_METRES), int((x + radius) // CELL_METRES) + 1
        low, high = int((y - radius) // CELL_METRES), int((y + radius) // CELL_METRES) + 1
        cells = self._cells
        if (right - left) * (high - low) > len(cells):
            nearby = list(cells.values())
        else:
            nearby = [
                cell
                for column in range(left * _ROWS, right * _ROWS, _ROWS)
                for key in range(column + low, column + high)
                if (cell := cells.get(key))
            ]
        limit = radius * radius
        return [
            unit
            for cell in nearby
            for unit in cell.values()
            if (dx := unit.x - x) * dx + (dy := unit.y - y) * dy <= limit
        ]
