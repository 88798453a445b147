"""Circles, cones and lines. Every edge is inside."""

import math
from dataclasses import dataclass
from typing import Literal

from combat.space.geometry import SLACK_METRES, Point, within


@dataclass(frozen=True, slots=True)
class Area:
    shape: Literal["circle", "cone", "line"]
    # The radius of a circle, or the length of a cone or a line.
    size: float
    angle_degrees: float
    width: float
    affects: Literal["enemy", "ally"]
    max_targets: int | None
    falloff_percent: float
    ignores_walls: bool = False

    @property
    def reach(self) -> float:
        return math.hypot(self.size, self.width / 2) if self.shape == "line" else self.size

    def covers(self, origin: Point, heading: float, point: Point) -> bool:
        dx, dy = point[0] - origin[0], point[1] - origin[1]
        ahead = dx * math.cos(heading) + dy * math.sin(heading)
        aside = abs(dy * math.cos(heading) - dx * math.sin(heading))
        if self.shape == "line":
            in_length = -SLACK_METRES <= ahead <= self.size + SLACK_METRES
            return in_length and aside <= self.width / 2 + SLACK_METRES
        if self.shape == "cone" and not within(dx, dy, 0):
            off_centre = math.degrees(math.atan2(aside, ahead))
            if off_centre > self.angle_degrees / 2 + SLACK_METRES:
                return False
        return within(dx, dy, self.size)

    def falloff(self, hit_index: int) -> float:
        return (1 - self.falloff_percent / 100) ** hit_index
