"""H13 to H19."""

import pytest

from actors.units import orders

ZONES = {"field": {}, "cave": {}}


@pytest.mark.parametrize(("amount", "left"), [(98, 2), (99, 1), (100, 1), (-5, 100)])
def test_h13_reduces_to_one_at_the_lowest(arena, amount, left):
    a = arena().heroes("a").dummies("mn").hits("m", a=100).hits("n", a=100)
    a.cast("a", "m", {"reduce_hate": amount})
    assert (a.hate("m"), a.hate("n")) == ({"a": left}, {"a": 100})


def test_h13_on_oneself_reaches_every_hater(arena):
    a = arena().heroes("a").dummies("mn").hits("m", a=100).hits("n", a=20)
    a.cast("a", None, {"reduce_hate": 30})
    assert (a.hate("m"), a.hate("n")) == ({"a": 70}, {"a": 1})


@pytest.mark.parametrize("effect", [{"reduce_hate": 5}, {"drop_hate": True}])
def test_h13_reducing_or_dropping_makes_no_entry_by_itself(arena, effect):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", effect, hate=50)
    assert (a.hate("m"), a.mail("establish")) == ({}, [])


@pytest.mark.parametrize(
    ("effects", "hate"),
    [
        ([{"damage": 100}, {"reduce_hate": 30}], 75),
        ([{"reduce_hate": 30}, {"damage": 100}], 105),
        ([{"drop_hate": True}, {"damage": 100}], 105),
    ],
)
def test_h13_damage_in_the_same_skill_gains_as_usual_in_the_order_written(arena, effects, hate):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", *effects, hate=5)
    assert a.hate("m") == {"a": hate}


def test_h14_halves_at_the_cap_and_not_one_below(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=65534, b=3, c=1)
    assert a.hate("m") == {"a": 65534, "b": 3, "c": 1}
    assert a.hits("m", a=1).hate("m") == {"a": 32768, "b": 2, "c": 1}


def test_h14_a_first_entry_can_reach_a_cap_of_the_worlds_own(arena):
    assert arena(hate={"cap": 101}).heroes("a").dummies("m").hits("m", a=999).hate("m") == {"a": 51}


def test_h15_a_monster_that_dies_clears_every_unit_in_its_table(arena):
    a = arena().heroes("ab").dummies("m", stats={"max_hp": 30}).hits("m", a=10, b=10)
    a.hit("a", "m", 10)
    assert a.mail("clear") == [("clear", "m", "a"), ("clear", "m", "b")]
    assert (a["m"]["state"], a["a"]["state"], a["b"]["state"]) == ("dead", "idle", "idle")


@pytest.mark.parametrize(
    ("leave", "kind"),
    [
        (lambda a: a.kill("a"), "death"),
        (lambda a: a.logout("a"), "logout"),
        (lambda a: a.order("a", orders.ConnectionLost()), "logout"),
        (lambda a: a.teleport("a", (1, 1)), "teleport"),
        (lambda a: a.teleport("a", (0, 0), "cave"), "teleport"),
        (lambda a: a.cast("a", None, skill="feign_death"), "forget"),
    ],
)
def test_h16_every_way_of_leaving_tells_each_hater_and_old_poison_gives_no_hate(arena, leave, kind):
    a = arena(zones=ZONES).heroes("ab").dummies("mn").hits("m", a=50, b=5).hits("n", a=50, b=5)
    a.cast("a", "m", {"buff": "poison"})
    leave(a)
    assert a.mail(kind) == [(kind, "a", "m"), (kind, "a", "n")]
    a.until(6)
    assert a.hate("m") == a.hate("n") == {"b": 5}
    assert a["m"]["hp"] == 1_000_000 - 55 - 50


def test_h16_a_lost_connection_is_a_logout_after_the_linger(arena):
    a = arena(rules={"linger_seconds": 3}).heroes("a", client=True).dummies("m").hits("m", a=5)
    a.order("a", orders.ConnectionLost())
    a.heard("a")
    a.hit("m", "a", 1)
    assert (a.until(2.95).hate("m"), a.heard("a")) == ({"a": 5}, [])
    assert (a.until(3).hate("m"), a.world.players) == ({}, {})


def test_h16_a_hit_in_flight_lands_without_hate(arena):
    a = arena().heroes("a").dummies("m")
    a.hold = True
    # Other mail keeps the monster busy until the attacker has gone.
    a.unbuff("m", "cursed")
    a.unbuff("m", "cursed")
    a.hit("a", "m", 40)
    a.teleport("a", (1, 0))
    a.release()
    assert (a["m"]["hp"], a.hate("m")) == (999_960, {})


def test_h17_removes_the_target_on_the_tick_that_passes_the_leash(arena):
    a = arena().heroes("a", (25, 0)).heroes("b").add("m", "runner", (0, 0), leash=30)
    a.hits("m", a=100, b=5).move("a", (60, 0))
    assert a.until(1).hate("m") == {"a": 100, "b": 5}
    assert (a.until(1.05).hate("m"), a.target("m")) == ({"b": 5}, "b")


def test_h17_spares_the_others_until_they_become_the_target(arena):
    a = arena().heroes("a").heroes("bc", (25, 0)).heroes("d").dummies("m", leash=10)
    a.hits("m", a=100, b=50, c=40, d=30)
    assert len(a.until(1).hate("m")) == 4
    a.logout("a")
    assert (a.hate("m"), a.target("m")) == ({"d": 30}, "d")


def test_h17_an_attack_from_beyond_the_leash_only_resets_it(arena):
    a = arena().heroes("a", (25, 0)).dummies("m", leash=10).hits("m", a=100)
    assert (a["m"]["state"], a["m"]["hp"], a["a"]["hated_by"]) == ("idle", 1_000_000, [])


@pytest.mark.parametrize(("options", "seconds"), [({}, 10), ({"idle_seconds": 2.5}, 2.5)])
def test_h18_removes_the_target_on_time(arena, options, seconds):
    a = arena(hate=options).heroes("a").dummies("m").hits("m", a=5)
    assert a.until(seconds - 0.05).hate("m") == {"a": 5}
    assert a.until(seconds).hate("m") == {}


@pytest.mark.parametrize(
    ("action", "restarts"),
    [
        (lambda a: a.hit("a", "m", 1), True),
        (lambda a: a.cast("a", None, skill="bless"), True),
        (lambda a: a.hit("a", "m", 0), False),
        (lambda a: a.hit("b", "m", 1), False),
        (lambda a: a.hit("m", "a", 1), False),
        (lambda a: a.cast("a", "m", {"reduce_hate": 1}), False),
    ],
    ids=["gain", "buff", "no gain", "another's gain", "its own attack", "the same target again"],
)
def test_h18_what_restarts_the_count(arena, action, restarts):
    a = arena().heroes("ab").dummies("m").hits("m", a=100).until(5)
    action(a)
    assert ("a" in a.until(10).hate("m")) == restarts
    assert "a" not in a.until(15).hate("m")


def test_h18_a_change_of_target_restarts_the_count(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=100, b=5)
    a.until(7).logout("a")
    assert a.until(16.95).hate("m") == {"b": 5}
    assert a.until(17).hate("m") == {}


@pytest.mark.parametrize("order", [1, -1])
def test_h19_feign_death_is_complete_before_the_monster_looks_again(arena, order):
    a = arena().heroes("a").dummies("m", aggressive=True)
    a.cast("a", None, *[{"buff": "hidden"}, {"drop_hate": True}][::order], hate=9)
    assert a.until(2.95).hate("m") == {}


def test_h19_a_furious_taunt_adds_then_retargets_then_removes(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=1000, b=500, c=10)
    a.log.clear()
    a.cast("b", "m", {"furious_taunt": True}, hate=501)
    steps = [(e["ev"], e["target"]) for e in a.log if e["ev"] in ("hate", "retarget")]
    assert steps == [("hate", "b"), ("retarget", "b"), ("hate", "a"), ("hate", "c")]
    assert a.hate("m") == {"b": 1001}


def test_h19_a_taunter_who_is_not_on_top_is_removed_too(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=1000, c=10)
    a.cast("b", "m", {"furious_taunt": True}, hate=999)
    assert (a.hate("m"), a["b"]["hated_by"]) == ({"a": 1000}, [])


def test_h19_what_was_launched_before_a_furious_taunt_gives_no_hate(arena):
    renew = {"renew": {"duration": 5, "period": 1, "effects": [{"heal": 5}]}}
    a = arena(buffs=renew).heroes("abc").dummies("m").hits("m", b=1).hits("b", m=500)
    a.cast("a", "m", {"buff": "poison"})
    a.cast("c", "b", {"buff": "renew"}, targets="ally")
    a.cast("b", "m", {"furious_taunt": True}, hate=99)
    assert (a.until(2).hate("m"), a["m"]["hp"]) == ({"b": 100}, 999_979)
    assert a.hits("m", a=7).until(5).hate("m") == {"b": 100, "a": 7}


def test_h19_hiding_blocks_hostile_targeting_and_drops_no_hate(arena):
    a = arena().heroes("ab").dummies("m", stats={"attack": 10, "attack_interval": 1})
    a.hits("m", a=50).buff("a", "hidden")
    assert a.hit("m", "a", 5) == "unknown_target"
    assert a.heal("b", "a", 0) is None
    assert (a.until(2.95).hate("m")["a"], a.target("m"), a["a"]["hp"]) == (50, "a", 990)
    assert a.until(3)["a"]["hp"] == 980
