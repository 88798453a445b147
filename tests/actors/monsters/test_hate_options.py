"""The hate options and effects that are off unless content asks for them."""

from random import Random

import pytest

TRINITY = {"preset": "trinity"}


@pytest.mark.parametrize(("distance", "holds"), [(5, 1100), (5.01, 1300)])
def test_the_margin_is_110_in_melee_and_130_at_range(arena, distance, holds):
    a = arena(hate=TRINITY).heroes("a").heroes("b", (distance, 0)).dummies("m", (0, 0))
    assert a.hits("m", a=1000, b=holds).target("m") == "a"
    assert a.hits("m", b=1).target("m") == "b"


def test_a_melee_rival_can_win_under_a_higher_one_at_range(arena):
    a = arena(hate=TRINITY).heroes("ac").heroes("b", (20, 0)).dummies("m")
    assert a.hits("m", a=1000, b=1250, c=1101).target("m") == "c"


def test_healing_is_halved_and_split_by_each_monsters_own_options(arena):
    a = arena(hate=TRINITY).heroes("ab").dummies("m").dummies("n", hate={"heal_split": False})
    a.dummies("o", hate={"preset": "default"}).hits("a", m=500)
    for name in "mno":
        a.hit("a", name, 900)
    a.heal("b", "a", 101, hate=10)
    assert [a.hate(name)["b"] for name in "mno"] == [20, 61, 111]


def test_a_timed_taunt_matches_the_top_and_forces_the_target(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=1000)
    a.cast("b", "m", {"taunt": 3}, hate=5)
    assert (a.hate("m"), a.target("m")) == ({"a": 1000, "b": 1000}, "b")
    assert a.hits("m", a=101).until(2.95).target("m") == "b"
    assert a.until(3).retargets("m")[1:] == [("timed_taunt", "b"), ("overtaken", "a")]


def test_a_taunter_that_is_not_overtaken_keeps_the_monster_and_one_that_leaves_does_not(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=1000)
    a.cast("b", "m", {"taunt": 3})
    assert a.hits("m", a=100).until(4).target("m") == "b"
    a.cast("b", "m", {"taunt": 3})
    a.logout("b")
    assert a.target("m") == "a"


def test_a_taunt_that_is_refused_does_nothing(arena):
    a = arena().heroes("a").heroes("b", hate={"table_size": 1}).dummies("mn")
    a.hits("m", a=5).hits("n", b=5).cast("b", "m", {"taunt": 3})
    assert (a.hate("m"), a.target("m")) == ({"a": 5}, "a")


def test_a_fixation_outranks_taunts_and_the_idle_count_and_moves_no_hate(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=100)
    a.cast("m", "b", {"fixate": 15})
    a.cast("a", "m", {"taunt": 3})
    assert (a.until(14.95).hate("m"), a.target("m")) == ({"a": 100, "b": 1}, "b")
    assert a.until(15).retargets("m")[1:] == [("fixate", "b"), ("fixate_ended", "a")]


def test_a_share_of_hate_can_be_redirected_for_a_time(arena):
    a = arena().heroes("ab").dummies("m")
    a.cast("a", "b", {"redirect_hate": 75, "duration": 2}, targets="ally")
    assert (a.hits("m", a=101).hate("m"), a.target("m")) == ({"b": 76, "a": 25}, "b")
    assert a.until(2).hits("m", a=10).hate("m") == {"b": 76, "a": 35}


def test_hate_is_not_redirected_to_a_unit_that_has_died_since(arena):
    a = arena().heroes("ab").dummies("m")
    a.cast("a", "b", {"redirect_hate": 75, "duration": 9}, targets="ally")
    a.kill("b"), a.revive("b")
    assert a.hits("m", a=100).hate("m") == {"a": 100}


@pytest.mark.parametrize(
    ("pauses", "control", "dropped_at"),
    [(True, "stun", 24), (True, "slow", 10), (False, "stun", 10)],
)
def test_the_idle_count_can_pause_while_the_target_is_controlled(
    arena, pauses, control, dropped_at
):
    a = arena(hate={"idle_pauses": pauses}, buffs={"x": {"duration": 14, "control": control}})
    a.heroes("a").dummies("m").hits("m", a=5).until(4).buff("a", "x")
    assert (a.until(dropped_at - 0.05).hate("m"), a.until(dropped_at).hate("m")) == ({"a": 5}, {})


def test_a_monster_can_evade_whom_its_own_full_table_refuses(arena):
    a = arena(hate={"evade_refused": True, "table_size": 1}).heroes("ab").dummies("m")
    a.hits("m", a=5).cast("b", "m", {"damage": 900}, {"buff": "poison"})
    assert (a["m"]["hp"], a["m"]["buffs"], len(a.events("evade"))) == (999_995, {}, 1)


@pytest.mark.parametrize("order", range(10))
def test_one_blast_cannot_kill_more_monsters_than_can_hate_its_caster(arena, order):
    a = arena(hate=TRINITY | {"table_size": 2}, shuffle=Random(order)).heroes("a").dummies("mnop")
    a.cast("a", None, {"damage": 900}, area={"circle": 9})
    hurt = [name for name in "mnop" if a[name]["hp"] < 1_000_000]
    assert (hurt, len(hurt), len(a.events("evade"))) == (a["a"]["hated_by"], 2, 2)
    assert all(a.hate(name) == {"a": 900} for name in hurt)


def test_evading_changes_nothing_for_those_who_have_room(arena):
    a = arena(hate=TRINITY).heroes("ab").dummies("m").dummies("n", stats={"max_hp": 5})
    a.cast("a", "m", {"reduce_hate": 5})
    assert (a.hate("m"), a["a"]["hated_by"]) == ({}, [])
    a.hits("m", a=0).hits("n", a=5).cast("b", "m", {"furious_taunt": True}, hate=9)
    assert (a.hate("m"), a["n"]["state"]) == ({"b": 9}, "dead")
