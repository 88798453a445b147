"""Units in arrays, so that a walker among hundreds is measured against them all at once."""

from collections.abc import Mapping

from actors.zone.presence import Presence
from combat.space.geometry import SLACK_METRES


class Crowd:
    """It holds only until one of them moves or changes."""

    def __init__(self, units: list[Presence]) -> None:
        # Here, since most worlds never have a crowd, and numpy takes 12 MiB.
        import numpy as np

        self.resting = [unit for unit in units if unit.state != "combat"]
        self._units = units
        self._order = {unit.id: index for index, unit in enumerate(units)}
        self._ids = np.array([unit.id for unit in units], object)
        self._x = np.array([unit.x for unit in units], float)
        self._y = np.array([unit.y for unit in units], float)
        self._sights = (np.array([unit.type.sight for unit in units], float) + SLACK_METRES) ** 2

    def changes(
        self, centre: Presence, radius: float | None, known: Mapping[int, Presence]
    ) -> tuple[list[Presence], list[Presence]]:
        """The known ones that are out of range, and the others that are in it, in their order.

        With no `radius`, the range is each one's own sight.
        """
        limit = self._sights if radius is None else (radius + SLACK_METRES) ** 2
        dx, dy = self._x - centre.x, self._y - centre.y
        changed = set(self._ids[dx * dx + dy * dy <= limit].tolist())
        changed.symmetric_difference_update(known)
        changed.discard(centre.id)
        come = sorted([self._order[each] for each in changed if each not in known])
        return [known[each] for each in changed if each in known], [self._units[n] for n in come]
