"""Ground that a field lies on or that a cast is about to hit, and the way out of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aggro.client.motion import Point

_SEARCH_METRES, _STEP_METRES, _DIRECTIONS = 40, 0.5, 24


@dataclass(frozen=True)
class AreaView:
    """A field, or the area of a cast in progress, as it lay when it was asked for."""

    # The field's id in the content, or the skill's.
    name: str
    source: int
    area: Mapping[str, Any]
    # Whom it works on, as seen from its source.
    affects: str
    at: Point
    facing: float
    # Until the field ends or the cast lands.
    seconds: float
    # The unit that it stays aimed at, wherever that goes.
    follows: int | None = None
    # Where a flying field is bound.
    to: Point | None = None

    def covers(self, point: Sequence[float], margin: float = 0) -> bool:
        """Whether the point is in it, or within `margin` metres of it."""
        return _covers(self.area, self.at, self.facing, point, margin)

    def threatens(self, point: Sequence[float], margin: float = 0) -> bool:
        """As `covers`, with the ground that a flying field has yet to cross."""
        if self.to is None or self.to == self.at:
            return self.covers(point, margin)
        (x, y), (dx, dy) = self.at, (self.to[0] - self.at[0], self.to[1] - self.at[1])
        share = ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy)
        share = max(0, min(1, share))
        return _covers(self.area, (x + dx * share, y + dy * share), self.facing, point, margin)


def _covers(
    area: Mapping[str, Any], origin: Point, facing: float, point: Sequence[float], margin: float
) -> bool:
    heading = facing + math.radians(area.get("turn", 0))
    dx, dy = point[0] - origin[0], point[1] - origin[1]
    ahead = dx * math.cos(heading) + dy * math.sin(heading)
    aside = abs(dy * math.cos(heading) - dx * math.sin(heading))
    distance = math.hypot(dx, dy)
    if distance < area.get("inner", 0) - margin:
        return False
    if area["shape"] == "line":
        return -margin <= ahead <= area["size"] + margin and aside <= area["width"] / 2 + margin
    if area["shape"] == "cone" and distance > margin:
        beyond_edge = math.atan2(aside, ahead) - math.radians(area["angle"]) / 2
        if beyond_edge > math.asin(margin / distance):
            return False
    return bool(distance <= area["size"] + margin)


def safe_spots(start: Point, hazards: Sequence[AreaView], margin: float) -> Iterator[Point]:
    """In each direction, the first point that is `margin` clear of them all. Nearest first."""
    angles = [math.tau * index / _DIRECTIONS for index in range(_DIRECTIONS)]
    for step in range(1, int(_SEARCH_METRES / _STEP_METRES) + 1):
        for angle in list(angles):
            metres = step * _STEP_METRES
            spot = start[0] + metres * math.cos(angle), start[1] + metres * math.sin(angle)
            if not any(hazard.threatens(spot, margin) for hazard in hazards):
                angles.remove(angle)
                yield spot
