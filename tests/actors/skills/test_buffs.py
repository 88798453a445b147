"""Auras, tags, stealth and triggers."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.units import orders
from tests.support.arena import Arena, check_bounds, check_settled

AURAS = {
    "banner": {"aura": {"buff": "brave", "radius": 10}},
    "brave": {"duration": 1, "tags": ["magic"], "modifiers": [{"to": "armor", "add": 5}]},
    "stench": {"aura": {"buff": "sick", "radius": 10, "affects": "enemy"}},
    "sick": {"period": 1, "effects": [{"damage": 5}]},
}
ZONES = {"field": {}, "cave": {}}


def test_an_aura_ends_on_the_tick_that_crosses_its_edge(arena):
    a = arena(buffs=AURAS).heroes("a", buffs=["banner"]).heroes("b", (15, 0)).dummies("m")
    assert (a["a"]["buffs"], a["m"]["buffs"]) == ({"banner": 1, "brave": 1}, {})
    a.move("b", (0, 0))
    assert [a.until(t)["b"]["stats"]["armor"] for t in (0.95, 1, 9)] == [0, 5, 5]
    a.move("a", (-20, 0))
    assert [a.until(t)["b"]["stats"]["armor"] for t in (11, 11.05)] == [5, 0]


@pytest.mark.parametrize(
    "end",
    [
        lambda a: a.kill("a"),
        lambda a: a.logout("a"),
        lambda a: a.unbuff("a", "banner"),
        lambda a: a.teleport("a", (50, 0)),
        lambda a: a.teleport("a", (0, 0), "cave"),
        lambda a: a.teleport("b", (0, 0), "cave"),
    ],
)
def test_an_aura_ends_with_its_owner(arena, end):
    a = arena(buffs=AURAS, zones=ZONES).heroes("a", buffs=["banner"]).heroes("b")
    a.cast("b", None, {"dispel": "magic"})
    assert a["b"]["buffs"] == {"brave": 1}
    end(a)
    assert a["b"]["buffs"] == {}


def test_an_aura_comes_back_with_its_owner_or_its_subject(arena):
    a = arena(buffs=AURAS, zones=ZONES).dummies("m", buffs=["banner"]).dummies("n")
    for name in "mn":
        a.order(name, orders.Reset())
        assert a["m"]["stats"]["armor"] == a["n"]["stats"]["armor"] == 5
        a.kill(name), a.revive(name)
        assert a["m"]["stats"]["armor"] == a["n"]["stats"]["armor"] == 5
    a.teleport("n", (0, 0), "cave"), a.teleport("m", (0, 0), "cave")
    assert a.until(1)["n"]["stats"]["armor"] == 5


def test_a_harmful_aura_gives_hate_only_by_its_ticks_even_after_a_teleport(arena):
    a = arena(buffs=AURAS).heroes("a", buffs=["stench"]).dummies("m")
    assert (a.hate("m"), a.until(1).hate("m")) == ({}, {"a": 5})
    a.teleport("a", (1, 0))
    assert (a.hate("m"), a.until(2).hate("m")) == ({}, {"a": 5})


TAGGED = {
    "x": {"tags": ["curse"]},
    "y": {"tags": ["curse", "magic"]},
    "stun": {"control": "stun"},
    "free": {"duration": 1, "immune": ["stun", "magic"]},
}


@pytest.mark.parametrize(
    ("dispel", "left"),
    [
        ({"dispel": "curse"}, ["stun"]),
        ({"dispel": "curse", "count": 1}, ["x", "stun"]),
        ({"dispel": ["magic", "stun"]}, ["x"]),
    ],
)
def test_dispel_takes_the_newest_with_any_of_the_tags(arena, dispel, left):
    a = arena(buffs=TAGGED).heroes("a", buffs=["x", "y", "stun"]).heroes("b")
    a.cast("b", "a", dispel, targets="ally")
    assert list(a["a"]["buffs"]) == left


def test_immunity_removes_what_is_there_and_keeps_out_more(arena):
    a = arena(buffs=TAGGED).heroes("a", buffs=["x", "y", "stun"])
    a.buff("a", "free"), a.buff("a", "stun")
    assert (list(a["a"]["buffs"]), len(a.events("immune", what="stun"))) == (["x", "free"], 1)
    a.until(1).buff("a", "stun")
    assert "stun" in a["a"]["buffs"]


def test_an_immune_monster_still_takes_the_hate(arena):
    a = arena(buffs=TAGGED).heroes("ab").dummies("m", immune=["stun", "taunt"]).hits("m", b=500)
    a.cast("a", "m", {"buff": "stun"}, {"taunt": 3}, {"furious_taunt": True}, hate=9)
    assert (a["m"]["buffs"], a.hate("m"), a.target("m")) == ({}, {"b": 500, "a": 9}, "b")


@pytest.mark.parametrize(
    ("action", "ends"),
    [
        (lambda a: a.hit("a", "m", 1), True),
        (lambda a: a.attack("a", "m"), True),
        (lambda a: a.cast("m", None, {"damage": 1}, area={"circle": 9}), True),
        (lambda a: a.heal("a", None, 1), False),
    ],
)
def test_stealth_can_end_on_attacking_or_being_hurt(arena, action, ends):
    a = arena(buffs={"sneak": {"hidden": True, "ends_on": ["attack", "hurt"]}})
    action(a.heroes("a", buffs=["sneak"], stats={"attack": 1}).dummies("m"))
    assert (a["a"]["buffs"] == {}) == ends


def trigger(on, *effects, **keys):
    return {"triggers": [{"on": on, "effects": list(effects), **keys}]}


def test_on_hit_fires_for_direct_hits_and_keeps_its_cooldown(arena):
    a = arena(buffs={"x": trigger("hit", {"damage": 1000}, cooldown=2)})
    a.heroes("a", buffs=["x"]).dummies("m").cast("a", "m", {"damage": 1}, {"buff": "poison"})
    assert a.until(1.95).hits("m", a=1).hate("m") == {"a": 1012}
    assert a.until(3).hate("m") == {"a": 1032}
    assert a.hits("m", a=1).hate("m") == {"a": 2033}


def test_a_triggers_chance_follows_the_seed(arena):
    a = arena(buffs={"x": trigger("hit", {"heal": 1}, at="self", chance=25)})
    a.heroes("a", buffs=["x"]).dummies("m")
    for _ in range(400):
        a.hit("a", "m", 1)
    assert 70 < len(a.events("heal", target="a")) < 130


def test_two_units_that_both_strike_back_do_so_once(arena):
    both = {"triggers": [{"on": on, "effects": [{"damage": 10}]} for on in ("hurt", "hit")]}
    a = arena(buffs={"x": both}).heroes("a", buffs=["x"]).dummies("m", buffs=["x"]).hits("m", a=1)
    assert (a["a"]["hp"], a["m"]["hp"]) == (990, 1_000_000 - 11)


def test_on_kill_can_chain_but_only_so_far(arena):
    burst = trigger("kill", {"damage": 99}, at="other", area={"circle": 1})
    a = arena(buffs={"x": burst}).heroes("a", buffs=["x"])
    for n in range(6):
        a.dummies([f"m{n}"], (3 + n, 0), stats={"max_hp": 1})
    a.hit("a", "m0", 1)
    assert [e["who"] for e in a.events("death")] == ["m0", "m1", "m2", "m3"]


def test_on_expiry_is_the_casters_work_and_a_dispel_prevents_it(arena):
    bomb = trigger("expire", {"damage": "caster.attack"}, area={"circle": 2})
    a = arena(buffs={"bomb": bomb | {"duration": 1, "tags": ["magic"]}})
    a.heroes("a", stats={"attack": 50}).dummies("mn").dummies("o", (9, 0))
    a.cast("a", "m", {"buff": "bomb"}), a.cast("a", "o", {"buff": "bomb"})
    a.cast("o", None, {"dispel": "magic"})
    assert [a.until(1).hate(name) for name in "mno"] == [{"a": 51}, {"a": 50}, {"a": 1}]


NAMES = ["x", "y", "z"]
effects = st.sampled_from(
    [
        *({"damage": amount} for amount in (1, 60)),
        {"damage": 5, "on": "caster"},
        {"heal": 30},
        *({"buff": name, "on": on} for name in NAMES for on in ("target", "caster")),
    ]
)
triggers = st.fixed_dictionaries(
    {
        "on": st.sampled_from(["hit", "hurt", "kill", "expire"]),
        "at": st.sampled_from(["self", "other"]),
        "effects": st.lists(effects, min_size=1, max_size=3),
    },
    optional={"area": st.just({"circle": 9})},
)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(st.lists(st.lists(triggers, min_size=1, max_size=3), min_size=3, max_size=3), st.integers())
def test_no_chain_of_triggers_runs_without_end(each_buffs_triggers, order):
    shared = {"duration": 0.5, "reflect_percent": 100, "extra_damage_percent": 100}
    buffs = {n: shared | {"triggers": t} for n, t in zip(NAMES, each_buffs_triggers, strict=True)}
    a = Arena(buffs=buffs, shuffle=Random(order))
    a.heroes("ab", buffs=NAMES).dummies("mn", buffs=NAMES, stats={"max_hp": 200})
    a.hits("m", a=20).hit("n", "b", 20)
    for tick in range(1, 61):
        check_bounds(a.until(tick / 20).world)
        assert not a.world.overloaded
    a.log.clear()
    assert (a.until(9).events("trigger"), a.world.crashes) == ([], 0)
    check_settled(a.world)
