"""An aura's buff is there whenever the unit is inside and not immune."""

import math
from random import Random

import pytest

from actors.world.reload import reload
from actors.zone.auras import MAX_COPIES
from tests.support.arena import compile_content
from tests.support.asking import amounts

BUFFS = {
    "banner": {"aura": {"buff": "brave", "radius": 10}},
    "brave": {"duration": 2, "tags": ["morale"], "modifiers": [{"to": "armor", "add": 1}]},
    "numb": {"duration": 2, "immune": ["morale"]},
    "blaze": {"aura": {"buff": "burning", "radius": 5, "affects": "enemy"}},
    "burning": {"period": 1, "effects": [{"damage": 10}]},
    "bulwark": {"aura": {"buff": "warded", "radius": 5}},
    "warded": {"shield": 30},
}


@pytest.fixture
def a(arena):
    return arena(buffs=BUFFS)


@pytest.mark.parametrize("passives", [["banner", "numb"], ["numb", "banner"]])
def test_the_order_of_passives_does_not_matter(a, passives):
    a.heroes("a", buffs=passives)
    assert ("brave" in a["a"]["buffs"], "brave" in a.until(2)["a"]["buffs"]) == (False, True)


def test_a_cast_of_the_same_buff_neither_ends_it_nor_is_ended_by_it(a):
    a.heroes("a", buffs=["banner"]).heroes("bc")
    a.cast("a", None, {"buff": "brave"}, area={"circle": 1, "affects": "ally"})
    a.teleport("c", (50, 0))
    assert (a.until(1.95)["b"]["buffs"], a["c"]["buffs"]) == ({"brave": 1}, {"brave": 1})
    assert (a.until(9)["b"]["buffs"], a["c"]["buffs"]) == ({"brave": 1}, {})


def test_its_shield_is_spent_once(a):
    a.heroes("a", buffs=["bulwark"]).dummies("m").hits("a", m=50).hits("a", m=50)
    assert (a["a"]["hp"], a["a"]["buffs"]) == (930, {"bulwark": 1, "warded": 1})


def test_it_gives_hate_again_after_its_owner_is_forgotten(a):
    a.heroes("a", buffs=["blaze"]).dummies("m").until(1.5).cast("a", None, {"drop_hate": True})
    assert (a.hate("m"), a.until(2.5).hate("m"), amounts(a)) == ({}, {"a": 10}, [10, 10])


def test_it_comes_back_after_a_death_and_stays_behind_in_another_zone(arena):
    a = arena(buffs=BUFFS, zones={"field": {}, "cave": {}}).heroes("ab", buffs=["banner"])
    a.kill("b")
    assert (a["a"]["buffs"]["brave"], a["b"]["buffs"]) == (1, {})
    a.revive("b")
    assert a["a"]["buffs"]["brave"] == a["b"]["buffs"]["brave"] == 2
    a.teleport("b", (0, 0), "cave")
    assert a["a"]["buffs"]["brave"] == a["b"]["buffs"]["brave"] == 1


def test_auras_that_keep_each_other_out_come_to_rest(arena):
    buffs = {}
    for own, other in ("xy", "yz", "zx"):
        buffs[own] = {"tags": [own], "immune": [other]}
        buffs[f"aura_{own}"] = {"aura": {"buff": own, "radius": 5}}
    a = arena(buffs=buffs).heroes("a", buffs=["aura_x", "aura_y", "aura_z"])
    assert len(a.until(5).events("buff")) < 10 and not a.world.runtime.queue


def test_a_copy_that_a_reloaded_buff_ends_is_given_afresh(arena):
    flag = {"aura": {"buff": "x", "radius": 5}}
    a = arena(buffs={"flag": flag, "x": {"tags": ["old"]}}).heroes("a")
    a.buff("a", "flag")
    changed = {"flag": flag, "x": {"immune": ["old"]}, "y": {"tags": ["old"]}}
    reload(a.world, compile_content(buffs=changed).content)
    a.buff("a", "flag")
    a.heroes("b").buff("b", "flag")
    assert a["a"]["buffs"]["x"] == 2


def test_a_crowd_is_bounded_and_is_folded_on_the_wire(a):
    crowd = [f"p{number}" for number in range(MAX_COPIES + 2)]
    a.heroes("a", client=True).heroes(crowd, buffs=["banner"])
    assert a["a"]["stats"]["armor"] == MAX_COPIES
    for name in crowd[:3]:
        a.logout(name)
    assert a["a"]["stats"]["armor"] == MAX_COPIES - 1
    heard = {}
    for event in a.heard("a", "buff", "buff_end"):
        if event["id"] == a.unit("a").id:
            heard[event["source"]] = event.get("stacks", 0)
    assert (sum(heard.values()), sum(map(bool, heard.values())) <= 9) == (MAX_COPIES - 1, True)
    (looks,) = [e for e in a.heroes("b", client=True).heard("b", "appear") if e["name"] == "a"]
    assert (
        sum(each["stacks"] for each in looks["buffs"]) == MAX_COPIES - 1 > 9 >= len(looks["buffs"])
    )


def test_it_matches_the_geometry_on_every_tick_of_a_milling_crowd(a):
    rng, names = Random(3), "abcdefgh"
    a.heroes(names[:5], buffs=["banner"]).heroes(names[5:], stats={"move_speed": 14})
    for tick in range(1, 400):
        a.move(rng.choice(names), (rng.uniform(-20, 20), rng.uniform(-20, 20)))
        a.until(tick / 20)
        at = {name: a.unit(name).presence.at for name in names}
        for name in names:
            inside = sum(math.dist(at[name], at[owner]) <= 10 for owner in names[:5])
            assert a.unit(name).vitals.buffs.stacks().get("brave", 0) == inside
