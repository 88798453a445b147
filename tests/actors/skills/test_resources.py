"""S3: the game's own resources, charges, cooldown groups and `adjust`."""

import pytest

from actors.units import orders
from tests.support.asking import refusals, said

RAGE = {"rage": {"max": 100, "start": 0, "regen": -2}}
TRAPS = {
    "snare": {"targets": "self", "charges": 2, "cooldown": 10, "cooldown_group": "traps"},
    "spike": {"targets": "self", "charges": 2, "cooldown": 10, "cooldown_group": "traps"},
    "nuke": {"targets": "self", "cooldown": 60},
}


def test_a_resource_drains_is_paid_and_is_told_to_its_owner_alone(arena):
    a = arena(resources=RAGE).heroes("ab", client=True, resources=["rage"]).dummies("m")
    assert a.heard("a", "welcome")[0]["resources"] == {
        "rage": {"value": 0, "max": 100, "regen": -2}
    }
    a.cast("a", None, {"adjust": "rage", "add": 40})
    assert a.until(5)["a"]["resources"] == {"rage": 30}
    assert a.hit("a", "m", 1, cost={"rage": 31, "mana": 5}) == "not_enough_resource"
    assert a.hit("a", "m", 1, cost={"rage": 20, "mana": 5}) is None
    assert [(e["old"], e["new"]) for e in a.heard("a", "resource")] == [(0, 40), (30, 10)]
    assert (a["a"]["mana"], a.heard("b", "resource")) == (95, [])
    assert a.until(60)["a"]["resources"] == {"rage": 0}
    assert "a's rage goes from 0 to 40 (add 40)" in said(a, "a", "rage")


def test_a_modifier_may_change_a_resources_cost(arena):
    buffs = {"thrift": {"modifiers": [{"to": "rage_cost", "percent": -100}]}}
    a = arena(resources=RAGE, buffs=buffs).heroes("a", resources=["rage"], buffs=["thrift"])
    assert a.cast("a", None, cost={"rage": 30}) is None


def test_a_resource_starts_again_after_a_death_or_a_reset(arena):
    a = arena(resources={"heat": {"max": 10, "start": 3}})
    a.heroes("a", resources=["heat"]).dummies("m", resources=["heat"])
    a.cast("a", None, {"adjust": "heat", "set": 9}), a.cast("a", "m", {"adjust": "heat", "add": 99})
    assert (a["a"]["resources"], a["m"]["resources"], a.hate("m")) == (
        {"heat": 9},
        {"heat": 10},
        {"a": 1},
    )
    a.kill("a"), a.revive("a")
    assert a["a"]["resources"] == a["m"]["resources"] == {"heat": 3}


def test_adjusting_what_the_unit_lacks_is_refused(arena):
    a = arena(resources=RAGE).heroes("a")
    a.cast("a", None, {"adjust": "rage", "add": 1})
    assert refusals(a) == ["inline: a has no rage"]


def test_charges_come_back_one_after_another_and_a_group_shares_them(arena):
    a = arena(skills=TRAPS).heroes("a", client=True, skills=list(TRAPS))
    cast = lambda skill: a.cast("a", None, skill=skill)  # noqa: E731
    assert [cast("snare"), a.until(4) and cast("spike"), cast("snare")] == [
        None,
        None,
        "on_cooldown",
    ]
    last = a.heard("a", "cooldown")[-2:]
    assert [(e["skill"], e["seconds"], e["charges"], e["recharges"]) for e in last] == [
        ("snare", 6, 0, [6, 16]),
        ("spike", 6, 0, [6, 16]),
    ]
    assert [a.until(10) and cast("snare"), cast("snare")] == [None, "on_cooldown"]
    assert [a.until(19.95) and cast("spike"), a.until(20) and cast("spike")] == [
        "on_cooldown",
        None,
    ]


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"adjust": "cooldown.nuke", "add": -15}, {"snare": 10, "spike": 10, "nuke": 45}),
        ({"adjust": "cooldown.spike", "set": 0}, {"snare": 0, "spike": 0, "nuke": 60}),
        ({"adjust": "cooldowns", "percent": -50}, {"snare": 5, "spike": 5, "nuke": 30}),
    ],
)
def test_adjusting_cooldowns(arena, change, left):
    a = arena(skills=TRAPS).heroes("a", skills=list(TRAPS))
    for skill in TRAPS:
        a.cast("a", None, skill=skill)
    a.cast("a", None, change)
    assert {event["skill"]: event["seconds"] for event in a.events("cooldown")} == left


def test_adjusting_stacks_prefers_the_casters_own_and_renews_nothing(arena):
    a = arena(buffs={"mark": {"duration": 4, "max_stacks": 5}}).heroes("abc").dummies("m")
    a.cast("a", "m", {"adjust": "stacks.mark", "add": 9})
    a.cast("b", "m", {"buff": "mark"})
    a.until(3).cast("a", "m", {"adjust": "stacks.mark", "add": -2})
    assert a["m"]["buffs"] == {"mark": 4}
    a.cast("c", "m", {"adjust": "stacks.mark", "add": -1})
    assert (a["m"]["buffs"], a.until(4)["m"]["buffs"]) == ({"mark": 2}, {})


def test_adjusting_hate_works_from_either_side_and_stops_at_1(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=1000, b=900)
    a.cast("m", "a", {"adjust": "hate", "percent": -25})
    assert (a.hate("m"), a.retargets("m")[-1]) == ({"b": 900, "a": 750}, ("target_fell", "b"))
    a.cast("b", "m", {"adjust": "hate", "set": 0})
    a.cast("c", "m", {"adjust": "hate", "percent": -50})
    assert a.hate("m") == {"a": 750, "b": 1}
    a.cast("c", "m", {"adjust": "hate", "add": 30})
    a.cast("c", "a", {"adjust": "hate", "percent": -20}, targets="ally")
    assert a.hate("m") == {"a": 600, "c": 30, "b": 1}


def test_a_tree_waits_for_a_resource(arena):
    a = arena(resources={"heat": {"max": 100, "start": 0, "regen": 10}}).heroes("a")
    a.dummies(
        "m", resources=["heat"], ai=[{"when": "caster.heat >= 30", "effects": [{"damage": 7}]}]
    )
    assert (a.hits("m", a=1).until(2.9)["a"]["hp"], a.until(3.5)["a"]["hp"]) == (1000, 993)
    a.order("m", orders.Reset())
    assert a["m"]["resources"] == {"heat": 0}
