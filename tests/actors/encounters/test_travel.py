"""E4 to E6: reset policies, portals and rising again."""

import pytest

from actors.explain.text import why_text
from actors.explain.why import why
from actors.units import orders
from actors.world.reload import reload
from tests.support.arena import compile_content

STAYS = {"heal": False, "go_home": False}


def test_e4_without_healing_it_keeps_its_wounds_and_cooldowns_and_still_walks_home(arena):
    a = arena().heroes("a", at=(9, 0)).add("m", "runner", (0, 0), reset={"heal": False})
    a.hits("m", a=40).until(1).cast("m", None, cooldown=60)
    a.logout("a")
    assert (a["m"]["state"], a.until(3)["m"]["at"]) == ("returning", [0, 0])
    assert (a["m"]["hp"], a.cast("m", None, cooldown=60)) == (999_960, "on_cooldown")


def test_e4_one_that_stays_has_its_leash_where_a_fight_begins_and_respawns_at_its_spawn(arena):
    a = arena().add("m", "runner", (0, 0), reset=STAYS, aggressive=True, leash=12, respawn=1)
    a.move("m", (100, 0))
    assert a.until(20).heroes("a", at=(108, 0)).hate("m") == {"a": 100}
    a.until(20.6).logout("a")
    assert (a["m"]["state"], a.until(25)["m"]["at"]) == ("idle", [103, 0])
    a.kill("m")
    assert a.until(26)["m"]["at"] == [0, 0]


@pytest.mark.parametrize(("reset", "at"), [(STAYS, [10, 10]), ({}, [0, 0])])
def test_e4_its_patrol_goes_on_from_where_it_is(arena, reset, at):
    patrol = [{"patrol": [[0, 0], [10, 0], [10, 10]], "pause": 5}]
    a = arena().add("m", "runner", (0, 0), reset=reset, ai=patrol).until(13)
    a.heroes("a", at=(10, 5)).hits("m", a=1).logout("a")
    assert a.until(17)["m"]["at"] == at


def dungeon(**portal):
    stairs = {"circle": [10, 0, 2], "zone": "crypt", **portal}
    out = {"rect": [49, 49, 2, 2], "zone": "field", "entry": "gate"}
    return {
        "field": {"entries": {"start": [0, 0], "gate": [10, 1]}, "portals": {"stairs": stairs}},
        "crypt": {"instanced": True, "entries": {"top": [50, 50]}, "portals": {"out": out}},
    }


def test_e5_a_player_who_arrives_in_a_portal_must_leave_it_and_enter_again(arena):
    a = arena(zones=dungeon()).heroes("a")
    a.move("a", (10, 0))
    a.until(2).move("a", (50, 55))
    assert (a.until(4)["a"]["zone"], a["a"]["at"]) == ("crypt:a", [50, 55])
    a.move("a", (50, 40))
    assert (a.until(9)["a"]["zone"], a["a"]["at"]) == ("field", [10, 1])


def test_e5_not_in_combat_and_never_a_monster(arena):
    a = arena(zones=dungeon()).heroes("a", client=True).add("m", "runner", (0, 0)).hits("m", a=1)
    a.move("a", (11, 0))
    assert {a.until(3)[name]["zone"] for name in "am"} == {"field"}
    (refusal,) = a.heard("a", "portal_refused")
    assert (refusal["portal"], refusal["message"]) == ("stairs", "a is in combat")
    assert "a stands in the portal stairs: a is in combat" in why_text(why(a.unit("a")))


def test_e5_a_condition_reads_the_player(arena):
    a = arena(zones=dungeon(**{"if": "caster.level >= 5 or buffs.blessed"}))
    a.heroes("ab").heroes("c", level=5).buff("b", "blessed")
    for name in "abc":
        a.teleport(name, (10, 0))
    assert [a[name]["zone"] for name in "abc"] == ["field", "crypt:b", "crypt:c"]


def test_e5_two_portals_of_one_zone_may_lead_into_each_other(arena):
    west = {"polygon": [[4, -1], [6, -1], [5, 2]], "entry": "east"}
    portals = {"west": west, "east": {"circle": [30, 0, 1], "entry": "west"}}
    a = arena(zones={"z": {"entries": {"west": [5, 0], "east": [30, 0]}, "portals": portals}})
    a.heroes("a").cast("a", None, {"summon": "runner", "pet": True})
    a.move("a", (9, 0))
    assert (a.until(3)["a"]["at"], a["runner-1"]["at"]) == ([30, 0], [30, 0])


def test_e5_a_reload_moves_a_portal(arena):
    a = arena(zones=dungeon()).heroes("a")
    reload(a.world, compile_content(zones=dungeon(circle=[-1, 5, 2])).content)
    a.teleport("a", (10, 0))
    assert a["a"]["zone"] == "field"
    a.teleport("a", (0.5, 5))
    assert a["a"]["zone"] == "crypt:a"


def test_e5_a_name_that_is_taken_there_is_a_refusal(arena):
    zones = dungeon()
    zones["crypt"]["spawns"] = [{"unit": "dummy", "name": "a", "at": [0, 0]}]
    a = arena(zones=zones).heroes("a")
    a.teleport("a", (10, 0))
    assert "is taken in crypt:a" in a.events("portal_refused")[0]["message"]


def graveyard(**revive):
    entries = {"gate": [-50, 0], "chapel": [7, 7]}
    return {"rules": {"revive": {"percent": 50}}, "zones": {"z": {"entries": entries, **revive}}}


def test_e6_a_zone_overrides_single_keys_and_the_client_is_told(arena):
    a = arena(**graveyard(revive={"where": "entry", "entry": "chapel", "after": 5}))
    a.heroes("a", client=True).until(1).kill("a")
    assert [(e["where"], e["seconds"]) for e in a.heard("a", "revival")] == [("entry", 5)]
    assert a.until(5.95).revive("a") == "cannot_revive"
    assert "a can rise in 0.05 s" in why_text(why(a.unit("a")))
    assert a.until(6).revive("a") is None
    assert [a["a"][key] for key in ("at", "hp", "mana")] == [[7, 7], 500, 50]


def test_e6_never_does_not_bind_a_resurrection_or_an_operator(arena):
    a = arena(**graveyard(revive={"where": "never"})).heroes("abc")
    a.kill("a"), a.kill("b")
    assert a.revive("a") == "cannot_revive"
    a.cast("c", "a", {"resurrect": 10}, targets="dead_ally")
    a.order("b", orders.Raise(1))
    assert (a["a"]["hp"], a["b"]["hp"]) == (100, 1000)


def test_e6_only_a_fight_in_which_it_was_hated_holds_a_player(arena):
    a = arena(**graveyard(revive={"during_fight": False})).heroes("abc").dummies("m")
    a.hits("m", a=1, b=1).cast("b", None, {"drop_hate": True})
    a.kill("b"), a.kill("c")
    assert (a.revive("b"), a.revive("c")) == ("cannot_revive", None)
    a.teleport("a", (1, 1))
    assert a.hits("m", a=1).revive("b") is None


def test_e6_an_encounter_holds_a_player_whose_own_foe_is_dead(arena):
    spawns = [{"unit": "dummy", "name": name, "at": [3, 0]} for name in "mn"]
    zone = {"spawns": spawns, "encounters": {"pair": {"members": ["m", "n"]}}}
    a = arena(**graveyard(revive={"during_fight": False}, **zone)).heroes("ab").hits("m", a=1, b=1)
    a.kill("b"), a.kill("m")
    assert a.revive("b") == "cannot_revive"
    a.kill("n")
    assert a.revive("b") is None


def test_e6_another_zone_is_no_way_round_it(arena):
    a = arena(rules={"revive": {"during_fight": False}}, zones={"crypt": {}, "town": {}})
    a.heroes("ab").dummies("m").hits("m", a=1, b=1).kill("b")
    a.teleport("b", (0, 0), zone="town")
    assert a.revive("b") == "cannot_revive"
