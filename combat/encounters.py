"""Definitions for encounters and travel: E1 to E6."""

from __future__ import annotations

from dataclasses import dataclass
from math import hypot
from typing import TYPE_CHECKING, Literal

from combat.formula import Formula
from combat.space.geometry import Point

if TYPE_CHECKING:
    from combat.trees.base import Node

Outcome = Literal["won", "wiped"]
RevivePlace = Literal["in_place", "entry", "never"]


@dataclass(frozen=True, slots=True)
class EncounterPlan:
    id: str
    # The names of spawns in its zone.
    members: tuple[str, ...]
    share_health: bool
    # For one without members: what starts it, and how soon it starts again if that still holds.
    when: Formula | None
    again_ticks: int
    ai: Node | None
    won: Node | None
    wiped: Node | None


@dataclass(frozen=True, slots=True)
class ResetPolicy:
    """The parts of H3 that a monster carries out."""

    heal: bool = True
    go_home: bool = True


@dataclass(frozen=True, slots=True)
class ReviveRules:
    where: RevivePlace = "in_place"
    # None for the zone's first.
    entry: str | None = None
    after_ticks: int = 0
    percent: float = 100
    during_fight: bool = True


@dataclass(frozen=True, slots=True)
class Portal:
    id: str
    # Where it leads. With no entry, to the zone's first.
    zone: str
    entry: str | None
    condition: Formula | None
    # A circle has an outline too, for those who draw it.
    outline: tuple[Point, ...]
    circle: tuple[float, float, float] | None
    # Left, bottom, right and top.
    bounds: tuple[float, float, float, float]

    def contains(self, x: float, y: float) -> bool:
        left, bottom, right, top = self.bounds
        if not (left <= x <= right and bottom <= y <= top):
            return False
        if self.circle is not None:
            return hypot(x - self.circle[0], y - self.circle[1]) <= self.circle[2]
        inside, (last_x, last_y) = False, self.outline[-1]
        for next_x, next_y in self.outline:
            if (last_y > y) != (next_y > y):
                inside ^= x < last_x + (y - last_y) * (next_x - last_x) / (next_y - last_y)
            last_x, last_y = next_x, next_y
        return inside
