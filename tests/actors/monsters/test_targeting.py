"""H20 and H21."""

from collections import Counter

import pytest


def test_h20_picks_at_random_among_equals_by_the_seed(arena):
    def pick(seed):
        a = arena(seed=seed).heroes("abcde").dummies("m").hits("m", a=100, b=50, c=50, d=50, e=49)
        a.logout("a")
        return a.target("m")

    picks = [pick(seed) for seed in range(45)]
    assert sorted(Counter(picks)) == ["b", "c", "d"]
    assert picks[:10] == [pick(seed) for seed in range(10)]


def test_h20_hate_alone_does_not_move_the_target(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=100, b=110, c=110).hits("m", b=10, c=10)
    a.hits("m", b=10, c=10).hits("m", b=10, c=10).hits("m", b=10, c=5)
    assert (a.hate("m"), a.target("m")) == ({"a": 100, "b": 150, "c": 145}, "a")


def test_h21_1_the_first_entry(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=1, b=1)
    assert a.retargets("m") == [("first_entry", "a")]


@pytest.mark.parametrize(
    ("percent", "held", "highest_that_holds"),
    [(110, 1000, 1100), (110, 10, 11), (110, 9, 9), (130, 1000, 1300), (100.1, 1000, 1001)],
)
def test_h21_2_is_strict_and_exact(arena, percent, held, highest_that_holds):
    a = arena(hate={"switch_percent": percent}).heroes("ab").dummies("m")
    assert a.hits("m", a=held, b=highest_that_holds).target("m") == "a"
    assert a.hits("m", b=1).retargets("m")[1:] == [("overtaken", "b")]


def test_h21_2_is_checked_when_another_entry_falls(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=100, b=110, c=120)
    assert a.target("m") == "a"
    a.cast("b", "m", {"reduce_hate": 1})
    assert a.retargets("m")[1:] == [("overtaken", "c")]


def test_h21_2_can_compare_with_the_current_target(arena):
    a = arena(hate={"switch_against": "current"}).heroes("abc").dummies("m")
    assert a.hits("m", a=100, b=110, c=110).target("m") == "a"
    assert a.hits("m", c=1).target("m") == "c"


def test_h21_3_the_cap_retargets_before_the_halving(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=65534, b=65535)
    at_cap = a.events("retarget", cause="cap")
    assert [(e["target"], e["top"], e["compared"]) for e in at_cap] == [("b", 65535, 65534)]
    assert (a.hate("m"), a.target("m")) == ({"b": 32768, "a": 32767}, "b")


def test_h21_4_any_fall_of_the_target_retargets_without_a_margin(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=100, b=100)
    a.cast("a", "m", {"reduce_hate": 0})
    assert len(a.retargets("m")) == 1
    a.cast("a", "m", {"reduce_hate": 1})
    a.kill("b")
    assert a.retargets("m")[1:] == [("target_fell", "b"), ("target_removed", "a")]


@pytest.mark.parametrize("cause", ["help", "rally", "taunt"])
def test_h21_5_a_call_or_a_taunt_retargets_without_a_margin(arena, cause):
    a = arena().heroes("ab").dummies("mn", team="pack")
    a.hits("m", a=100, b=101).hits("n", a=100, b=101)
    if cause == "taunt":
        a.cast("a", "m", {"furious_taunt": True})
    else:
        a.cast("n", None, skill="call_help" if cause == "help" else "rally")
    assert a.retargets("m")[1:] == [(cause, "b")]
