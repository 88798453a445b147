"""H1 to H4."""

import pytest

from actors.explain.snapshot import inspect

CONTROLS = {
    "stunned": {"control": "stun"},
    "slowed": {"modifiers": [{"to": "move_speed", "add": -4}]},
}


def derived(arena, name):
    details = inspect(arena.unit(name))
    return [details[key] for key in ("target", "top", "top_value", "second_value", "ratio")]


def test_h1_every_change_refreshes_the_derived_values(arena):
    a = arena().heroes("ab").dummies("m")
    assert derived(a, "m") == [None, None, 0, 0, None]
    a.hits("m", a=100)
    assert derived(a, "m") == ["a", "a", 100, 0, None]
    a.hits("m", b=105)
    assert derived(a, "m") == ["a", "b", 105, 100, 1.05]
    a.logout("b")
    assert derived(a, "m") == ["a", "a", 100, 0, None]


def test_h2_both_sides_are_linked_by_real_messages(arena):
    a = arena().heroes("a").dummies("m").hits("m", a=1)
    assert a.mail("establish", "accept") == [("establish", "m", "a"), ("accept", "a", "m")]
    assert (a.hate("m"), a["a"]["hated_by"], a["a"]["state"]) == ({"a": 1}, ["m"], "combat")


def test_h2_players_hate_nobody(arena):
    a = arena().heroes("a").dummies("m").hits("a", m=50)
    assert (a.hate("a"), a["m"]["hated_by"], a["a"]["state"]) == ({}, [], "idle")


def lure(a, to=(20, 0)):
    """A runner that has chased `a` to 15 m from home by t = 3."""
    return a.add("a", "hero", to).add("m", "runner", (0, 0), stats={"max_mana": 50}).hits("m", a=9)


def test_h3_resets_everything_as_it_turns_home(arena):
    a = lure(arena(skills={"roar": {"targets": "self", "cost": 20, "cooldown": 99}})).until(3)
    a.cast("a", "m", {"buff": "cursed"})
    a.cast("m", None, skill="roar")
    a.logout("a")
    m = a["m"]
    assert (m["state"], m["hp"], m["mana"], m["buffs"]) == ("returning", 1_000_000, 50, {})
    assert a.until(6).cast("m", None, skill="roar") is None


def test_h3_walks_home_at_its_own_unbuffed_speed(arena):
    a = lure(arena(buffs=CONTROLS)).until(3)
    a.buff("m", "slowed")
    a.buff("m", "stunned")
    a.logout("a")
    assert (a.until(5.95)["m"]["state"], a["m"]["at"]) == ("returning", [0.25, 0])
    assert (a.until(6)["m"]["state"], a["m"]["at"]) == ("idle", [0, 0])


def test_h3_nothing_can_hate_buff_or_hold_it_on_the_way(arena):
    a = lure(arena(buffs=CONTROLS)).heroes("b").dummies("n").until(3)
    a.logout("a")
    a.add("g", "guard", (12, 9.5), aggressive=True, sight=10)
    a.cast("b", "m", {"buff": "stunned"}, {"furious_taunt": True}, hate=500)
    a.cast("n", "m", {"buff": "blessed"}, targets="ally")
    assert a.buff("m", "stunned") == "returning"
    assert (a["m"]["buffs"], a.hate("m"), a.hate("g")) == ({}, {}, {})
    assert a.until(6)["m"]["state"] == "idle"


def test_h3_tells_those_who_hate_it_to_forget_it(arena):
    a = arena().heroes("a").dummies("m").add("g", "guard", (0, 0))
    a.hits("m", a=5).hits("g", m=5).logout("a")
    assert a.mail("forget") == [("forget", "m", "g")]
    assert (a.hate("g"), a["g"]["state"]) == ({}, "idle")


def test_h3_one_at_home_arrives_at_once(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=5)
    a.logout("a")
    a.hits("m", b=7)
    assert (a.hate("m"), a["m"]["hp"]) == ({"b": 7}, 999_993)


@pytest.mark.parametrize("speed", [0, 0.1])
@pytest.mark.parametrize(("options", "seconds"), [({}, 30), ({"return_seconds": 4}, 4)])
def test_h3_one_still_away_is_put_home(arena, speed, options, seconds):
    a = arena(hate=options).heroes("a").dummies("m", stats={"move_speed": speed}).hits("m", a=5)
    a.teleport("m", (20, 0))
    a.logout("a")
    assert a.until(seconds - 0.05)["m"]["state"] == "returning"
    assert (a.until(seconds)["m"]["state"], a["m"]["at"]) == ("idle", [3, 0])


def test_h4_a_hate_table_holds_twenty(arena):
    names = [f"p{n}" for n in range(21)]
    a = arena().heroes(names).dummies("m").hits("m", **dict.fromkeys(names, 10))
    assert list(a.hate("m")) == names[:20]
    assert (a["p20"]["state"], a["m"]["hp"]) == ("idle", 1_000_000 - 210)


def test_h4_a_hated_by_table_holds_twenty(arena):
    names = [f"m{n:02}" for n in range(21)]
    a = arena().heroes("a").dummies(names)
    for name in names:
        a.hit("a", name, 10)
    assert a["a"]["hated_by"] == names[:20]
    assert a.events("hate_refused", who="m20", reason="hated_by_full")


def test_h4_a_refused_entry_never_counted(arena):
    a = arena().heroes("a", hate={"table_size": 1}).heroes("b").dummies("mno").hits("n", a=1)
    a.hits("m", b=10)
    a.cast("a", "m", {"damage": 70_000}, {"furious_taunt": True})
    a.hits("o", a=50)
    assert (a.hate("m"), a.target("m"), a["m"]["hp"]) == ({"b": 10}, "b", 929_990)
    assert (a["o"]["hp"], a.events("state", who="o"), a.events("reset")) == (999_950, [], [])


def full_table(arena):
    a = arena(hate={"table_size": 3, "when_full": "replace_lowest"}).heroes("abcd").dummies("m")
    a.hits("m", a=100, b=104, c=102)
    assert a.target("m") == "a"
    return a


def test_h4_replace_lowest_needs_more_than_the_lowest_that_is_not_the_target(arena):
    a = full_table(arena).hits("m", d=102)
    assert a.hate("m") == {"a": 100, "b": 104, "c": 102}
    a.hits("m", d=103)
    assert (a.hate("m"), a["c"]["hated_by"]) == ({"a": 100, "b": 104, "d": 103}, [])


def test_h4_replace_lowest_never_evicts_the_only_target(arena):
    a = arena(hate={"table_size": 1, "when_full": "replace_lowest"}).heroes("ab").dummies("m")
    assert a.hits("m", a=1, b=5000).hate("m") == {"a": 1}


def test_h4_a_newcomer_that_is_refused_evicts_nobody(arena):
    a = full_table(arena).heroes("e", hate={"table_size": 1}).dummies("n").hits("n", e=1)
    assert a.hits("m", e=900).hate("m") == {"a": 100, "b": 104, "c": 102}


def test_h4_two_newcomers_at_once_compete_for_the_places(arena):
    a = full_table(arena).heroes("e")
    a.hold = True
    a.hits("m", d=900, e=103).release()
    assert a.hate("m") == {"d": 900, "b": 104, "e": 103}


def test_a_unit_can_have_its_own_options(arena):
    a = arena(hate={"initial": 7, "table_size": 1}).heroes("ab", hate={"table_size": 2})
    a.dummies("m", aggressive=True).dummies("n", aggressive=True, hate={"table_size": 2})
    assert (a.hate("m"), a.hate("n")) == ({"a": 7}, {"a": 7, "b": 7})
