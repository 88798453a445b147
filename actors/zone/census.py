"""How many units of each type are alive in a zone, for the formulas that ask."""

from collections import Counter
from collections.abc import Callable, Iterable

from actors.zone.presence import Presence


class Census:
    def __init__(self, units: Iterable[Presence]) -> None:
        self.alive: Counter[str] = Counter()
        self.players = 0
        # Each is called when a count has changed, in the middle of that change.
        self.listeners: list[Callable[[], None]] = []
        # The living, each with its type's id and whether it is a player.
        self._counted: dict[int, tuple[str, bool]] = {}
        for unit in units:
            self.update(unit)

    def update(self, unit: Presence) -> None:
        kind = unit.type
        self._count(unit.id, None if unit.state == "dead" else (kind.id, kind.kind == "player"))

    def remove(self, unit: Presence) -> None:
        self._count(unit.id, None)

    def _count(self, unit_id: int, now: tuple[str, bool] | None) -> None:
        if now == self._counted.get(unit_id):
            return
        if before := self._counted.pop(unit_id, None):
            self.alive[before[0]] -= 1
            self.players -= before[1]
        if now:
            self._counted[unit_id] = now
            self.alive[now[0]] += 1
            self.players += now[1]
        for listener in self.listeners:
            listener()
