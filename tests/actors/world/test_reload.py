"""New content in a running world."""

import pytest

from actors.world.reload import reload
from protocol.errors import Refusal
from tests.support.arena import compile_content


def version(hp=100, damage=10, spawns=None, zones=None, view=30, **wolf):
    spawns = [{"unit": "wolf", "name": "m", "at": [3, 0]}] if spawns is None else spawns
    return {
        "units": {
            "wolf": {"kind": "monster", "faction": "beasts", "stats": {"max_hp": hp}, **wolf}
        },
        "skills": {"burn": {"cast_time": 1, "effects": [{"buff": "burning"}]}},
        "buffs": {"burning": {"duration": 2, "period": 1, "effects": [{"damage": damage}]}},
        "zones": {"field": {"spawns": spawns, "view": view}, **(zones or {})},
    }


def swap(a, sections):
    return reload(a.world, compile_content(**sections).content)


def test_an_idle_monster_changes_at_once_and_its_viewers_are_told(arena):
    a = arena(**version()).heroes("a", client=True)
    moved = [{"unit": "wolf", "name": "m", "at": [5, 0]}]
    assert swap(a, version(hp=500, spawns=moved, aggressive=True)) == (0, 0, 0)
    assert (a["m"]["hp"], a["m"]["at"], a.hate("m")) == (500, [5, 0], {"a": 100})
    assert [e["new"] for e in a.heard("a", "stat") if e["stat"] == "max_hp"] == [500]


@pytest.mark.parametrize("at", [(0, 0), (20, 0)], ids=["at home", "away"])
@pytest.mark.parametrize("end", ["logout", "kill"])
def test_a_monster_in_combat_changes_when_its_fight_ends(arena, at, end):
    a = arena(**version()).heroes("a", at).hits("m", a=10).until(1)
    assert swap(a, version(hp=300)).deferred == swap(a, version(hp=500)).deferred == 1
    assert (a.until(2)["m"]["hp"], a["m"]["stats"]["max_hp"], a.hate("m")) == (90, 100, {"a": 10})
    a.logout("a") if end == "logout" else a.kill("m")
    assert a["m"]["stats"]["max_hp"] == 500
    assert (a.until(40)["m"]["hp"], a["m"]["state"]) == (500, "idle")


def test_a_monster_that_is_pulled_again_at_once_still_changes(arena):
    a = arena(**version(aggressive=True)).heroes("a")
    swap(a, version(hp=500, aggressive=True))
    assert (a.until(10.05)["m"]["hp"], a.hate("m")) == (500, {"a": 100})


def test_casts_and_buffs_in_flight_finish_as_they_began(arena):
    a = arena(**version()).heroes("ab")
    a.cast("a", "m", skill="burn")
    a.until(1).cast("b", "m", skill="burn")
    sections = version()
    del sections["buffs"], sections["skills"]
    swap(a.until(1.5), sections)
    assert a.until(5).hate("m") == {"a": 21, "b": 21}
    swap(a, version(damage=1))
    a.cast("a", "m", skill="burn")
    assert a.until(8).hate("m")["a"] == 23


def test_a_player_gets_its_new_kit_at_once_and_keeps_its_share_of_health(arena):
    a = arena(**version()).heroes("a", client=True).hits("a", m=500).hits("m", a=1)
    sections = version(view=50)
    hero = {"kind": "player", "faction": "heroes", "skills": ["burn"], "buffs": ["blessed"]}
    sections["units"]["hero"] = hero | {"stats": {"max_hp": 200, "luck": 3}}
    swap(a, sections | {"stats": {"luck": {}}})
    (kit,) = a.heard("a", "reload")
    assert ([skill["id"] for skill in kit["skills"]], kit["view"], kit["stats"]["luck"]) == (
        ["burn"],
        50,
        3,
    )
    assert (a["a"]["hp"], a["a"]["buffs"], a["a"]["hated_by"]) == (100, {"blessed": 1}, ["m"])
    assert a.cast("a", "m", {"damage": 1}) is None
    assert a.dummies("n", (45, 0)).heard("a", "appear")[0]["name"] == "n"


def test_spawns_and_zones_come_and_go(arena):
    wolves = [{"unit": "wolf", "at": [x, 0]} for x in (1, 2, 3)]
    a = arena(**version(spawns=wolves, zones={"cave": {"spawns": [wolves[0] | {"name": "c"}]}}))
    a.heroes("a").hits("wolf-2", a=5)
    after = [wolves[2], {"unit": "dummy", "at": [9, 9]}]
    den = {"den": {"spawns": [wolves[0] | {"name": "d"}]}}
    assert swap(a, version(spawns=after, zones=den)) == (2, 3, 1)
    names = sorted(unit.name for unit in a.world.units.values())
    assert (names, list(a.world.zones)) == (
        ["a", "d", "dummy-1", "wolf-2", "wolf-3"],
        ["field", "den"],
    )
    a.logout("a")
    assert "wolf-2" not in a.world.zones["field"].names


def test_an_open_instance_follows_its_plan(arena):
    def tomb(hp):
        spawns = [{"unit": "wolf", "name": "k", "at": [1, 1]}]
        return version(hp=hp, zones={"tomb": {"instanced": True, "spawns": spawns}})

    a = arena(**tomb(100)).heroes("a", zone="tomb")
    swap(a, tomb(700))
    assert a["k"]["hp"] == 700


@pytest.mark.parametrize(
    ("sections", "cause"),
    [
        (version(hp=500), "the zone cave would go, but players are in it"),
        (
            version(
                hp=500, zones={"cave": {"spawns": [{"unit": "wolf", "name": "a", "at": [0, 0]}]}}
            ),
            "'a' has the name of a unit in cave",
        ),
    ],
)
def test_content_that_does_not_fit_changes_nothing(arena, sections, cause):
    a = arena(**version(zones={"cave": {}})).heroes("a", zone="cave")
    before = a.world.content
    with pytest.raises(Refusal, match=cause):
        swap(a, sections)
    assert (a.world.content is before, a.until(1)["m"]["hp"]) == (True, 100)
