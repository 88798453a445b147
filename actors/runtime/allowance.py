"""A bound on how often something may happen in one tick."""

from dataclasses import dataclass

# For the nested areas and the fields of one launch, and for all of a zone's chain reactions.
MAX_SPREADING_HITS = 5000


@dataclass(slots=True, eq=False)
class Allowance:
    _tick: int = -1
    _spent: int = 0

    def take(self, hits: int, tick: int) -> int:
        """How many of these there is still room for."""
        if tick != self._tick:
            self._tick, self._spent = tick, 0
        allowed = min(hits, MAX_SPREADING_HITS - self._spent)
        self._spent += allowed
        return allowed
