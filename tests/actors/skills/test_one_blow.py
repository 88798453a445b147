"""A skill is one blow, and only stats are snapshotted in what it leaves running."""

import pytest

from tests.support.asking import amounts

BUFFS = {
    "cruel": {
        "triggers": [{"on": "hit", "effects": [{"damage": "event.amount", "school": "pure"}]}]
    },
    "spiky": {"triggers": [{"on": "hurt", "effects": [{"damage": 1}]}]},
    "asleep": {"duration": 9, "control": "stun", "ends_on": ["hurt"]},
    "hungry": {"triggers": [{"on": "kill", "effects": [{"buff": "blessed"}]}]},
    "unseen": {"hidden": True, "ends_on": ["attack"]},
    "primed": {"triggers": [{"on": "hit", "uses": 1, "effects": [{"damage": 500}]}]},
}
SPLASH = {"area": {"circle": 2}, "effects": [{"damage": 10}]}


@pytest.fixture
def a(arena):
    return arena(buffs=BUFFS)


@pytest.mark.parametrize(
    ("effects", "procs"),
    [
        ([{"damage": 10}, {"damage": 20}], [30]),
        ([{"damage": 10}, {"heal": 1, "on": "caster"}, {"damage": 20}], [10]),
        ([{"damage": 10}, SPLASH], [10]),
    ],
)
def test_hit_and_hurt_fire_once_for_each_unit(a, effects, procs):
    a.heroes("a", buffs=["cruel"]).dummies("m", buffs=["spiky"]).cast("a", "m", *effects)
    assert ([e["amount"] for e in a.events("damage", skill="cruel")], amounts(a, "a")) == (
        procs,
        [1],
    )


def test_each_pulse_is_a_blow(a):
    a.heroes("a").dummies("m", buffs=["spiky"])
    a.hit("a", "m", 1, channel={"duration": 3, "period": 1})
    assert amounts(a.until(3), "a") == [1, 1, 1]


def test_a_blows_procs_do_not_end_its_sleep_but_its_poison_does(a):
    a.heroes("a", buffs=["cruel"]).dummies("m")
    a.cast("a", "m", {"buff": "poison"}, {"buff": "asleep"}, {"damage": 5})
    assert (amounts(a), "asleep" in a["m"]["buffs"]) == ([5, 5], True)
    assert "asleep" not in a.until(1)["m"]["buffs"]


def test_a_skill_does_not_spend_a_buff_that_it_gives(a):
    a.heroes("a").dummies("m").cast("a", "m", {"damage": 5}, {"buff": "primed", "on": "caster"})
    assert (amounts(a), a["a"]["buffs"]) == ([5], {"primed": 1})
    assert (amounts(a.hits("m", a=5)), a["a"]["buffs"]) == ([5, 5, 500], {})


def test_an_area_from_stealth_ends_it_however_it_is_written(a):
    a.heroes("a", buffs=["unseen"]).cast("a", None, SPLASH)
    assert a["a"]["buffs"] == {}


@pytest.mark.parametrize("keys", [{}, {"speed": 1}])
def test_cast_hits_is_true_before_anything_has_landed(a, keys):
    a.heroes("a").dummies("mn").hits("a", m=900)
    heal = {"heal": "100 * cast.hits", "on": "caster"}
    a.cast("a", "m", heal, {"damage": 1}, heal, area={"circle": 1}, **keys)
    assert amounts(a, "a", "heal") == [200, 200]


def test_a_kill_trigger_that_came_later_fires_for_a_poison(a):
    a.heroes("a").dummies("m", stats={"max_hp": 10}).cast("a", "m", {"buff": "poison"})
    a.buff("a", "hungry")
    assert "blessed" in a.until(1)["a"]["buffs"]
