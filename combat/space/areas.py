"""Circles, cones, lines and chains. Every edge is inside."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from combat.space.geometry import SLACK_METRES, Point, ahead_of, within

if TYPE_CHECKING:
    from combat.formula import Formula

Shape = Literal["circle", "cone", "line", "chain"]
Affects = Literal["enemy", "ally", "party"]


@dataclass(frozen=True, slots=True)
class Area:
    shape: Shape
    # The radius of a circle, the length of a cone or a line, or the longest jump of a chain.
    size: float
    angle_degrees: float = 90
    width: float = 2
    affects: Affects = "enemy"
    max_targets: int | None = None
    falloff_percent: float = 0
    ignores_walls: bool = False
    inner: float = 0
    turn_degrees: float = 0
    where: Formula | None = None
    best: Formula | None = None

    @property
    def reach(self) -> float:
        return math.hypot(self.size, self.width / 2) if self.shape == "line" else self.size

    def covers(self, origin: Point, heading: float, point: Point) -> bool:
        dx, dy = point[0] - origin[0], point[1] - origin[1]
        if self.inner and math.hypot(dx, dy) < self.inner - SLACK_METRES:
            return False
        if self.shape in ("circle", "chain"):
            return within(dx, dy, self.size)
        ahead, aside = _ahead_and_aside(dx, dy, heading + math.radians(self.turn_degrees))
        if self.shape == "line":
            in_length = -SLACK_METRES <= ahead <= self.size + SLACK_METRES
            return in_length and aside <= self.width / 2 + SLACK_METRES
        off_centre = 0 if within(dx, dy, 0) else math.degrees(math.atan2(aside, ahead))
        return off_centre <= self.angle_degrees / 2 + SLACK_METRES and within(dx, dy, self.size)

    def first_contact(
        self, start: Point, heading: float, metres: float, point: Point
    ) -> float | None:
        """How far it has gone when it first covers a point, as it is swept from `start`.

        That is at once, or when one of its edges meets the point, so only those places are tried.
        """
        ahead, aside = _ahead_and_aside(point[0] - start[0], point[1] - start[1], heading)
        if aside > self.reach + SLACK_METRES:
            return None
        rim = math.sqrt(max(0, self.size**2 - aside**2))
        if self.shape == "circle" and not self.inner:
            met = -rim - SLACK_METRES <= ahead <= metres + rim + SLACK_METRES
            return min(max(0, ahead - rim), metres) if met else None
        leads = rim, 0, self.size, self.width / 2, -math.sqrt(max(0, self.inner**2 - aside**2))
        for gone in sorted({0, metres, *(ahead - lead for lead in leads)}):
            if 0 <= gone <= metres and self.covers(ahead_of(start, heading, gone), heading, point):
                return gone
        return None

    def falloff(self, hit_index: int) -> float:
        return (1 - self.falloff_percent / 100) ** hit_index


def _ahead_and_aside(dx: float, dy: float, heading: float) -> tuple[float, float]:
    cos, sin = math.cos(heading), math.sin(heading)
    return dx * cos + dy * sin, abs(dy * cos - dx * sin)
