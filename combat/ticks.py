"""Game time, which is counted in whole ticks."""

import math

TICKS_PER_SECOND = 20
TICK_SECONDS = 1 / TICKS_PER_SECOND
# No time in the rules is longer than a year.
MAX_SECONDS = 365 * 24 * 3600

# In floats 0.15 * 20 is a hair over 3, which must not cost a whole tick.
TICK_SLACK = 1e-6


def next_whole_tick(ticks: float) -> int:
    """The first tick at or after a moment that may lie between two."""
    return math.ceil(ticks - TICK_SLACK)


def to_ticks(seconds: float) -> int:
    return next_whole_tick(seconds * TICKS_PER_SECOND)


def to_seconds(ticks: float) -> float:
    return ticks / TICKS_PER_SECOND
