"""What changes steadily between events, and so is worked out when it is read."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

Point = tuple[float, float]


class Walk:
    """Straight legs at one speed, from the game time `start`. With one point, it stands still."""

    def __init__(self, points: Sequence[Sequence[float]], speed: float, start: float) -> None:
        self._points: list[Point] = [(x, y) for x, y in points]
        self._times = [start]
        for leg in pairwise(self._points):
            self._times.append(self._times[-1] + (math.dist(*leg) / speed if speed else 0))
        self.end = self._times[-1]

    @classmethod
    def of(cls, at: Sequence[float], walk: Mapping[str, Any] | None, start: float) -> "Walk":
        """From the `to`, `via` and `speed` of an event, if it has them."""
        if not walk or not walk.get("to"):
            return cls([at], 0, start)
        return cls([at, walk["to"], *walk.get("via", ())], walk["speed"], start)

    def at(self, time: float) -> Point:
        for leg in range(len(self._points) - 1):
            start, end = self._times[leg : leg + 2]
            if time < end and start < end:
                (x, y), (to_x, to_y) = self._points[leg : leg + 2]
                share = max(0, time - start) / (end - start)
                return x + (to_x - x) * share, y + (to_y - y) * share
        return self._points[-1]

    def ahead(self, time: float) -> list[Point]:
        """The ends of the legs that are not over yet."""
        ends = zip(self._points[1:], self._times[1:], strict=True)
        return [point for point, end in ends if time < end]


class Gauge:
    """Health, mana or another resource, whose regeneration the server does not announce."""

    def __init__(self, value: float, maximum: float, regen: float, time: float) -> None:
        self.maximum = maximum
        self._value, self._regen, self._time = value, regen, time

    def read(self, time: float) -> int:
        return int(self._exact(time) + 0.5)

    def set(self, value: float, time: float) -> None:
        self._value, self._time = value, time

    def reshape(self, maximum: float, regen: float, time: float) -> None:
        self.set(self._exact(time), time)
        self.maximum, self._regen = maximum, regen

    def follow(self, name: str, stat_event: Mapping[str, Any], time: float) -> None:
        stat, new = stat_event["stat"], stat_event["new"]
        if stat == name:
            self.set(new, time)
        elif stat == f"max_{name}":
            self.reshape(new, self._regen, time)
        elif stat == f"{name}_regen":
            self.reshape(self.maximum, new, time)

    def _exact(self, time: float) -> float:
        return max(0, min(self.maximum, self._value + self._regen * max(0, time - self._time)))
