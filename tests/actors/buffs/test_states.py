"""S7: states, factions, what a buff outlasts, items' skills, diminishing and summons' summons."""

import pytest

from actors.units import orders
from combat.loadout import Loadout
from protocol import commands
from tests.support.asking import amounts, refusals, said

BUFFS = {
    **{state: {"duration": 2, "states": [state]} for state in ("invulnerable", "untargetable")},
    **{state: {"duration": 2, "states": [state]} for state in ("disarmed", "feared", "taunted")},
    "nimble": {"duration": 2, "states": ["casts_moving"]},
    "submerged": {"duration": 30, "states": ["untargetable"]},
    "rooted": {"duration": 1, "control": "root"},
    "dazed": {"duration": 4, "control": "stun"},
    "charmed": {"duration": 5, "faction": "heroes"},
    "outlaw": {"duration": 5, "faction": "beasts"},
    "heap": {"max_stacks": 9, "keeps": ["death"], "modifiers": [{"to": "max_hp", "add": 100}]},
}


@pytest.fixture
def a(arena):
    return arena(buffs=BUFFS).heroes("a", client=True, stats={"attack": 10, "attack_interval": 1})


def test_the_invulnerable_take_no_damage_but_all_else(a):
    a.dummies("m").buff("m", "invulnerable")
    a.cast("a", "m", {"damage": 50}, {"buff": "poison"})
    assert (amounts(a.until(1)), a.hate("m"), amounts(a.until(3))[-1]) == ([], {"a": 1}, 10)
    assert a.heard("a", "immune")[0]["what"] == "damage"
    assert "no damage: m is invulnerable" in said(a, "a")


def test_the_untargetable_are_missed_by_aim_areas_and_projectiles(a):
    a.dummies("mn").hit("a", "m", 5, speed=10)
    a.attack("a", "m"), a.buff("m", "untargetable")
    assert (a.hit("a", "m", 5), a.target("a")) == ("invalid_target", None)
    a.hit("a", "n", 5, area={"circle": 2})
    assert (amounts(a.until(1), "m"), a.heal("n", "m", 1)) == ([10], None)
    assert "m is untargetable by untargetable" in said(a, "m")


def test_a_boss_that_cannot_be_hit_does_not_time_out(a):
    a.dummies("m").hits("m", a=5).buff("m", "submerged")
    assert (a.until(39.9).hate("m"), a.until(40).hate("m")) == ({"a": 5}, {})


def test_the_disarmed_cast_but_do_not_swing(a):
    a.dummies("m").buff("a", "disarmed")
    assert (a.attack("a", "m"), a.hit("a", "m", 1)) == (None, None)
    assert (amounts(a.until(1.95)), amounts(a.until(2))) == ([1], [1, 10])


def test_the_feared_run_from_the_caster_and_take_no_commands(a):
    a.dummies("m").hit("a", "m", 1, cast_time=1)
    a.cast("m", "a", {"buff": "feared"})
    assert {a.move("a", (9, 0)), a.hit("a", "m", 1), a.order("a", commands.Stop())} == {
        "controlled"
    }
    a.until(0.5).buff("a", "rooted")
    assert (a.until(5)["a"]["at"], amounts(a)) == ([-5, 0], [])


def test_a_feared_monster_comes_back(a):
    a.add("m", "runner", (2, 0), stats={"attack_range": 2}).cast("a", "m", {"buff": "feared"})
    assert (a.until(2)["m"]["at"], a.until(6)["m"]["at"]) == ([12, 0], [2, 0])


def test_a_taunted_player_chases_and_swings_at_the_caster(a):
    a.dummies("m", (10, 0)).dummies("n").move("a", (-9, 0))
    a.cast("m", "a", {"buff": "taunted"})
    assert {a.move("a", (0, 0)), a.attack("a", "n"), a.hit("a", "n", 1)} == {"controlled"}
    assert (amounts(a.until(1.5), "m"), a["a"]["at"]) == ([10], [5, 0])
    assert a.until(2).move("a", (0, 0)) is None


def test_a_taunt_does_not_outlast_its_caster(a):
    a.dummies("m").cast("m", "a", {"buff": "taunted"})
    a.kill("m")
    assert a.move("a", (1, 0)) is None


def test_a_taunted_monster_is_held_until_the_buff_ends(a):
    a.heroes("b").dummies("m").dummies("n", immune=["taunt"]).hits("m", a=500).hits("n", a=500)
    a.cast("b", "m", {"buff": "taunted"}, area={"circle": 1})
    assert (a.target("m"), a.target("n"), a.hate("m")) == ("b", "a", {"a": 500, "b": 1})
    assert a.until(2).target("m") == "a"


def test_casting_on_the_move(a):
    a.dummies("m").buff("a", "nimble")
    a.move("a", (0, 20)), a.hit("a", "m", 1, cast_time=1), a.move("a", (0, 25))
    a.until(1.5).hit("a", "m", 2, cast_time=1)
    assert [event["outcome"] for event in a.until(3).events("cast_end")] == ["done", "interrupted"]


def test_a_charmed_monster_fights_its_friends_and_then_its_charmer(a):
    a.dummies("m", aggressive=True, stats={"attack": 7}).dummies("n").hits("m", a=100)
    a.cast("a", "m", {"buff": "charmed"})
    assert (a.until(1).hate("m").keys(), a["m"]["hp"], a["a"]["hated_by"]) == ({"n"}, 999_900, [])
    assert a.hit("a", "m", 1) == "invalid_target"
    assert (a.until(5).hate("m").keys(), a.hate("n"), a["m"]["hp"]) == ({"a"}, {}, 999_900)
    assert [event["faction"] for event in a.heard("a", "faction")] == ["heroes", "beasts"]


def test_a_pet_changes_sides_with_its_owner(a):
    a.heroes("b").dummies("m").cast("a", None, {"summon": "guard", "pet": True})
    a.attack("a", "m"), a.buff("a", "outlaw")
    assert (a.hate("guard-1"), a.hate("m"), a.target("a")) == ({}, {}, None)
    assert (a.hit("b", "guard-1", 1), a.hate("guard-1")) == (None, {"b": 1})
    assert (a.until(5).hit("b", "guard-1", 1), a.hate("guard-1")) == ("invalid_target", {})


def test_a_buff_may_outlast_death(a):
    a.buff("a", "heap"), a.buff("a", "heap"), a.buff("a", "blessed"), a.kill("a")
    assert (a["a"]["buffs"], a["a"]["hp"]) == ({"heap": 2}, 0)
    a.revive("a")
    assert (a["a"]["buffs"], a["a"]["hp"]) == ({"heap": 2}, 1200)


def test_an_item_gives_skills_and_buffs_while_it_is_worn(arena):
    items = {"wand": {"skills": ["bless"], "buffs": ["cursed"]}}
    a = arena(items=items).heroes("a")
    bless = commands.Cast(skill="bless")
    assert a.order("a", bless) == "unknown_skill"
    a.order("a", orders.Refit(Loadout("hero", equipment=("wand",))))
    assert (a["a"]["buffs"], a.order("a", bless)) == ({"cursed": 1}, None)
    a.order("a", orders.Refit(Loadout("hero", equipment=())))
    assert (a["a"]["buffs"], a.order("a", bless)) == ({"blessed": 1}, "unknown_skill")


def test_diminishing_counts_for_each_unit_from_the_end_of_the_last(arena):
    rules = {"diminish": {"stun": {"percents": [100, 50, 0], "reset": 5}}}
    a = arena(buffs=BUFFS, rules=rules).heroes("ab")
    for time, who in ((0, "a"), (8.95, "a"), (8.95, "b"), (15.9, "a"), (15.95, "a")):
        a.until(time).buff(who, "dazed")
    assert [event["remaining"] for event in a.events("buff")] == [4, 2, 4, 4]
    assert len(a.events("immune")) == 1
    assert "dazed lasts 50% of 4 s, as stun number 2 in a row on a" in said(a, "a", "effects")


def test_summons_summon_within_their_first_summoners_limit(arena):
    a = arena().heroes("a").dummies("m").hits("m", a=1)
    a.cast("m", None, {"summon": "dummy", "count": 30})
    a.cast("dummy-1", None, {"summon": "dummy", "count": 30})
    assert (len(a.world.units), len(refusals(a))) == (52, 1)
    a.kill("m")
    assert (len(a.world.units), a.world.zone("world").summoned) == (2, {})
