"""H5 to H12."""

import pytest


def test_h5_sight_fires_on_the_tick_that_reaches_its_edge(arena):
    a = arena().heroes("a", (20, 0)).dummies("m", (0, 0), aggressive=True)
    a.move("a", (0, 0))
    assert a.until(1.95).hate("m") == {}
    assert a.until(2).hate("m") == {"a": 100}


@pytest.mark.parametrize(("distance", "hate"), [(10, {"a": 100}), (10.001, {})])
def test_h5_sight_fires_when_the_monster_spawns(arena, distance, hate):
    a = arena().heroes("a", (0, distance)).dummies("m", (0, 0), aggressive=True)
    assert a.hate("m") == hate


def test_h5_ignores_friends_neutrals_and_the_dead(arena):
    a = arena(factions={"monks": {}}).heroes("a").heroes("b", faction="monks").dummies("n")
    a.kill("a")
    assert a.dummies("m", aggressive=True).hate("m") == {}
    a.revive("a")
    assert a.hate("m") == {"a": 100}


def test_h5_makes_new_entries_only(arena):
    a = arena().heroes("a", (20, 0)).dummies("m", (0, 0), aggressive=True).hits("m", a=7)
    a.move("a", (0, 0))
    assert a.until(5).hate("m") == {"a": 7}


def test_h5_is_an_edge_so_standing_in_sight_does_not_fire_again(arena):
    a = arena().heroes("b", (20, 0)).heroes("a").dummies("m", aggressive=True).hits("m", b=500)
    a.cast("a", None, {"drop_hate": True})
    a.move("a", (1, 1))
    assert a.until(2).hate("m") == {"b": 500}
    a.move("a", (-10, 0))
    a.until(5).move("a", (0, 0))
    assert a.until(7).hate("m") == {"b": 500, "a": 100}


def test_h5_fires_when_a_hidden_unit_shows_itself(arena):
    a = arena().heroes("a")
    a.buff("a", "hidden")
    assert a.dummies("m", aggressive=True).until(2.95).hate("m") == {}
    assert a.until(3).hate("m") == {"a": 100}


def test_h5_fires_when_the_monster_gets_home_and_not_on_the_way(arena):
    a = arena().heroes("a", (25, 0)).add("m", "runner", (0, 0), aggressive=True).hits("m", a=1)
    a.until(4).logout("a")
    a.heroes("b", (5, 0))
    assert a.until(7.95).hate("m") == {}
    assert a.until(8).hate("m") == {"b": 100}


def test_h5_a_walking_monster_sees_a_unit_that_stands_still(arena):
    a = (
        arena()
        .heroes("a", (25, 0))
        .heroes("b", (20, 0))
        .add("m", "runner", (0, 0), aggressive=True)
    )
    assert a.hits("m", a=500).until(1.95).hate("m") == {"a": 500}
    assert a.until(2).hate("m") == {"a": 500, "b": 100}


def test_h5_a_fast_runner_is_seen_across_grid_cells(arena):
    a = arena().heroes("a", (-200, -65), stats={"move_speed": 100})
    a.dummies("m", (0, -63), aggressive=True, sight=3).move("a", (200, -65))
    assert a.until(2).hate("m") == {"a": 100}


def test_h5_sight_beyond_the_leash_waits_instead_of_looping(arena):
    a = arena().heroes("a", (15, 0)).dummies("m", (0, 0), aggressive=True, sight=20, leash=10)
    assert a.until(1).events("mail") == []
    a.move("a", (0, 0))
    assert a.until(2).hate("m") == {"a": 100}


def test_h6_a_swing_gives_its_damage_after_mitigation_and_before_shields(arena):
    a = arena(buffs={"bubble": {"shield": 15}}).heroes("a", stats={"attack": 40})
    a.dummies("m", stats={"armor": 100}).buff("m", "bubble")
    a.attack("a", "m")
    assert (a.hate("m"), a["m"]["hp"]) == ({"a": 20}, 999_995)


def test_h7_the_skills_hate_counts_once_per_cast(arena):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"damage": 10}, {"damage": 20}, {"buff": "cursed"}, hate=5)
    assert a.hate("m") == {"a": 35}


@pytest.mark.parametrize(("hate", "first", "second"), [(0, 1, 1), (1, 1, 2), (20, 20, 40)])
def test_h7_only_a_new_entry_has_the_floor_of_one(arena, hate, first, second):
    a = arena().heroes("a").dummies("m")
    a.hit("a", "m", 0, hate=hate)
    assert a.hate("m") == {"a": first}
    a.hit("a", "m", 0, hate=hate)
    assert a.hate("m") == {"a": second}


def test_h7_periodic_ticks_give_only_their_amount(arena):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"buff": "poison"}, hate=7)
    assert a.until(6).hate("m") == {"a": 57}


def test_h7_nothing_hates_itself(arena):
    a = arena().dummies("m")
    a.cast("m", None, {"damage": 10})
    assert (a.hate("m"), a["m"]["hp"]) == ({}, 999_990)


@pytest.mark.parametrize("effects", [[], [{"buff": "cursed"}]])
def test_h8_a_debuff_or_a_taunt_gives_the_skills_hate_to_the_victim_only(arena, effects):
    a = arena().heroes("a").dummies("m").add("g", "guard", (0, 0)).hits("g", m=5)
    a.cast("a", "m", *effects, hate=40)
    assert (a.hate("m"), a.hate("g")) == ({"a": 40}, {"m": 5})


def wounded(arena, **keys):
    return (
        arena(**keys).heroes("ab").dummies("mn").hits("m", a=900).hits("n", a=900).hits("a", m=50)
    )


def test_h9_goes_in_full_to_every_hater_without_overhealing(arena):
    a = wounded(arena)
    a.heal("b", "a", 51, hate=3)
    assert a.hate("m") == a.hate("n") == {"a": 900, "b": 53}
    assert a.mail("assist") == [("assist", "a", "m"), ("assist", "a", "n")]


def test_h9_the_healed_unit_may_be_the_caster(arena):
    a = wounded(arena)
    a.heal("a", None, 30)
    assert a.hate("m") == {"a": 930}


def test_h9_a_heal_that_restores_nothing_still_makes_an_entry(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=9)
    a.heal("b", "a", 500)
    assert a.hate("m") == {"a": 9, "b": 1}


def test_h9_healing_a_unit_that_nobody_hates_is_free(arena):
    a = wounded(arena).hits("b", m=50).heroes("c")
    a.heal("c", "b", 50, hate=9)
    assert a["c"]["hated_by"] == []


def test_h9_regeneration_and_lifesteal_count_for_nothing(arena):
    a = arena().heroes("a", stats={"hp_regen": 10, "lifesteal": 50}).dummies("m").hits("a", m=500)
    a.hits("m", a=100).until(5)
    assert (a["a"]["hp"], a.hate("m")) == (600, {"a": 100})


def test_h9_a_periodic_heal_gives_what_each_tick_restores(arena):
    a = wounded(arena, buffs={"renew": {"duration": 3, "period": 1, "effects": [{"heal": 20}]}})
    a.cast("b", "a", {"buff": "renew"}, targets="ally", hate=4)
    assert a.until(3).hate("m") == {"a": 900, "b": 54}


def test_h10_a_buff_and_a_heal_in_one_skill_count_its_hate_once(arena):
    a = wounded(arena)
    a.cast("b", "a", skill="bless")
    assert a.hate("n") == {"a": 900, "b": 30}
    a.cast("b", "a", {"buff": "blessed"}, {"heal": 10}, targets="ally", hate=30)
    assert a.hate("n") == {"a": 900, "b": 70}


def test_hate_dealt_applies_to_h6_to_h10_and_not_to_sight_or_help(arena):
    loud = {"loud": {"modifiers": [{"to": "hate_dealt", "percent": 15}]}}
    a = arena(buffs=loud).heroes("a", stats={"attack": 50})
    a.buff("a", "loud")
    a.dummies("m", aggressive=True).dummies("n").hits("a", m=500)
    a.attack("a", "m")
    a.hit("a", "m", 25, hate=25)
    a.cast("a", "m", {"buff": "cursed"}, hate=20)
    a.heal("a", None, 100)
    a.cast("a", "a", skill="bless")
    a.cast("m", None, skill="call_help")
    gains = [e["new"] - e["old"] for e in a.events("hate", who="m")]
    assert (gains, a.hate("n")) == ([100, 58, 58, 23, 115, 35], {"a": 100})


def test_h11_reaches_its_own_faction_within_the_radius(arena):
    a = arena(factions={"bandits": {"hostile": ["heroes"]}}).heroes("a").dummies("m", (0, 0))
    a.dummies(["edge"], (15, 0)).dummies(["beyond"], (15.001, 0))
    a.dummies(["deaf"], answers_help=False).dummies(["bandit"], faction="bandits")
    a.add("friend", "hero", (1, 1), faction="beasts").dummies(["dead"]).kill("dead")
    a.hits("m", a=5000).cast("m", None, skill="call_help")
    assert a.mail("help") == [("help", "m", "edge")]
    assert (a.hate("edge"), a.hate("m")) == ({"a": 100}, {"a": 5000})


def test_h11_retargets_once_after_all_the_gains(arena):
    a = arena().heroes("abc").dummies("mn").hits("m", a=3, b=2, c=1).hits("n", c=1)
    a.cast("m", None, skill="call_help")
    assert a.hate("n") == {"c": 101, "a": 100, "b": 100}
    assert a.retargets("n") == [("first_entry", "c"), ("help", "c")]


@pytest.mark.parametrize("skill", ["call_help", "rally"])
def test_h11_and_h12_do_nothing_from_an_empty_table(arena, skill):
    a = arena().heroes("ab").dummies("mn", team="pack").hits("n", a=100, b=105)
    a.cast("m", None, skill=skill)
    assert (a.hate("n"), a.target("n")) == ({"a": 100, "b": 105}, "a")
    assert a.mail("help", "rally") == []


def test_h12_clears_then_establishes_and_retargets_once(arena):
    a = arena().heroes("abc").dummies("m", team="pack")
    a.dummies("n", (30, 0), team="pack", answers_help=False)
    a.hits("m", a=500, b=520).hits("n", a=1, c=900).log.clear()
    a.cast("m", None, skill="rally")
    assert [(kind, to) for kind, _, to in a.mail("clear", "establish")] == [
        ("clear", "a"),
        ("clear", "c"),
        ("establish", "b"),
        ("establish", "a"),
    ]
    assert (a.hate("n"), a.retargets("n")) == ({"b": 520, "a": 500}, [("rally", "b")])
    assert (a["n"]["hp"], a.events("reset")) == (999_099, [])


def test_h12_restarts_the_idle_count_even_for_the_same_target(arena):
    a = arena().heroes("a").dummies("mn", team="pack").hits("m", a=5).hits("n", a=5)
    a.until(9).cast("m", None, skill="rally")
    assert a.until(18.95).hate("n") == {"a": 5}
    assert a.until(19).hate("n") == {}


def test_h12_leaves_out_refused_entries_and_resets_if_none_remains(arena):
    a = arena().heroes("a", hate={"table_size": 1}).heroes("b").dummies("mno", team="pack")
    a.hits("m", a=50).hits("n", b=70).hits("o", a=5)
    a.cast("m", None, skill="rally")
    assert (a.hate("n"), a["n"]["hp"], a["b"]["hated_by"]) == ({}, 1_000_000, [])
    assert (a["o"]["state"], a["o"]["hp"]) == ("idle", 999_995)


def test_h12_a_smaller_table_takes_the_highest_entries(arena):
    a = arena().heroes("abc").dummies("m", team="pack").hits("m", a=1, b=3, c=2)
    a.dummies("n", team="pack", hate={"table_size": 2}).cast("m", None, skill="rally")
    assert a.hate("n") == {"b": 3, "c": 2}
