"""Areas, projectiles, channels, charges, dashes, summons, pets and resurrection."""

import pytest

from actors.units import orders
from protocol import commands

HIT = {"damage": 100}
BUFFS = {"root": {"control": "root"}, "stun": {"control": "stun"}}
UNITS = {"imp": {"kind": "npc", "faction": "beasts", "stats": {"attack": 7, "attack_range": 2}}}


def struck(a):
    return {e["target"]: e["amount"] for e in a.events("damage")}


@pytest.mark.parametrize(
    ("area", "inside", "outside"),
    [
        ({"circle": 5}, [(0, 15), (3, 6)], [(0, 15.01), (0, 4.99)]),
        ({"cone": 12, "angle": 90}, [(0, 12), (5, 5), (0, 0)], [(0, 12.01), (5.01, 5), (0, -1)]),
        ({"line": 20, "width": 4}, [(2, 20), (-2, 0)], [(2.01, 9), (0, 20.01), (0, -0.01)]),
    ],
)
@pytest.mark.parametrize("at_ground", [True, False])
def test_each_shape_includes_its_edge(arena, area, inside, outside, at_ground):
    a = arena().heroes("ab").dummies("m", (0, 10))
    for number, at in enumerate(inside + outside):
        a.dummies([f"n{number}"], at)
    a.cast("a", None if at_ground else "m", HIT, area=area, at=(0, 10) if at_ground else None)
    assert set(struck(a)) == {"m", *(f"n{number}" for number in range(len(inside)))}


def test_falloff_goes_from_the_target_outwards_and_formulas_see_the_count(arena):
    a = arena().heroes("a").dummies("o", (7, 0)).dummies("p", (9, 0)).dummies("nm", (5, 0))
    area = {"circle": 9, "falloff": 50, "max_targets": 3}
    a.cast("a", "m", {"damage": "1200 / cast.hits + 4 * cast.hit_index"}, area=area, hate=5)
    assert (struck(a), a.hate("o")) == ({"m": 400, "n": 202, "o": 102}, {"a": 107})


def test_an_area_heal_gives_hate_for_each_ally(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=900, b=5).hits("a", m=50).hits("b", m=20)
    a.cast("c", None, {"heal": 30}, area={"circle": 5, "affects": "ally"}, hate=1)
    assert (a.hate("m")["c"], a["m"]["hp"]) == (31 + 21, 1_000_000 - 905)


def test_a_ground_target_is_checked(arena):
    a = arena().heroes("a").dummies("m")
    assert a.cast("a", None, HIT, area={"circle": 1}, at=(30.01, 0)) == "out_of_range"
    assert a.cast("a", None, HIT, targets="enemy", at=(1, 0)) == "invalid_target"
    assert a.cast("a", None, HIT, targets="ground", area={"circle": 1}) == "invalid_target"


def test_a_projectile_follows_its_target_and_one_at_the_ground_can_be_dodged(arena):
    a = arena().heroes("a", (20, 0)).dummies("m", (0, 0))
    a.cast("m", "a", HIT, speed=10)
    a.cast("m", None, {"damage": 7}, speed=10, at=(20, 0), area={"circle": 3})
    a.move("a", (20, 50))
    assert (a.until(1.95)["a"]["hp"], a.until(2)["a"]["hp"]) == (1000, 900)


@pytest.mark.parametrize("leave", ["logout", "kill"])
def test_a_projectile_outlives_its_caster_without_hate(arena, leave):
    a = arena().heroes("a").dummies("m", (20, 0))
    a.cast("a", "m", HIT, speed=10)
    getattr(a, leave)("a")
    assert (a.until(2)["m"]["hp"], a.hate("m")) == (999_900, {})


def test_a_projectile_does_not_hit_a_respawn(arena):
    a = arena().heroes("a").dummies("m", (20, 0), respawn=1)
    a.cast("a", "m", HIT, speed=10)
    a.kill("m")
    assert a.until(3)["m"]["hp"] == 1_000_000


CHANNEL = {"channel": {"duration": 3, "period": 1}, "cost": 10, "hate": 5}


def test_a_channel_pays_first_and_pulses_to_its_end(arena):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", HIT, cast_time=0.5, **CHANNEL)
    assert (a.until(0.5)["a"]["mana"], a.until(3.45).hit("a", "m", 1)) == (90, "casting")
    assert [e["t"] for e in a.until(9).events("damage")] == [1.5, 2.5, 3.5]
    assert a.hate("m") == {"a": 305}


@pytest.mark.parametrize(
    "end",
    [
        lambda a: a.move("a", (1, 0)),
        lambda a: a.cast("m", "a", {"interrupt": True}),
        lambda a: a.buff("a", "stun"),
        lambda a: a.teleport("m", (35, 0)),
    ],
)
def test_a_channel_can_be_broken(arena, end):
    a = arena(buffs=BUFFS).heroes("a").dummies("m")
    a.cast("a", "m", HIT, **CHANNEL)
    end(a.until(1.5))
    assert (len(a.until(5).events("damage")), a["a"]["mana"]) == (1, 90)


@pytest.mark.parametrize(("release_at", "damage"), [(0, 10), (0.75, 85), (None, 210)])
def test_a_charge_grows_until_it_is_released_or_full(arena, release_at, damage):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"damage": "10 + 100 * cast.charged"}, charge=2)
    if release_at is not None:
        a.until(release_at).order("a", commands.Release())
    assert a.until(2).hate("m") == {"a": damage}
    assert a.order("a", commands.Release()) == "not_charging"


def test_the_global_cooldown_spares_skills_that_opt_out(arena):
    a = arena(rules={"global_cooldown": 1}).heroes("a").dummies("m").hits("m", a=1).until(0.95)
    assert (a.cast("a", None, skill="bless"), a.hit("a", "m", 1, global_cooldown=False)) == (
        "on_cooldown",
        None,
    )
    assert a.until(1).hit("a", "m", 1) is None


def test_an_effect_can_be_turned_on_the_caster(arena):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", HIT, {"buff": "blessed", "on": "caster"}, {"damage": 30, "on": "caster"})
    assert (a["a"]["buffs"], a["a"]["hp"], a["m"]["buffs"]) == ({"blessed": 1}, 970, {})


def test_a_dash_is_fast_and_a_root_stops_or_forbids_it(arena):
    a = arena(buffs=BUFFS).heroes("a").dummies("m", (21, 0))
    a.cast("a", "m", {"dash": 20})
    a.buff("a", "blessed")
    assert a.until(1)["a"]["at"] == [20, 0]
    a.cast("a", None, {"dash": 20}, at=(0, 0))
    a.until(1.5).buff("a", "root")
    assert (a.until(3)["a"]["at"], a.cast("a", "m", {"dash": 20})) == ([10, 0], "controlled")


def test_resurrection(arena):
    a = arena().heroes("ab").dummies("m")
    effects = ({"resurrect": 25}, {"buff": "blessed"})
    assert a.cast("a", "b", *effects, targets="dead_ally") == "invalid_target"
    a.kill("b")
    a.cast("a", "b", *effects, targets="dead_ally")
    assert [a["b"][key] for key in ("state", "hp", "mana", "buffs")] == [
        "idle",
        250,
        25,
        {"blessed": 1},
    ]


def names(a):
    return [unit.name for unit in a.world.units.values()]


@pytest.mark.parametrize(
    "end", [lambda a: a.kill("m"), lambda a: a.logout("a"), lambda a: a.logout("m")]
)
def test_adds_join_the_fight_and_go_with_it(arena, end):
    a = arena(units=UNITS).heroes("a").dummies("m").hits("m", a=500)
    a.cast("m", None, {"summon": "imp", "count": 2})
    assert a.hate("imp-1") == a.hate("imp-2") == {"a": 100}
    end(a)
    assert not [name for name in names(a) if name.startswith("imp")]


def test_a_summon_expires_never_respawns_and_is_bounded(arena):
    a = arena(units=UNITS).dummies("m")
    a.cast("m", None, {"summon": "imp", "count": 2, "duration": 5})
    a.kill("imp-1")
    assert a.revive("imp-1") == "invalid_target"
    assert (names(a.until(4.95)), names(a.until(5))) == (["m", "imp-2"], ["m"])
    a.cast("m", None, {"summon": "imp", "count": 99})
    assert len(names(a)) == 51


def with_pet(arena):
    a = arena(units=UNITS, zones={"field": {}, "cave": {}}).heroes("a")
    a.cast("a", None, {"summon": "imp", "pet": True})
    return a


def test_a_pet_follows_its_owner_far_beyond_a_leash(arena):
    a = with_pet(arena)
    a.move("a", (-100, 0))
    assert a.until(25)["imp-1"]["at"] == pytest.approx([-97, 0], abs=0.3)
    assert (a["a"]["hp"], a.world.runtime.alarms) == (1000, {})
    a.dummies("m", (-110, 0)).hits("m", a=1)
    assert a.until(28).hate("m")["imp-1"] == 7


def test_a_pet_drops_a_target_that_walks_out_of_a_leash_which_has_moved(arena):
    cub = {"kind": "npc", "faction": "heroes", "stats": {"attack": 0, "attack_range": 200}}
    a = arena(units={"cub": cub}).heroes("a").heroes("b", (3, 0), faction="beasts")
    a.cast("a", None, {"summon": "cub", "pet": True})
    a.hits("cub-1", b=1)
    a.move("a", (-15, 0)), a.move("b", (100, 0))
    a.until(3).hits("cub-1", b=1)
    assert (a["a"]["at"], a["b"]["at"]) == ([-15, 0], [18, 0])
    assert a.until(4.4).target("cub-1") == "b"
    assert a.until(4.45).target("cub-1") is None


def test_a_pet_defends_its_owner_and_changes_target_with_it(arena):
    a = with_pet(arena).dummies("mn").hits("a", m=1)
    assert a.target("imp-1") == "m"
    a.hits("imp-1", m=50).hits("n", a=1)
    assert a.target("imp-1") == "n"
    a.kill("m"), a.kill("n")
    assert (a["imp-1"]["state"], a["imp-1"]["hp"]) == ("idle", 50)


def test_a_pet_is_replaced_teleported_and_dismissed_by_its_owner(arena):
    a = with_pet(arena)
    a.cast("a", None, {"summon": "imp", "pet": True})
    a.teleport("a", (500, 0))
    assert (names(a), a["imp-2"]["at"]) == (["a", "imp-2"], [500, 0])
    a.teleport("a", (0, 0), "cave")
    assert names(a) == ["a"]


def test_an_instance_closes_once_it_has_been_empty_for_long_enough(arena):
    spawns = [{"unit": "dummy", "name": "m", "at": [3, 0]}]
    a = arena(
        zones={"field": {}, "tomb": {"instanced": True, "empty_seconds": 2, "spawns": spawns}}
    )
    a.heroes("a", zone="tomb").kill("m")
    a.until(5).teleport("a", (0, 0), "field")
    a.until(6).order("a", orders.Relocate("tomb:1", (0, 0)))
    assert a.until(9)["m"]["state"] == "dead"
    a.logout("a")
    assert (names(a.until(10.95)), names(a.until(11)), list(a.world.zones)) == (
        ["m"],
        [],
        ["field"],
    )
    assert a.heroes("a", zone="tomb")["m"]["state"] == "idle"
