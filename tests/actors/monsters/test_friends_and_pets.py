"""Only enemies are fought; pets; hiding; forced targets; raised monsters."""

import pytest

from actors.units import orders
from tests.support.asking import amounts, refusals, said

WOLF = {"wolf": {"kind": "npc", "faction": "heroes", "stats": {"max_hp": 500}}}
PET = {"summon": "wolf", "pet": True}


def test_a_friends_damage_makes_no_entry_and_sets_no_pet_on_it(arena):
    a = arena(units=WOLF).heroes("ab").dummies("mn")
    a.cast("a", None, PET)
    a.hit("b", "a", 5, targets="ally"), a.hit("b", "wolf-1", 5, targets="ally")
    a.hit("n", "m", 5, targets="ally")
    assert (a.hate("wolf-1"), a.hate("m")) == ({}, {})
    assert a.order("m", orders.SetHate(a.unit("n").id, 5)) == "invalid_target"


def test_in_a_free_for_all_a_pet_and_its_owner_are_friends(arena):
    a = arena(units=WOLF, factions={"heroes": {"hostile": ["heroes"]}}).heroes("ab")
    a.cast("a", None, PET)
    a.cast("a", None, {"damage": 5}, area={"circle": 9})
    assert (a.hit("a", "wolf-1", 5), [e["target"] for e in a.events("damage")]) == (
        "invalid_target",
        ["b"],
    )


def test_a_pet_that_deals_no_damage_stays_while_its_owner_fights(arena):
    a = arena(units=WOLF, hate={"idle_seconds": 2}).heroes("a")
    a.dummies("m", hate={"idle_seconds": 9}).cast("a", None, PET)
    a.hits("m", a=1)
    assert (a.until(8).target("wolf-1"), a.until(12).target("wolf-1")) == ("m", None)


@pytest.mark.parametrize(("hidden", "hate"), [(False, {"a": 1}), (True, {})])
def test_a_pets_killer_turns_on_an_owner_that_it_can_see(arena, hidden, hate):
    a = arena(units=WOLF).heroes("a", buffs=["hidden"] * hidden).dummies("m")
    a.cast("a", None, PET)
    assert a.hits("m", **{"wolf-1": 50}).hits("wolf-1", m=500).hate("m") == hate


@pytest.mark.parametrize("effect", [{"buff": "hidden"}, {"drop_hate": True}])
def test_hiding_or_dropping_hate_ends_the_auto_attack(arena, effect):
    a = arena().heroes("a", stats={"attack": 5}).dummies("m")
    a.attack("a", "m"), a.cast("a", None, effect)
    assert (amounts(a.until(9)), a.target("a")) == ([5], None)


def test_why_says_which_forced_target_overrides_which(arena):
    a = arena().heroes("abc").dummies("m")
    a.cast("a", "m", {"taunt": 6}), a.cast("b", "m", {"taunt": 4}), a.cast("m", "c", {"fixate": 2})
    text = said(a, "m", "target")
    assert "a fixation holds it on c for another 2 s" in text
    assert "a taunt would hold it on a for another 6 s, but a fixation on c overrides that" in text
    assert [a.until(time).target("m") for time in (1, 3, 5)] == ["c", "b", "a"]


def test_a_shorter_taunt_does_not_cut_its_casters_longer_one(arena):
    a = arena().heroes("ab").dummies("m")
    a.cast("a", "m", {"taunt": 6}), a.cast("a", "m", {"taunt": 1})
    assert a.hits("m", b=900).until(5.95).target("m") == "a"


def test_a_monster_raised_in_a_fight_joins_it(arena):
    a = arena().heroes("a").dummies("mn").hits("n", a=5)
    a.kill("m"), a.cast("n", "m", {"resurrect": 50}, targets="dead_ally")
    assert (a.hate("m"), a["m"]["hp"]) == ({"a": 100}, 500_000)


def test_an_effect_that_cannot_apply_is_refused_in_the_trace(arena):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"fixate": 1}), a.cast("m", "a", {"reduce_hate": 1})
    assert refusals(a) == [
        "inline: fixate needs a hate table, and a is a player",
        "inline: a is a player, and has no hate to change",
    ]
