"""Behaviour trees, as a monster's AI and as a skill's stages."""

from collections import Counter

import pytest

from actors.explain.snapshot import inspect
from actors.units import orders

SKILLS = {
    "x": {"effects": [{"damage": 1}]},
    "y": {"effects": [{"damage": 1}]},
    "slow": {"cast_time": 1, "effects": [{"damage": 1}]},
    "rare": {"cooldown": 2.5, "effects": [{"damage": 1}]},
    "mend": {"targets": "ally", "effects": [{"heal": 1}]},
    "raise": {"targets": "dead_ally", "effects": [{"resurrect": 50}]},
}
X, Y, SLOW = {"cast": "x"}, {"cast": "y"}, {"cast": "slow"}
NO = {"if": "0"}


@pytest.fixture
def fight(arena):
    """A fight from t = 0 with a monster of 100 health that runs these nodes."""

    def start(*ai, unit="dummy", **sections):
        m = {"unit": unit, "name": "m", "at": [3, 0], "team": "t", "stats": {"max_hp": 100}}
        zones = {"field": {"spawns": [m | {"ai": list(ai)}]}}
        a = arena(skills=SKILLS, hate={"idle_seconds": 999}, zones=zones, **sections)
        return a.heroes("a").hits("m", a=0)

    return start


def casts(a):
    return [(e["t"], e["skill"]) for e in a.events("cast", who="m")]


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ({"sequence": [X, {"wait": 1}, Y, NO, X]}, [(0, "x"), (1, "y")]),
        ({"selector": [NO, {"sequence": [X, NO]}, Y, X]}, [(0, "x"), (0, "y")]),
        ({"sequence": [{"parallel": [{"wait": 2}, {"wait": 1}]}, X]}, [(2, "x")]),
        ({"selector": [{"parallel": [NO, {"wait": 1}]}, X]}, [(1, "x")]),
        ({"sequence": [{"race": [Y | {"every": 0.6}, {"wait": 1}]}, X]}, [(0.6, "y"), (1, "x")]),
        ({"sequence": [SLOW, X]}, [(0, "slow"), (1, "x")]),
        ({"parallel": [SLOW, X]}, [(0, "slow"), (1, "x")]),
        (X | {"every": 2}, [(2, "x"), (4, "x")]),
        (SLOW | {"every": 2, "first": 0.5}, [(0.5, "slow"), (2.5, "slow"), (4.5, "slow")]),
        (X | {"repeat": 3}, [(0, "x"), (0.05, "x"), (0.1, "x")]),
        (X | {"cooldown": 2.2, "repeat": "forever"}, [(0, "x"), (2.2, "x"), (4.4, "x")]),
        ({"cast": "rare", "repeat": "forever"}, [(0, "rare"), (2.5, "rare"), (5, "rare")]),
        (
            {"sequence": [X, {"set": {"n": "board.n + 1"}}], "every": 1, "while": "board.n < 2"},
            [(1, "x"), (2, "x")],
        ),
        (
            {
                "parallel": [
                    X | {"when": "board.go"},
                    {"sequence": [{"wait": 1}, {"set": {"go": 1}}]},
                ]
            },
            [(1, "x")],
        ),
        ({"sequence": [{"if": "fight.enemies == 1 and not fight.summons"}, X]}, [(0, "x")]),
    ],
)
def test_what_each_node_does(fight, node, expected):
    assert casts(fight(node).until(5)) == expected


def test_random_follows_its_weights(fight):
    a = fight({"random": [X, Y], "weights": [3, 1], "every": 0.05}).until(20)
    assert 260 < Counter(skill for _, skill in casts(a))["x"] < 340


def test_a_named_tree_can_be_used_twice_with_separate_cooldowns(fight):
    a = fight({"tree": "jab"}, {"tree": "jab"}, trees={"jab": X | {"cooldown": 9}})
    assert casts(a) == [(0, "x"), (0, "x")]


def test_a_waiting_tree_is_not_woken(fight):
    a = fight(X | {"below": 30}, {"sequence": [{"wait_for": "healed"}, Y]}, Y | {"every": 60})
    handled = a.world.runtime.handled
    assert (a.until(59).world.runtime.handled, casts(a)) == (handled, [])
    a.hits("m", a=70).heal("m", None, 0)
    assert casts(a)[-1] == (59, "y")
    assert casts(a.hits("m", a=1))[-1] == (59, "x")


def test_a_condition_on_regenerating_health_is_noticed(arena):
    a = arena(skills=SKILLS).heroes("a")
    a.dummies("m", stats={"max_hp": 100, "hp_regen": 10}, ai=[X | {"when": "caster.hp >= 80"}])
    assert casts(a.hits("m", a=50).until(5)) == [(3, "x")]


def test_an_interrupted_cast_fails_its_node(fight):
    a = fight({"selector": [SLOW, X]}).until(0.5)
    a.cast("a", "m", {"interrupt": True})
    assert casts(a) == [(0, "slow"), (0.5, "x")]


def test_a_stunned_monster_casts_once_it_is_free(fight):
    a = fight(X | {"every": 1}, buffs={"stun": {"duration": 2.5, "control": "stun"}})
    a.buff("m", "stun")
    assert casts(a.until(3)) == [(2.5, "x"), (3, "x")]


@pytest.mark.parametrize(
    ("node", "targets"),
    [
        (X, {"a"}),
        (X | {"target": "second"}, {"b"}),
        (X | {"target": "nearest"}, {"c"}),
        (X | {"target": "farthest"}, {"b"}),
        (X | {"target": "random"}, {"a", "b", "c"}),
        (X | {"target": "random_other"}, {"b", "c"}),
        ({"cast": "mend"}, {"n"}),
        ({"cast": "mend", "target": "self"}, {"m"}),
        ({"cast": "raise"}, {"p"}),
    ],
)
def test_target_selectors(fight, node, targets):
    a = fight(node | {"every": 0.1}).heroes("b", (20, 0)).heroes("c", (4, 0)).heroes("de", (33, 0))
    a.hits("m", a=9, b=5, c=3, d=2, e=1).buff("d", "hidden")
    a.move("d", (99, 0)), a.move("e", (99, 0))
    a.dummies("nop", stats={"max_hp": 1000}).hits("n", a=900).hits("o", a=500).kill("p")
    a.log.clear()
    assert {e["target"] for e in a.until(5).events("cast", who="m")} == targets


def test_call_for_help_below_30_percent_once_a_fight(fight):
    a = fight({"call_help": 15, "below": 30}).dummies("n")
    assert (a.hits("m", a=70).hate("n"), a.hits("m", a=1).hate("n")) == ({}, {"a": 100})
    assert a.hits("m", a=1).hate("n") == {"a": 100}
    a.order("m", orders.Reset())
    assert a.hits("m", a=80).hate("n") == {"a": 200}


def test_rally_the_team(fight):
    a = fight({"rally": True, "below": 50}).dummies("n", (30, 0), team="t")
    assert a.hits("m", a=60).hate("n") == {"a": 61}


def test_flee_and_come_back(fight):
    a = fight({"flee": 2, "below": 20}, unit="runner").hits("m", a=90)
    assert (a.until(2)["m"]["at"], a["m"]["state"]) == ([13, 0], "combat")
    assert a.until(5)["m"]["at"] == [5, 0]


def test_a_patrol_is_broken_off_by_a_fight_and_taken_up_after_it(arena):
    a = arena().add(
        "m", "runner", (0, 0), aggressive=True, ai=[{"patrol": [[10, 0], [0, 0]], "pause": 1}]
    )
    assert [a.until(t)["m"]["at"][0] for t in (2, 3, 4, 5, 8)] == [10, 10, 5, 0, 10]
    a.heroes("a", (18, 0))
    assert (a.until(12)["m"]["at"], a["m"]["state"]) == ([13, 0], "combat")
    a.logout("a")
    assert (a.until(15.6)["m"]["at"], inspect(a.unit("m"))["tree"]) == ([5, 0], ["ai > patrol 1/2"])


def test_move_to_waits_out_a_root(fight):
    a = fight(
        {"sequence": [{"move_to": [13, 0]}, X]},
        unit="runner",
        buffs={"root": {"duration": 1, "control": "root"}},
    )
    a.until(1).buff("m", "root")
    assert casts(a.until(4)) == [(3, "x")]


PHASES = {
    "phases": [
        {"name": "one", "do": [X | {"every": 1}]},
        {"name": "two", "below": 60, "do": [{"summon": "dummy"}, {"set": {"seen": 1}}]},
        {"name": "three", "below": 30, "do": [Y | {"every": 1}]},
    ]
}


def test_phases_end_each_other_and_none_is_skipped(fight):
    a = fight(PHASES).until(1.5).hits("m", a=80).until(3)
    assert [e["phase"] for e in a.events("phase")] == ["one", "two", "three"]
    assert (casts(a), a.hate("dummy-1")) == ([(1, "x"), (2.5, "y")], {"a": 100})
    details = inspect(a.unit("m"))
    assert (details["tree"], details["board"]) == (
        ["ai > phase three > every 1 s > next: cast y"],
        {"seen": 1},
    )


def test_a_wipe_resets_the_phase_and_removes_the_adds(fight):
    a = fight(PHASES).hits("m", a=50)
    a.heal("m", None, 50)
    assert a["m"]["phase"] == "two"
    a.kill("a")
    assert (a["m"]["phase"], a.unit("m").ai.board, len(a.world.units)) == (None, {}, 2)
    a.revive("a")
    assert a.hits("m", a=1)["m"]["phase"] == "one"


def test_a_tree_can_kill_its_own_monster(fight):
    boom = {"effects": [{"damage": 999}], "target": "self"}
    a = fight(
        {"sequence": [{"flee": 0.5}, boom, X, {"move_to": [9, 9]}]}, Y | {"every": 1}, unit="runner"
    )
    assert (a.until(3)["m"]["state"], casts(a), inspect(a.unit("m"))["tree"]) == ("dead", [], [])


def test_a_condition_that_divides_by_zero_is_false_and_logged(fight, caplog):
    assert casts(fight({"selector": [{"if": "1 / caster.armor"}, X]})) == [(0, "x")]
    assert "division by zero in '1 / caster.armor'" in caplog.text


COMBO = [
    {"effects": [{"dash": 10}]},
    {"effects": [{"damage": 10}]},
    {"wait": 1},
    {"effects": [{"damage": 20}], "area": {"circle": 2}},
]


def test_a_skills_stages_run_on_the_same_engine_and_count_its_hate_once(arena):
    a = arena().heroes("a").dummies("mn", (11, 0))
    a.cast("a", "m", stages=COMBO, hate=100)
    assert inspect(a.unit("a"))["tree"] == ["inline > sequence 1/4 > dash"]
    hits = [(e["t"], e["target"]) for e in a.until(3).events("damage")]
    assert (hits, a.hate("m"), a.hate("n")) == (
        [(1, "m"), (2, "m"), (2, "n")],
        {"a": 130},
        {"a": 120},
    )


def test_a_stun_ends_a_skills_stages(arena):
    a = (
        arena(buffs={"stun": {"duration": 0.1, "control": "stun"}})
        .heroes("a")
        .dummies("m", (11, 0))
    )
    a.cast("a", "m", stages=COMBO)
    a.until(1.5).buff("a", "stun")
    assert a.until(3).hate("m") == {"a": 10}


STUN = {"stun": {"duration": 3, "control": "stun"}, "root": {"duration": 3, "control": "root"}}


@pytest.mark.parametrize("stop", ["root", "move"])
def test_a_dash_that_is_stopped_ends_the_stages_after_it(arena, stop):
    a = arena(buffs=STUN).heroes("a").dummies("m", (11, 0))
    a.cast("a", "m", stages=COMBO)
    a.until(0.5)
    assert (a.buff("a", "root") if stop == "root" else a.move("a", (0, 0))) is None
    assert (a.until(5).events("damage"), inspect(a.unit("a"))["tree"]) == ([], [])


def test_a_stunned_monsters_effects_and_summons_wait(fight):
    nodes = (
        {"effects": [{"damage": 1}], "every": 1},
        {"sequence": [{"wait": 1}, {"summon": "dummy"}]},
    )
    a = fight(*nodes, buffs=STUN).until(0.5)
    a.buff("m", "stun")
    assert len(a.until(3.45).world.units) == 2
    assert [e["t"] for e in a.until(5).events("damage", source="m")] == [3.5, 4, 5]
    assert len(a.world.units) == 3


def three_phases(first):
    two = {"name": "two", "below": 70, "do": [{"sequence": [X, SLOW]}, Y | {"every": 0.3}]}
    three = {"name": "three", "below": 30, "do": [{"cast": "rare"}]}
    return {"phases": [{"name": "one", "do": first}, two, three]}


@pytest.mark.parametrize(
    ("first", "stun", "rules", "times"),
    [
        ([], False, {}, [0.5, 0.5, 1.5]),
        ([SLOW], False, {}, [1, 1, 2]),
        ([], True, {}, [3.5, 3.5, 4.5]),
        ([], False, {"global_cooldown": 1.5}, [0.5, 2, 3.5]),
    ],
    ids=["a big blow", "a cast in progress", "a stun", "the global cooldown"],
)
def test_a_phases_opening_actions_are_never_lost(arena, first, stun, rules, times):
    m = {"stats": {"max_hp": 100}, "ai": [three_phases(first)]}
    a = arena(skills=SKILLS, buffs=STUN, rules=rules).heroes("ab").dummies("m", **m)
    a.hits("m", a=0).until(0.5)
    if stun:
        a.buff("m", "stun")
    a.hits("m", b=80).until(6)
    assert casts(a)[len(first) :] == list(zip(times, ["x", "slow", "rare"], strict=True))
