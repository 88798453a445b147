"""In a reload, a definition that has not changed changes nothing."""

import pytest

from actors.world.reload import reload
from tests.support.arena import compile_content
from tests.support.asking import amounts


def version(shield=100, proc=500, leash=40):
    monster = {"kind": "monster", "faction": "beasts", "leash": leash, "buffs": ["barrier"]}
    return {
        "buffs": {
            "barrier": {"shield": shield},
            "proc": {"triggers": [{"on": "hit", "cooldown": 8, "effects": [{"buff": "mark"}]}]},
            "mark": {"shield": proc},
        },
        "units": {
            "knight": {"kind": "player", "faction": "heroes", "buffs": ["barrier", "proc"]},
            "sentry": {**monster, "idle_ai": [{"patrol": [[50, 0], [60, 0]]}]},
        },
        "zones": {"field": {"spawns": [{"unit": "sentry", "name": "s", "at": [50, 0]}]}},
    }


@pytest.fixture
def a(arena):
    return (
        arena(**version()).add("a", "knight", (0, 0)).dummies("m").hits("a", m=100).hits("m", a=1)
    )


def swap(a, **changes):
    return reload(a.world, compile_content(**version(**changes)).content)


@pytest.mark.parametrize("changes", [{}, {"leash": 45}])
def test_a_spent_shield_a_procs_cooldown_and_a_patrol_go_on(a, changes):
    a.until(1).log.clear()
    assert swap(a, **changes).deferred == 0
    assert [event for event in a.log if event["ev"] != "mail"] == []
    a.hits("m", a=1)
    assert (a["a"]["buffs"], a.events("trigger"), a.until(2.05)["s"]["at"]) == (
        {"proc": 1},
        [],
        [60, 0],
    )


def test_a_passive_that_has_changed_starts_afresh(a):
    swap(a, shield=70)
    assert (a.events("buff", who="a")[-1]["shield"], amounts(a.hits("m", a=1), "m")) == (70, [1, 1])
    assert len(a.events("trigger")) == 1


def test_a_change_in_what_a_passive_gives_counts_as_a_change(a):
    swap(a, proc=9)
    assert a.hits("m", a=1).events("buff", buff="mark")[-1]["shield"] == 9


def test_a_reload_of_the_same_content_wakes_no_tree(arena):
    sections = {"skills": {"vigil": {"targets": "self", "stages": [{"wait_for": "buffs"}]}}}
    a = arena(**sections).add("p", "hero", (0, 0))
    a.cast("p", None, skill="vigil"), a.until(1)
    waiting = a.unit("p").ai.doing()
    reload(a.world, compile_content(**sections).content)
    assert a.unit("p").ai.doing() == waiting != []
