"""A walk of several legs, and the bound on how much searching for them a tick may do."""

from dataclasses import dataclass, field
from math import dist

from combat.space import paths
from combat.space.geometry import SLACK_METRES, Point
from combat.space.ground import Ground

# Counts of polygons, not time, so that a slow machine plays the same fight.
POLYGONS_AT_ONCE = 1024
NEW_POLYGONS_PER_TICK = 1536
WAITING_POLYGONS_PER_TICK = 2048
# What a search costs before it has crossed any polygon.
_OVERHEAD_POLYGONS = 2


@dataclass(slots=True)
class SearchBudget:
    """New searches have a share of their own, so that a short chase need not wait behind a crowd's
    long journeys.
    """

    tick: int = -1
    new: int = 0
    waiting: int = 0

    def renew(self, tick: int) -> None:
        if tick != self.tick:
            self.tick, self.new, self.waiting = (
                tick,
                NEW_POLYGONS_PER_TICK,
                WAITING_POLYGONS_PER_TICK,
            )


@dataclass(slots=True)
class Route:
    goal: Point
    # If the goal cannot be reached, the route may end this far from it.
    within: float = 0.0
    # Whether it must then end in sight of the goal.
    seeing: bool = False
    # Whether it never searches, but slides along the walls that it meets.
    slides: bool = False
    # The ends of the legs not yet begun, or None until they are found.
    corners: list[Point] | None = None
    search: paths.Search | None = field(default=None, repr=False)
    # That of the ground on which the corners were found, or the search was begun.
    version: int = 0

    @property
    def waiting(self) -> bool:
        """Whether its search has still to be finished."""
        return self.corners is None and not self.slides

    def next_leg(
        self, start: Point, ground: Ground, budget: SearchBudget, tick: int, new: bool
    ) -> Point | None:
        """The end of the leg to walk now. There is none while it is waiting, or once it is over."""
        if self.slides:
            return ground.slide(start, self.goal)
        if self.corners is None:
            budget.renew(tick)
            self._plan(start, ground, budget, new=new)
        while self.corners:
            if dist(corner := self.corners.pop(0), start) > SLACK_METRES:
                return corner
        return None

    def _plan(self, start: Point, ground: Ground, budget: SearchBudget, *, new: bool) -> None:
        """Look for the corners as far as the budget allows. With no way, there are none."""
        limit = min(budget.new, POLYGONS_AT_ONCE) if new else budget.waiting
        if limit <= 0:
            return
        spent = _OVERHEAD_POLYGONS
        if self.search is None or self.version != ground.version:
            spent += self._begin(start, ground)
        if self.search is not None:
            self.corners, searched = paths.advance(self.search, ground.mesh, ground.shut, limit)
            spent += searched
        if self.corners is not None:
            self.search = None
        if new:
            budget.new -= spent
        else:
            budget.waiting -= spent

    def _begin(self, start: Point, ground: Ground) -> int:
        """Most routes need no search: there is no way at all, or the straight one is clear."""
        self.search, self.version = None, ground.version
        if ground.open:
            self.corners = [self.goal]
            return 0
        first = ground.footing(start)
        last = first and ground.reachable(first.at, self.goal, self.within, seeing=self.seeing)
        if first is None or last is None:
            self.corners = []
            return 0
        share, crossed = ground.mesh.ray(first.at, last.at, ground.shut)
        if share == 1.0:
            self.corners = [last.at]
        else:
            self.search = paths.begin(*first, *last)
        return crossed
