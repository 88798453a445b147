"""Walking, chasing, swings, casts, death and zones."""

import gc
import tracemalloc

import pytest

from actors.units import orders
from actors.world.world import World
from protocol import commands
from protocol.errors import Refusal
from tests.support.arena import compile_content

BUFFS = {
    "stun": {"duration": 1, "control": "stun"},
    "root": {"duration": 1, "control": "root"},
    "silence": {"duration": 1, "control": "silence"},
    "slow": {"duration": 1, "control": "slow", "modifiers": [{"to": "move_speed", "percent": -50}]},
}
BOLT = {"bolt": {"cast_time": 1, "cooldown": 2, "cost": 40, "effects": [{"damage": 10}]}}


def test_a_walk_is_one_event_at_the_units_own_speed(arena):
    a = arena().heroes("a")
    a.move("a", (30, 40))
    assert (a.until(4)["a"]["at"], a.until(11)["a"]["at"]) == ([12, 16], [30, 40])
    assert len(a.events("move")) == 1


@pytest.mark.parametrize(("buff", "x"), [("slow", 12.5), ("root", 5), ("stun", 5), ("silence", 15)])
def test_controls_change_a_walk_in_progress(arena, buff, x):
    a = arena(buffs=BUFFS).heroes("a")
    a.move("a", (100, 0))
    a.until(1).buff("a", buff)
    assert a.until(3)["a"]["at"] == [x, 0]


@pytest.mark.parametrize(
    ("buff", "moves", "casts", "swings"),
    [("stun", False, False, False), ("root", False, True, True), ("silence", True, False, True)],
)
def test_what_each_control_forbids(arena, buff, moves, casts, swings):
    a = arena(buffs=BUFFS).heroes("a", stats={"attack": 1}).dummies("m")
    a.buff("a", buff)
    a.attack("a", "m")
    assert a.move("a", (1, 0)) == (None if moves else "controlled")
    assert a.hit("a", "m", 1) == (None if casts else "controlled")
    assert [e["t"] for e in a.until(1).events("swing")] == [0 if swings else 1]


@pytest.mark.parametrize("direction", [(3, -4), (3e5, -4e5), (3e-320, -4e-320)])
def test_steering_goes_at_walking_speed_until_it_is_let_go(arena, direction):
    a = arena().heroes("a")
    a.order("a", commands.Steer(direction=direction))
    a.until(2).order("a", commands.Steer(direction=(0, 0)))
    assert a.until(3)["a"]["at"] == pytest.approx([6, -8], abs=0.01)


def test_a_chaser_stops_in_range_and_swings_at_once(arena):
    a = arena().heroes("a", (20, 0)).add("m", "runner", (0, 0), stats={"attack": 10}).hits("m", a=1)
    assert a.until(8)["m"]["at"] == [15, 0]
    assert [e["t"] for e in a.events("swing")] == [3, 5, 7]
    assert len(a.events("move")) == 1


def test_a_faster_chaser_catches_a_runner_with_few_changes_of_course(arena):
    a = arena().heroes("a", (10, 0), stats={"move_speed": 4})
    a.add("m", "runner", (0, 0), leash=99, stats={"attack": 10, "move_speed": 6}).hits("m", a=1)
    a.move("a", (90, 0))
    assert len(a.until(9).events("swing")) >= 3
    assert len(a.events("move", who="m")) <= 4 * 9 + 1


def test_a_rooted_chaser_goes_on_afterwards(arena):
    a = arena(buffs=BUFFS).heroes("a", (20, 0)).add("m", "runner", (0, 0)).hits("m", a=1)
    a.until(1).buff("m", "root")
    assert (a.until(2)["m"]["at"], a.until(4)["m"]["at"]) == ([5, 0], [15, 0])


def test_swings_do_not_drift_and_cannot_be_hurried(arena):
    a = arena().heroes("a", stats={"attack": 1, "attack_interval": 0.33}).dummies("mn")
    for tick in range(67):
        a.until(tick / 20).order("a", commands.Stop())
        a.attack("a", "mn"[tick % 2])
    assert [e["t"] for e in a.events("swing")][::5] == [0, 1.65, 3.3]


def test_a_player_swings_only_when_told_and_chases_only_when_told(arena):
    a = arena().heroes("a", stats={"attack": 1}).dummies("m", (15, 0)).hits("a", m=1)
    a.attack("a", "m")
    assert (a.until(5).events("swing"), a["a"]["at"]) == ([], [0, 0])
    a.attack("a", "m", chase=True)
    assert [e["t"] for e in a.until(7).events("swing")] == [7]
    a.kill("m")
    assert a.target("a") is None


def test_a_monster_told_to_attack_makes_an_entry(arena):
    a = arena().add("g", "guard", (0, 0), stats={"attack": 9}).dummies("m")
    a.attack("g", "m")
    assert (a.hate("g"), a.hate("m")) == ({"m": 1}, {"g": 9})


def test_a_cast_pays_and_lands_at_its_end(arena):
    a = arena(skills=BOLT).heroes("a").dummies("m")
    assert a.cast("a", "m", skill="bolt") is None
    assert a.until(0.95).cast("a", "m", skill="bolt") == "casting"
    assert (a["a"]["mana"], a.hate("m")) == (100, {})
    assert (a.until(1)["a"]["mana"], a.hate("m")) == (60, {"a": 10})
    assert a.until(2.95).cast("a", "m", skill="bolt") == "on_cooldown"
    assert a.until(3).cast("a", "m", skill="bolt") is None
    assert a.until(6).cast("a", "m", skill="bolt") == "not_enough_mana"


@pytest.mark.parametrize(
    ("action", "outcome"),
    [
        (lambda a: a.move("a", (1, 0)), "interrupted"),
        (lambda a: a.buff("a", "silence"), "interrupted"),
        (lambda a: a.teleport("a", (1, 0)), "interrupted"),
        (lambda a: a.kill("a"), "interrupted"),
        (lambda a: a.teleport("m", (31, 0)), "out_of_range"),
        (lambda a: a.logout("m"), "unknown_target"),
        (lambda a: (a.kill("m"), a.revive("m")), "invalid_target"),
    ],
)
def test_a_cast_that_does_not_finish_costs_nothing(arena, action, outcome):
    a = arena(skills=BOLT, buffs=BUFFS).heroes("a").dummies("m")
    a.cast("a", "m", skill="bolt")
    action(a.until(0.5))
    assert [e["outcome"] for e in a.until(2).events("cast_end")] == [outcome]
    assert (a["a"]["mana"], a.events("damage"), a.events("cooldown")) == (100, [], [])


def test_a_skill_keeps_to_its_targets_and_range(arena):
    a = arena().heroes("ab").dummies("m", (30, 0)).dummies("n", (30.001, 0)).dummies("o")
    a.kill("o")
    assert [a.hit("a", name, 1) for name in "mnoab"] == [
        None,
        "out_of_range",
        *["invalid_target"] * 3,
    ]
    assert a.heal("a", "m", 1) == a.cast("a", "b", targets="self") == "invalid_target"
    assert a.cast("a", None, targets="enemy") == "invalid_target"
    assert a.hit("o", "a", 1) == "dead"


def test_a_monster_respawns_at_home_and_a_player_waits_for_revive(arena):
    a = arena().heroes("a", (20, 0)).add("m", "runner", (0, 0)).hits("m", a=1).until(2)
    assert a.revive("a") == "not_dead"
    a.kill("m")
    a.kill("a")
    assert (a.until(31.95)["m"]["state"], a["m"]["at"]) == ("dead", [10, 0])
    assert (a.until(32)["m"]["state"], a["m"]["at"], a["a"]["state"]) == ("idle", [0, 0], "dead")
    a.revive("a")
    assert (a["a"]["hp"], a["a"]["at"]) == (1000, [20, 0])


def test_a_revived_monster_does_not_respawn_as_well(arena):
    a = arena().heroes("a").dummies("m", respawn=2)
    a.kill("m")
    a.revive("m")
    assert a.hits("m", a=5).until(3)["m"]["hp"] == 999_995


def test_combat_never_crosses_zones(arena):
    a = (
        arena(zones={"field": {}, "cave": {}})
        .heroes("a")
        .dummies("m", zone="cave", aggressive=True)
    )
    assert (a.hit("a", "m", 1), a.hate("m")) == ("unknown_target", {})
    a.teleport("a", (0, 0), "cave")
    assert a.hate("m") == {"a": 100}
    a.teleport("m", (9, 9), "field")
    assert (a.until(1)["m"]["at"], a["m"]["state"], a["a"]["state"]) == ([9, 9], "idle", "idle")


def test_names_are_unique_in_a_zone(arena):
    spawns = [{"unit": "dummy", "at": [0, 0], "name": name} for name in (None, "dummy-1", None)]
    a = arena(zones={"field": {"spawns": spawns}, "cave": {"spawns": spawns[:1]}})
    assert sorted(a.world.zones["field"].names) == ["dummy-1", "dummy-2", "dummy-3"]
    assert a.teleport("cave/dummy-1", (0, 0), "field") == "name_taken"
    with pytest.raises(Refusal, match="say 'field/dummy-1' or 'cave/dummy-1'"):
        a.unit("dummy-1")


def test_mail_beyond_a_ticks_budget_carries_over(arena):
    a = arena().heroes("a").dummies("m").until(1)
    a.world.messages_per_tick = 2
    a.hit("a", "m", 5)
    assert (a.world.overloaded, a.world.runtime.backlog(), a.hate("m")) == (True, 1, {})
    assert a.until(1.05).hate("m") == {"a": 5}


def test_a_crash_is_one_actors_alone(arena, caplog):
    a = arena().heroes("ab").dummies("mn").add("g", "guard", (0, 0))
    a.hits("m", a=5).hits("n", a=5, b=9).hits("g", m=5).expected_crashes = 1
    a.unit("m").actor_ref.tell(orders.GiveBuff(None))
    a.world.drain()
    assert "m crashed on GiveBuff(buff=None)" in caplog.text
    assert (a["m"]["hp"], a.hate("g"), a["a"]["hated_by"]) == (1_000_000, {}, ["n"])
    assert (a.hate("n"), a.hits("m", b=3).hate("m")) == ({"a": 5, "b": 9}, {"b": 3})


def test_a_crash_while_being_linked_leaves_no_monster_waiting(arena, monkeypatch):
    a = arena().heroes("a").dummies("m")
    monkeypatch.setattr("combat.hate.hated_by.HatedBy.admit", None)
    a.hits("m", a=5).expected_crashes = 1
    assert a.mail("refuse") == [("refuse", "a", "m")]


def test_an_actor_that_cannot_restart_is_removed_with_its_links(arena, monkeypatch):
    a = arena().heroes("a").dummies("m").hits("m", a=5)
    monkeypatch.setattr("combat.hate.table.HateTable._unlink", None)
    a.unit("m").actor_ref.tell(orders.Reset())
    a.world.drain()
    a.expected_crashes = 1
    assert (list(a.world.zones["world"].names), a["a"]["state"]) == (["a"], "idle")


def test_a_unit_that_leaves_leaves_nothing_behind(arena):
    a = arena().dummies("m", aggressive=True, stats={"attack": 1})
    a.heroes("a", client=True, team="t", stats={"attack": 1}).attack("a", "m")
    a.cast("m", "a", {"buff": "poison"})
    a.move("a", (9, 9))
    a.until(1).logout("a")
    zone = a.until(2).world.zones["world"]
    indexes = [
        zone.teams,
        zone.movers,
        zone.watches,
        zone.interest.audiences,
        zone.interest._feeds,
    ]
    indexes += [index._observers_of or index._subjects_of for index in (zone.sight, zone.interest)]
    assert not any(indexes)
    assert not a.world.runtime.alarms


def test_an_idle_monster_has_no_work_and_takes_under_10_kib():
    spawn = {"unit": "dummy", "aggressive": True, "stats": {"hp_regen": 1}}
    spawns = [spawn | {"at": [n % 50 * 7, n // 50 * 7]} for n in range(2000)]
    content = compile_content(zones={"field": {"spawns": spawns}}).content
    gc.collect()
    tracemalloc.start()
    try:
        world = World(content, 0)
        world.populate()
        size, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    for _ in range(100):
        world.advance()
    assert (world.runtime.handled, world.runtime.alarms) == (0, {})
    assert size / len(spawns) < 10 * 1024
