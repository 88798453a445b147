"""What a crash in the middle of a change must not leave behind."""

import contextlib
from dataclasses import replace

import pytest

from actors.units import orders
from actors.zone.outbox import Outbox
from combat.pool import Pool
from scripts.faults.leaks import check_nothing_is_kept


def fail_once(monkeypatch, thing, method, only_for=None):
    """`only_for` picks one instance of a class whose slots keep it from being patched."""
    real = getattr(thing, method)

    def fail(*args):
        if only_for is not None and args[0] is not only_for:
            return real(*args)
        monkeypatch.undo()
        raise RuntimeError("planted")

    monkeypatch.setattr(thing, method, fail)


def test_a_player_who_crashes_while_dying_is_shown_dead_to_all(arena, monkeypatch):
    a = arena().heroes("ab", client=True)
    a.heard("a"), a.heard("b")
    a.expected_crashes = 1
    fail_once(monkeypatch, type(a.unit("a").vitals.health), "fill")
    a.world.tell(a.unit("a").id, orders.Kill())
    a.release()
    for viewer, kind in (("a", "welcome"), ("b", "appear")):
        (shown,) = a.heard(viewer, kind)
        assert (shown["name"], shown["state"], shown["hp"]) == ("a", "dead", 0)


def test_a_takeover_survives_a_crash_and_others_still_hear_of_the_player(arena, monkeypatch):
    a, outbox = arena().heroes("ab", client=True), Outbox()
    a.expected_crashes = 1
    fail_once(monkeypatch, a.unit("a"), "_switch_outbox")
    a.world.tell(a.unit("a").id, orders.Resume(outbox))
    a.release()
    assert b'"ev":"welcome"' in outbox[0]
    a.order("a", orders.Resume(Outbox()))
    a.move("a", (5, 5))
    assert [event["to"] for event in a.heard("b", "move")] == [[5, 5]]


def test_a_monster_that_crashes_too_often_leaves_nothing_behind(arena):
    a = arena().add("g", "guard", (0, 0)).dummies("m").hits("m", g=5)
    a.world.max_restarts, a.expected_crashes = 0, 1
    a.world.tell(a.unit("m").id, orders.GiveBuff(None))
    a.until(2)
    assert [unit.name for unit in a.world.units.values()] == ["g"]
    check_nothing_is_kept(a.world)


def test_a_restart_in_a_fight_does_not_call_the_monster_home_from_its_next(arena):
    a = arena().heroes("a").add("m", "runner", (20, 0))
    a.buff("m", "blessed")
    a.hits("m", a=5).until(2).expected_crashes = 1
    a.world.tell(a.unit("m").id, orders.GiveBuff(None))
    a.release()
    a.hits("m", a=5).until(6)
    assert (a["m"]["state"], a.events("teleport")) == ("combat", [])


def test_a_crash_on_the_way_to_another_zone_leaves_the_unit_in_one(arena, monkeypatch):
    a = arena(zones={"field": {}, "cave": {}}).heroes("a", client=True)
    a.expected_crashes = 1
    fail_once(monkeypatch, a.unit("a"), "send_private")
    a.world.tell(a.unit("a").id, orders.Relocate("cave", (1, 1)))
    a.release()
    assert list(a.world.zones["cave"].names) == ["a"]
    assert a.heard("a", "welcome")[-1]["zone"] == "cave"


@pytest.mark.parametrize("pool", ["health", "mana"])
@pytest.mark.parametrize("change", ["buff", "unbuff"])
def test_a_crash_while_pools_change_size_leaves_them_as_the_stats_say(
    arena, monkeypatch, pool, change
):
    modifiers = [{"to": "max_hp", "add": 100}, {"to": "max_mana", "add": 100}]
    a = arena(buffs={"stout": {"modifiers": modifiers}})
    a.heroes("a", stats={"max_hp": 500, "max_mana": 50})
    if change == "unbuff":
        a.buff("a", "stout")
    vitals = a.unit("a").vitals
    fail_once(monkeypatch, Pool, "resize", only_for=getattr(vitals, pool))
    a.expected_crashes = 1
    with contextlib.suppress(RuntimeError):
        getattr(a, change)("a", "stout")
    a.release()
    assert a.world.crashes == 1
    assert (vitals.health.maximum, vitals.mana.maximum) == (500, 50)


def test_a_crash_while_resources_change_size_keeps_the_unit_and_its_share(arena, monkeypatch):
    a = arena(resources={"heat": {"max": 10, "start": 4}}).heroes("a", resources=["heat"])
    unit, old = a.unit("a"), a.unit("a").presence.type
    larger = replace(old, resources=(old.resources[0]._replace(maximum=20, start=0),))
    fail_once(monkeypatch, Pool, "resize")
    a.expected_crashes = 1
    with pytest.raises(RuntimeError, match="planted") as crash:
        unit.redefine(larger, None)
    unit.on_crash("reload", crash.value)
    a.release()
    assert unit.id in a.world.units
    assert (unit.vitals.pools["heat"].maximum, a["a"]["resources"]) == (20, {"heat": 8})
