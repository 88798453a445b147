"""Measures a crowd's walkers against their enemies all at once, in arrays."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain
from typing import TYPE_CHECKING

from actors.zone.awareness import Index
from actors.zone.grid import CELL_METRES, Grid
from actors.zone.presence import Presence
from combat.space.geometry import SLACK_METRES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# From this many in sight, arrays are quicker than a loop.
CROWD_SIZE = 32
# So that the distances stay in the processor's cache.
_ROWS_AT_ONCE = 32
_CENTRE_TO_CORNER_METRES = CELL_METRES * 0.71

# The few of a walker's enemies for which sight may have ended, and those for which it may begin.
Changes = tuple[list[Presence], list[Presence]]


def measure_crowds(
    walkers: list[Presence], others: Grid, links: Index, radius: float, *, observing: bool
) -> dict[int, Changes]:
    """By id, for the walkers that have a crowd's `links`, which are at most `radius` long.

    `observing` says whether it is the walkers that see, or the others.
    """
    crowds = defaultdict(list)
    for unit in walkers:
        if unit.id in links and len(links[unit.id]) >= CROWD_SIZE:
            crowds[unit.cell, unit.type.enemies].append(unit)
    found: dict[int, Changes] = {}
    for (_, enemies), crowd in crowds.items():
        x, y = ((each // CELL_METRES + 0.5) * CELL_METRES for each in crowd[0].at)
        if near := others.near(x, y, _CENTRE_TO_CORNER_METRES + radius, factions=enemies):
            found |= _measure(crowd, near, links, observing=observing)
    return found


def _measure(
    walkers: list[Presence], others: list[Presence], links: Index, *, observing: bool
) -> dict[int, Changes]:
    """Here and below, an array has a row for each walker and a column for each of the others."""
    # Here, since most worlds never have a crowd, and numpy takes 12 MiB.
    import numpy as np

    observers, shape = (walkers, (-1, 1)) if observing else (others, (1, -1))
    sight = np.array([unit.type.sight for unit in observers]).reshape(shape)
    fighting = np.array([unit.state == "combat" for unit in observers]).reshape(shape)
    in_range = _in_range(walkers, others, sight + SLACK_METRES)
    linked, strayed = _linked(walkers, others, links)
    # What a resting observer sees depends on its leash too, so all of that is in doubt.
    gone, come = linked & ~(in_range & fighting), in_range & ~linked
    changes: list[Changes] = [([], []) for _ in walkers]
    for side, pairs in enumerate((gone, come)):
        rows, columns = divmod(np.flatnonzero(pairs), len(others))
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            changes[row][side].append(others[column])
    return {unit.id: changes[row] for row, unit in enumerate(walkers) if not strayed[row]}


def _in_range(
    walkers: list[Presence], others: list[Presence], ranges: NDArray[np.float64]
) -> NDArray[np.bool_]:
    import numpy as np

    x, other_x = (np.array([unit.x for unit in each], float) for each in (walkers, others))
    y, other_y = (np.array([unit.y for unit in each], float) for each in (walkers, others))
    inside = np.empty((len(walkers), len(others)), bool)
    limits = np.broadcast_to(ranges**2, inside.shape)
    for start in range(0, len(walkers), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        dx, dy = x[rows, None] - other_x, y[rows, None] - other_y
        dx *= dx
        dy *= dy
        dx += dy
        inside[rows] = dx <= limits[rows]
    return inside


def _linked(
    walkers: list[Presence], others: list[Presence], links: Index
) -> tuple[NDArray[np.bool_], list[bool]]:
    """And for each walker, whether it is linked to a unit that is now too far to be a column."""
    import numpy as np

    ids, known = np.array([unit.id for unit in others]), [links[unit.id] for unit in walkers]
    # Any other id gets column 0.
    column_of = np.zeros(ids.max() + 2, int)
    column_of[ids] = np.arange(len(ids)) + 1
    rows = np.arange(len(walkers)).repeat([len(each) for each in known])
    columns = column_of.take(np.fromiter(chain(*known), int, len(rows)), mode="clip")
    linked = np.zeros((len(walkers), len(others) + 1), bool)
    linked[rows, columns] = True
    return linked[:, 1:], linked[:, 0].tolist()
