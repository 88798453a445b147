import math
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from combat.modifiers import Modifier, group_modifiers
from combat.rounding import MAX_AMOUNT, whole
from combat.ticks import to_seconds, to_ticks


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.integers(0, 10**9), st.integers(-1500, 3000))
@example(50, 150)
def test_n1_and_n8_agree_with_exact_decimals(value, tenths_of_percent):
    groups = group_modifiers([Modifier("x", percent=tenths_of_percent / 10)])
    exact = value * max(0, 1 + Fraction(tenths_of_percent, 1000))
    assert whole(groups.apply("x", value)) == math.floor(exact + Fraction(1, 2))


@pytest.mark.parametrize(
    ("value", "rounded"),
    [(0.5, 1), (2.5, 3), (2.49999, 2), (-7, 0), (math.nan, 0), (math.inf, MAX_AMOUNT)],
)
def test_n8_rounds_half_up_within_bounds(value, rounded):
    assert whole(value) == rounded


def test_n3_the_order_of_modifiers_does_not_show():
    modifiers = [Modifier("x", add=amount, percent=amount) for amount in (0.1, 0.2, 0.3)]
    assert group_modifiers(modifiers) == group_modifiers(modifiers[::-1])


def test_a_whole_number_of_ticks_is_never_rounded_up():
    assert all(to_ticks(float(f"{to_seconds(tick):.2f}")) == tick for tick in range(5000))
    assert to_ticks(0.051) == 2
