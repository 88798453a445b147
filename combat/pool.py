"""Health or a resource (N8). Regeneration is computed when read, so resting needs no timer."""

from combat.rounding import whole
from combat.ticks import TICKS_PER_SECOND

# The resource that every unit has. Its size and regeneration are stats.
MANA = "mana"


class Pool:
    # The share is kept unrounded, so that changing the maximum and changing it back is free.
    __slots__ = ("_floor", "_share", "_since_tick", "maximum", "regen", "steady")

    def __init__(self, maximum: int, regen: float, *, floor: int) -> None:
        """`floor` is the least that a pool which is not empty shows: 1 for health."""
        self.maximum = maximum
        self.regen = regen
        self._floor = floor
        self._share = 1.0
        self._since_tick = 0
        # The value, while time does not change it.
        self.steady: int | None = maximum

    def current(self, tick: int) -> int:
        if self.steady is not None:
            return self.steady
        share = self._share_at(tick)
        return (whole(share * self.maximum) or self._floor) if share else 0

    @property
    def last_known(self) -> int:
        """As of its latest change, without the regeneration since."""
        return self.current(self._since_tick)

    def change(self, amount: int, tick: int) -> int:
        """Add or take away, within bounds, and return the new value."""
        value = self.current(tick) + amount
        if not self.maximum:
            return 0
        if value <= 0:
            value, share = 0, 0.0
        elif value >= self.maximum:
            value, share = self.maximum, 1.0
        else:
            share = self._share_at(tick) + amount / self.maximum
            if whole(share * self.maximum) != value:
                share = value / self.maximum
        self._share, self._since_tick = share, tick
        self.steady = None if self.regen and self._drifts(share) else value
        return value

    def resize(self, maximum: int, regen: float, tick: int) -> None:
        share = self._share_at(tick)
        self.maximum, self.regen = maximum, regen
        self.fill(share, tick)

    def percent(self, tick: int) -> float:
        return 100 * (self.steady or self.current(tick)) / self.maximum

    def fill(self, share: float, tick: int) -> None:
        self._share, self._since_tick, self.steady = share, tick, None
        if not self.regen or not self._drifts(share):
            self.steady = self.current(tick)

    def _drifts(self, share: float) -> bool:
        """A resource's regeneration may be negative, so that it drains."""
        return share < 1 if self.regen > 0 else share > 0

    def _share_at(self, tick: int) -> float:
        share = self._share
        if not self.regen or not self.maximum or (self._floor and not share):
            return share
        share += self.regen * (tick - self._since_tick) / TICKS_PER_SECOND / self.maximum
        return min(max(share, 0.0), 1.0)
