"""S6: fields that lie on the ground, and fields that fly."""

import math
from random import Random

import pytest

from actors.units import orders
from actors.zone import fields as zone_fields
from actors.zone.outbox import Outbox
from combat.space.areas import Area
from combat.space.geometry import ahead_of
from tests.support.asking import amounts, refusals

FIELDS = {
    "puddle": {"area": {"circle": 4}, "duration": 3, "period": 1, "effects": [{"damage": 50}]},
    "trap": {"area": {"circle": 1}, "duration": 60, "hits": 1, "on_enter": [{"damage": 70}]},
    "bolt": {
        "area": {"circle": 0.3, "falloff": 50},
        "speed": 200,
        "range": 30,
        "hits": 3,
        "on_enter": [{"damage": 400}],
    },
    "hook": {
        "area": {"circle": 0.5},
        "speed": 20,
        "range": 15,
        "hits": 1,
        "on_enter": [{"pull": 15}, {"heal": "cast.distance", "on": "caster"}],
    },
    "fire": {"area": {"circle": 4}, "duration": 1, "on_enter": [{"field": "fire"}]},
}


@pytest.fixture
def a(arena):
    return arena(fields=FIELDS).heroes("a", client=True)


def test_periods_follow_n9_and_strike_whoever_is_inside(a):
    a.heroes("b").dummies("m").hits("m", a=1)
    a.cast("m", "a", {"field": "puddle"})
    a.until(1).move("b", (0, 9))
    assert (amounts(a.until(9), "a"), amounts(a, "b")) == ([50] * 3, [50])
    assert [event["t"] for event in a.events("field_end")] == [3]
    assert a.events("damage", target="a")[0]["field"] == "puddle"


def test_a_trap_waits_and_goes_off_once(a):
    a.add("m", "runner", (20, 0)).add("n", "runner", (20, 0))
    a.cast("a", None, {"field": "trap"}, at=(10, 0), hate=5)
    a.until(10).hits("m", a=1).hits("n", a=1).until(15)
    assert (a.hate("m"), a.hate("n"), a.world.zone("world").fields.active) == (
        {"a": 76},
        {"a": 1},
        {},
    )


def test_a_fast_shot_sweeps_the_ground_between_ticks_in_order(a):
    for name, x in zip("mnop", (8, 2, 5, 9), strict=True):
        a.dummies(name, (x, 0.3))
    a.dummies("q", (3, 0.31)).cast("a", None, {"field": "bolt"}, at=(1, 0))
    assert [(e["target"], e["amount"]) for e in a.until(1).events("damage")] == [
        ("n", 400), ("o", 200), ("m", 100)
    ]  # fmt: skip
    assert a.heard("a", "field_end")[0]["at"] == [8, 0]


def test_a_shot_aimed_at_a_unit_hits_whoever_is_in_the_way(a):
    a.dummies("m", (12, 0)).dummies("n", (8, 0)).hits("a", m=100)
    a.cast("a", "m", {"field": "hook"})
    assert (a.until(2)["n"]["at"], a.hate("m"), amounts(a, ev="heal")) == ([1, 0], {}, [8])
    assert a.heard("a", "cast")[-1]["area"] | {"angle": 0} == {
        "shape": "line", "size": 15, "width": 1, "angle": 0, "affects": "enemy", "fixed": False
    }  # fmt: skip


def test_a_skill_with_an_area_makes_one_field_and_a_nested_list_one_each(a):
    a.dummies("mn")
    a.cast("a", None, {"field": "trap"}, area={"circle": 9})
    assert [event["at"] for event in a.events("field")] == [(0, 0)]
    a.cast("a", None, {"area": {"circle": 9}, "effects": [{"field": "puddle"}]})
    assert [event["at"] for event in a.events("field", name="puddle")] == [(3, 0), (3, 0)]


@pytest.mark.parametrize("end", [orders.Reset(), orders.Kill()])
def test_a_monsters_fields_end_with_its_fight(a, end):
    a.dummies("m").hits("m", a=1).cast("m", "a", {"field": "puddle"})
    a.order("m", end)
    assert (a.until(5)["a"]["hp"], len(a.heard("a", "field_end"))) == (1000, 1)


def test_a_players_field_outlasts_it_but_gives_no_hate(a):
    a.dummies("m").cast("a", "m", {"field": "puddle"})
    a.logout("a")
    assert (amounts(a.until(5)), a.hate("m")) == ([50] * 3, {})


def test_clients_see_the_fields_that_are_near_them(a):
    a.cast("a", None, {"field": "trap"}, at=(5, 0))
    a.heroes("b", client=True).heroes("c", (60, 0), client=True)
    seen = lambda name: [event["ev"] for event in a.heard(name, "field", "field_end")]  # noqa: E731
    assert (seen("a"), seen("b"), seen("c")) == (["field"], ["field"], [])
    a.move("c", (20, 0)), a.move("a", (-60, 0))
    assert (a.until(15) and seen("a"), seen("c")) == (["field_end"], ["field"])
    a.order("b", orders.Resume(outbox := Outbox()))
    assert [each.fields["remaining"] for each in outbox if each.fields["ev"] == "field"] == [45]


def test_fields_that_place_fields_come_to_an_end(a):
    a.dummies("mn").cast("a", "m", {"field": "fire"})
    assert len(a.until(2).events("field")) == len(a.events("field_end")) == 1 + 2 + 4 + 8 + 16
    assert "for 5 generations" in refusals(a)[0]


def test_the_oldest_field_gives_way_and_a_full_zone_refuses(a, monkeypatch):
    monkeypatch.setattr(zone_fields, "MAX_FIELDS_OF_A_CASTER", 2)
    monkeypatch.setattr(zone_fields, "MAX_FIELDS_IN_A_ZONE", 3)
    for caster in "aaabb":
        (a.heroes("b") if caster == "b" and "b" not in a.world.players else a).cast(
            caster, None, {"field": "trap"}
        )
    assert (list(a.world.zone("world").fields.active), len(refusals(a))) == ([2, 3, 4], 1)


@pytest.mark.parametrize(
    "area",
    [Area("circle", 2), Area("circle", 2, inner=1.5), Area("line", 1, width=4), Area("cone", 3)],
)
def test_a_sweep_finds_what_many_small_steps_would(area):
    rng, steps = Random(1), [index / 50 for index in range(251)]
    for _ in range(150):
        heading, point = rng.uniform(0, math.tau), (rng.uniform(-6, 6), rng.uniform(-6, 6))
        covering = (
            each for each in steps if area.covers(ahead_of((0, 0), heading, each), heading, point)
        )
        stepped, swept = next(covering, None), area.first_contact((0, 0), heading, 5, point)
        if stepped is not None:
            assert swept == pytest.approx(stepped, abs=0.021)
