"""95% confidence intervals."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist
from typing import TypedDict

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
# From here on the expansion in `student_t` is right to six places.
_MANY_DEGREES = 100


class Estimate(TypedDict):
    """`n` is the number of runs behind it. One run gives a mean no interval, and none no value."""

    value: float | None
    low: float | None
    high: float | None
    n: int


def rate(successes: int, n: int) -> Estimate:
    """Wilson's interval, which stays honest at 0% and 100%."""
    return _estimate(n, successes / n, *_wilson(successes, n))


def mean(values: Sequence[float], floor: float = -math.inf, ceiling: float = math.inf) -> Estimate:
    """Student's interval, cut off at what the figure can be."""
    n = len(values)
    centre = math.fsum(values) / n if n else None
    if centre is None or n == 1:
        return _estimate(n, centre, None, None)
    variance = math.fsum((value - centre) ** 2 for value in values) / (n - 1)
    margin = student_t(n - 1) * math.sqrt(variance / n)
    return _estimate(n, centre, max(floor, centre - margin), min(ceiling, centre + margin))


def rate_difference(pairs: Sequence[tuple[float, float]]) -> Estimate:
    """The second rate less the first, by Newcombe's method for pairs, which builds on Wilson's."""
    n = len(pairs)
    both = sum(1 for a, b in pairs if a and b)
    first, second = sum(1 for a, _ in pairs if a), sum(1 for _, b in pairs if b)
    neither = n - first - second + both
    agreement: float = both * neither - (first - both) * (second - both)
    if agreement > 0:
        agreement = max(0, agreement - n / 2)
    spread = math.sqrt(first * (n - first) * second * (n - second))
    correlation = agreement / spread if spread else 0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 - 2 * correlation * one * other + other**2))

    a, b = first / n, second / n
    (a_low, a_high), (b_low, b_high) = _wilson(first, n), _wilson(second, n)
    low, high = b - a - combined(b - b_low, a_high - a), b - a + combined(b_high - b, a - a_low)
    return _estimate(n, b - a, low, high)


def excludes_zero(estimate: Estimate) -> bool:
    low, high = estimate["low"], estimate["high"]
    return low is not None and high is not None and (low > 0 or high < 0)


def percentile(ordered: Sequence[float], percent: float) -> float:
    """Interpolated, as a spreadsheet's PERCENTILE is."""
    index, part = divmod((len(ordered) - 1) * percent / 100, 1)
    below = ordered[int(index)]
    return below + part * (ordered[int(index) + 1] - below) if part else below


@cache
def student_t(degrees: int) -> float:
    """How many standard errors the interval reaches each way."""
    if degrees >= _MANY_DEGREES:
        z = _Z
        terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
        third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
        return z + sum(term / degrees**power for power, term in enumerate((*terms, third), 1))
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, degrees) < CONFIDENCE else (low, middle)
    return math.sqrt(degrees) * math.tan(low)


def _within(angle: float, degrees: int) -> float:
    """The chance that |t| is below sqrt(degrees) * tan(angle), as a finite series."""
    odd, cosine = degrees % 2, math.cos(angle)
    total, term = 0.0, cosine if odd else 1.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if odd else total


def _wilson(successes: int, n: int) -> tuple[float, float]:
    centre = (successes + _Z**2 / 2) / (n + _Z**2)
    margin = _Z * math.sqrt(successes * (n - successes) / n + _Z**2 / 4) / (n + _Z**2)
    return max(0, centre - margin), min(1, centre + margin)


def _estimate(n: int, *numbers: float | None) -> Estimate:
    # Adding 0.0 turns -0.0 into 0.0.
    value, low, high = (None if each is None else round(each, 6) + 0.0 for each in numbers)
    return {"value": value, "low": low, "high": high, "n": n}
