"""Buffs that feed on themselves are warned of, and cannot hold up a tick."""

import pytest

from actors.buffs.periods import MAX_RUNS_PER_TICK
from actors.runtime import allowance
from tests.support.arena import compile_content
from tests.support.asking import amounts

GROWTH = {
    "period": 0.05,
    "max_stacks": 10_000,
    "effects": [{"buff": "growth"}],
    "modifiers": [{"to": "armor", "percent": 50, "stacking": "multiply"}],
}
PLAGUE = {
    "duration": 0.05,
    "triggers": [
        {"on": "expire", "area": {"circle": 9, "affects": "ally"}, "effects": [{"buff": "plague"}]}
    ],
}


def warnings(**sections):
    return [problem.message for problem in compile_content(**sections).check._problems]


def test_a_buff_that_applies_itself_is_bounded_on_each_tick(arena):
    a = arena(buffs={"growth": GROWTH}).heroes("a", stats={"armor": 1})
    a.buff("a", "growth")
    before = a.until(0.6)["a"]["buffs"]["growth"]
    assert a.until(0.65)["a"]["buffs"]["growth"] == before + MAX_RUNS_PER_TICK
    assert a["a"]["stats"]["armor"] == 10**12
    assert "so it never ends" in warnings(buffs={"growth": GROWTH})[0]


def test_runs_that_have_to_wait_are_not_lost(arena):
    venom = {"duration": 1, "period": 1, "max_stacks": 300, "effects": [{"damage": 1}]}
    a = arena(buffs={"venom": venom}).heroes("a").dummies("m")
    a.cast("a", "m", {"adjust": "stacks.venom", "set": 300})
    assert (len(amounts(a.until(1))), len(amounts(a.until(1.05))), a["m"]["buffs"]) == (
        256,
        300,
        {},
    )


def test_an_expiry_that_spreads_counts_against_the_tick(arena):
    crowd = [f"p{number}" for number in range(24)]
    a = arena(buffs={"plague": PLAGUE}).heroes(crowd)
    for name in crowd:
        a.buff(name, "plague")
    a.world.messages_per_tick, handled = 500, a.world.runtime.handled
    a.until(0.05)
    assert a.world.overloaded and a.world.runtime.handled - handled < 400
    a.world.messages_per_tick = 50_000
    for name in crowd:
        a.logout(name)
    assert "multiplies in a crowd" in warnings(buffs={"plague": PLAGUE})[0]


def test_a_chain_reaction_is_bounded_for_the_whole_zone(arena, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_SPREADING_HITS", 50)
    crowd = [f"p{number}" for number in range(10)]
    a = arena(buffs={"plague": PLAGUE}).heroes(crowd)
    for name in crowd:
        a.buff(name, "plague")
    spread = [len(a.until(1).events("buff", t=time)) for time in (0.05, 0.1, 0.15, 0.2)]
    assert spread[0] == 100 and 0 < spread[1] <= 50 and spread[2] <= 50 and not spread[3]


@pytest.mark.parametrize(
    ("kind", "skill", "warning"),
    [
        ("player", {"effects": [{"fixate": 1}]}, "fixate does nothing"),
        ("player", {"stages": [{"effects": [{"call_help": 1}]}]}, "call_help does nothing"),
        ("monster", {"effects": [{"reduce_hate": 1}]}, "reduce_hate does nothing"),
        ("monster", {"effects": [{"if": "1", "effects": [{"taunt": 1}]}]}, "taunt does nothing"),
        ("player", {"cost": {"rage": 1}}, "it costs rage"),
        (
            "player",
            {"effects": [{"adjust": "rage", "add": 1, "on": "caster"}]},
            "adjust does nothing",
        ),
    ],
)
def test_an_effect_that_cannot_apply_is_a_warning(kind, skill, warning):
    (found,) = warnings(
        factions={"lone": {}},
        resources={"rage": {"max": 1}},
        skills={"s": skill},
        units={"u": {"kind": kind, "faction": "lone", "skills": ["s"]}},
    )
    assert warning in found
