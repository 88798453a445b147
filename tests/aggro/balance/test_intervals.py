from math import comb
from random import Random

import pytest

from aggro.balance.intervals import mean, percentile, rate, rate_difference, student_t


def bounds(estimate):
    return pytest.approx((estimate["low"], estimate["high"]), abs=1e-4)


@pytest.mark.parametrize(
    ("degrees", "t"),
    [
        (1, 12.7062),
        (2, 4.3027),
        (3, 3.1824),
        (10, 2.2281),
        (99, 1.9842),
        (100, 1.984),
        (10**5, 1.96),
    ],
)
def test_students_t_agrees_with_the_tables(degrees, t):
    assert student_t(degrees) == pytest.approx(t, abs=1e-4)


@pytest.mark.parametrize(
    ("wins", "n", "interval"),
    [(0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (50, 100, (0.4038, 0.5962)), (1, 1, (0.2065, 1))],
)
def test_a_rate_has_wilsons_interval(wins, n, interval):
    assert interval == bounds(rate(wins, n))


def test_a_mean_has_students_interval_as_far_as_it_can_reach():
    # The standard error is sqrt(2.5 / 5), and t is 2.7764.
    assert bounds(mean([1, 2, 3, 4, 5])) == (1.0368, 4.9632)
    assert bounds(mean([0, 1], 0, 1)) == (0, 1)
    assert mean([7]) == {"value": 7, "low": None, "high": None, "n": 1}
    assert mean([]) == {"value": None, "low": None, "high": None, "n": 0}


def test_intervals_for_a_mean_cover_the_truth_19_times_in_20():
    rng = Random(0)
    trials = [mean([rng.gauss(10, 3) for _ in range(4)]) for _ in range(2000)]
    assert 0.935 < sum(each["low"] < 10 < each["high"] for each in trials) / 2000 < 0.965


@pytest.mark.parametrize(
    "chances", [(0.5, 0.1, 0.25, 0.15), (0.8, 0.05, 0.05, 0.1), (0.1, 0.4, 0.4, 0.1)]
)
def test_intervals_for_a_difference_of_rates_cover_the_truth_often_enough(chances):
    """Exactly, over every way in which 20 pairs can fall."""
    n, truth, covered = 20, chances[2] - chances[1], 0
    for both in range(n + 1):
        for first in range(n + 1 - both):
            for second in range(n + 1 - both - first):
                counts = both, first, second, n - both - first - second
                chance = comb(n, both) * comb(n - both, first) * comb(n - both - first, second)
                pairs = []
                for pair, count, p in zip(
                    [(1, 1), (1, 0), (0, 1), (0, 0)], counts, chances, strict=True
                ):
                    chance *= p**count
                    pairs += [pair] * count
                estimate = rate_difference(pairs)
                covered += chance * (estimate["low"] <= truth <= estimate["high"])
    assert covered > 0.94


def test_pairs_that_agree_narrow_a_difference_of_rates():
    agreeing = rate_difference([(1, 1)] * 50 + [(0, 0)] * 50)
    unrelated = rate_difference([(1, 1), (1, 0), (0, 1), (0, 0)] * 25)
    # Unrelated, each side is the two half-widths of Wilson's 50 in 100, added in quadrature.
    assert bounds(unrelated) == (-0.136, 0.136)
    assert 0 < agreeing["high"] < 0.03


def test_percentiles_are_interpolated():
    assert [percentile([10, 20, 40], each) for each in (0, 25, 50, 75, 100)] == [10, 15, 20, 30, 40]
