"""S4: pushes, pulls and blinks; and dashes under a root."""

import pytest

from protocol import commands
from tests.support.asking import said

BUFFS = {
    "rooted": {"duration": 9, "control": "root"},
    "dazed": {"duration": 9, "control": "stun"},
    "anchored": {"immune": ["push"]},
}


@pytest.fixture
def a(arena):
    return arena(buffs=BUFFS).heroes("a", client=True).dummies("m", (-2, 0))


@pytest.mark.parametrize("buff", [None, "rooted", "dazed"])
def test_a_push_moves_whatever_holds_the_unit(a, buff):
    if buff:
        a.buff("a", buff)
    a.cast("m", "a", {"push": 10})
    assert (a.until(0.25)["a"]["at"], a.until(1)["a"]["at"]) == ([5, 0], [10, 0])
    assert a.heard("a", "move")[0]["forced"] is True
    assert "a is pushed 10 m, of at most 10, at 20 m/s" in said(a, "a")


def test_a_push_interrupts_and_refuses_commands_until_it_ends(a):
    a.hit("a", "m", 5, cast_time=1)
    a.cast("m", "a", {"push": 10, "speed": 10})
    stop = a.order("a", commands.Stop())
    refused = [a.move("a", (0, 9)), a.hit("a", "m", 5), a.attack("a", "m"), stop]
    assert (refused, a.events("cast_end")[0]["outcome"]) == (["controlled"] * 4, "interrupted")
    assert (a.until(0.95).move("a", (0, 9)), a.until(1).move("a", (0, 9))) == ("controlled", None)


def test_a_steer_goes_on_after_a_push(a):
    a.order("a", commands.Steer(direction=(0, 1)))
    a.cast("m", "a", {"push": 10})
    assert a.until(1.5)["a"]["at"] == pytest.approx([10, 5], abs=0.01)


def test_a_pull_stops_short_and_drops_no_hate(a):
    a.hits("m", a=50).dummies("n", (20, 0))
    a.cast("n", "a", {"pull": 5})
    assert a.until(1)["a"]["at"] == [5, 0]
    a.cast("n", "a", {"pull": 99})
    assert (a.until(2)["a"]["at"], a.hate("m")) == ([19, 0], {"a": 50})


def test_a_ground_area_pushes_from_its_centre(a):
    a.cast("m", None, {"push": 3}, at=(0, -1), area={"circle": 2})
    assert a.until(1)["a"]["at"] == [0, 3]


def test_immunity_keeps_out_both(a):
    a.buff("a", "anchored")
    a.cast("m", "a", {"push": 3}, {"pull": 3})
    assert (a.until(1)["a"]["at"], len(a.events("immune", what="push"))) == ([0, 0], 2)


def test_a_death_ends_a_push(a):
    a.cast("m", "a", {"push": 20})
    a.until(0.25).kill("a")
    assert a.until(2)["a"]["at"] == [5, 0]
    assert (a.revive("a"), a.move("a", (0, 0))) == (None, None)


def test_a_pushed_monster_comes_back(arena):
    a = arena().heroes("a").add("m", "runner", (2, 0), stats={"attack": 10, "attack_range": 2})
    a.cast("a", "m", {"push": 10})
    assert (a.until(0.5)["m"]["at"], a.until(3)["m"]["at"]) == ([12, 0], [2, 0])
    a.add("n", "runner", (50, 0)).add("o", "runner", (49, 0))
    a.cast("o", "n", {"push": 5}, targets="ally")
    assert (a.until(3.25)["n"]["at"], a.until(5)["n"]["at"]) == ([55, 0], [50, 0])


def test_a_blink_is_at_once_and_keeps_hate(a):
    a.hits("m", a=50).buff("a", "rooted")
    a.cast("a", None, {"blink": 4}, at=(0, 9))
    assert (a["a"]["at"], a.hate("m")) == ([0, 4], {"a": 50})
    a.cast("a", None, {"blink": 4}, at=(1, 4))
    a.cast("a", None, {"blink": 4})
    assert [e["at"] for e in a.heard("a", "teleport")] == [[0, 4], [1, 4], [5, 4]]


def test_a_root_that_comes_during_the_cast_refuses_a_dash_at_no_cost(a):
    a.cast("a", None, {"dash": 20}, at=(9, 0), cast_time=1, cost=30)
    a.buff("a", "rooted")
    assert (a.until(2)["a"]["at"], a["a"]["mana"]) == ([0, 0], 100)
    assert a.cast("a", None, {"if": "1", "effects": [{"dash": 20}]}, at=(9, 0)) == "controlled"
