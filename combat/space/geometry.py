"""Points and straight walks on flat, open ground."""

import math
from dataclasses import dataclass

from combat.ticks import TICK_SLACK, TICKS_PER_SECOND

Point = tuple[float, float]

# A chaser that stops exactly at its range must be in range despite float error.
SLACK_METRES = 1e-6


def within(dx: float, dy: float, radius: float) -> bool:
    """Whether an offset is inside a radius. The edge is inside."""
    return math.hypot(dx, dy) <= radius + SLACK_METRES


def short_of(start: Point, goal: Point, gap: float) -> Point:
    """The point on the way from `start` that is `gap` metres from `goal`."""
    distance = math.dist(start, goal)
    if distance <= gap:
        return start
    share = gap / distance
    return goal[0] + (start[0] - goal[0]) * share, goal[1] + (start[1] - goal[1]) * share


def heading_to(start: Point, goal: Point, otherwise: float) -> float:
    """In radians. Two points in one place give `otherwise`."""
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    return otherwise if within(dx, dy, 0) else math.atan2(dy, dx)


def ahead_of(start: Point, heading: float, metres: float) -> Point:
    # Rounded, so that a heading along an axis stays on it.
    dx, dy = round(math.cos(heading), 15), round(math.sin(heading), 15)
    return start[0] + dx * metres, start[1] + dy * metres


def to_edge(start: Point, direction: Point, limit: float) -> Point:
    """Where a ray leaves the square that reaches `limit` from the origin."""
    longest = max(abs(direction[0]), abs(direction[1]))
    dx, dy = direction[0] / longest, direction[1] / longest
    run = min(
        (math.copysign(limit, step) - origin) / step
        for origin, step in zip(start, (dx, dy), strict=True)
        if step
    )
    return start[0] + dx * run, start[1] + dy * run


@dataclass(slots=True, eq=False)
class Walk:
    """From `x` and `y` at `start_tick`, a step each tick, and at `goal` from `end_tick` on."""

    x: float
    y: float
    goal: Point
    speed: float
    start_tick: float
    end_tick: int
    step_x: float
    step_y: float


def plan_walk(x: float, y: float, goal: Point, speed: float, tick: int) -> Walk | None:
    """A walk that begins at `tick`, or None if there is no way to go or no speed to go at."""
    dx, dy = goal[0] - x, goal[1] - y
    distance = math.hypot(dx, dy)
    if distance <= SLACK_METRES or speed <= SLACK_METRES:
        return None
    ticks = distance / speed * TICKS_PER_SECOND
    end_tick = tick + (math.ceil(ticks - TICK_SLACK) or 1)
    return Walk(x, y, goal, speed, float(tick), end_tick, dx / ticks, dy / ticks)
