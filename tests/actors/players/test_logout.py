"""Logging out and in gains nothing, and neither does a hand-off to another worker."""

import pytest
from pydantic import TypeAdapter

from actors.players.character import Arrival, Character, after_absence
from actors.units import orders
from actors.zone.outbox import Outbox
from tests.support.arena import compile_content
from tests.support.asking import amounts

CONTENT = {
    "rules": {"diminish": {"root": {"percents": [100, 50], "reset": 9}}},
    "resources": {"rage": {"max": 100, "start": 50}},
    "skills": {"trap": {"targets": "self", "charges": 2, "cooldown": 10}},
    "buffs": {
        "proc": {"triggers": [{"on": "hit", "cooldown": 8, "effects": [{"damage": 500}]}]},
        "barrier": {"shield": 100},
        "dazed": {"duration": 30, "control": "stun"},
        "rooted": {"duration": 2, "control": "root"},
        "flask": {"duration": 60, "keeps": ["logout"], "shield": "caster.mana"},
        "wound": {
            "duration": 9,
            "period": 1,
            "max_stacks": 9,
            "effects": [{"damage": "caster.attack"}],
        },
    },
    "units": {
        "knight": {
            "kind": "player",
            "faction": "heroes",
            "stats": {"max_hp": 1000, "max_mana": 80, "attack": 10, "attack_interval": 3},
            "resources": ["rage"],
            "skills": ["trap"],
            "buffs": ["proc", "barrier"],
        }
    },
}
STORED = TypeAdapter(Character)


@pytest.fixture
def a(arena):
    return (
        arena(**CONTENT)
        .add("a", "knight", (0, 0))
        .dummies("m", stats={"attack": 7, "attack_range": 0})
    )


@pytest.fixture(params=["logout", "hand-off"])
def come_back(request, a):
    def leave_and_return(away=0, meanwhile=lambda: None):
        saved = []
        a.world.departure_listeners.append(lambda character, _: saved.append(character))
        logs_out = request.param == "logout"
        a.order("a", orders.Leave("logout") if logs_out else orders.Depart("world", (0, 0)))
        meanwhile()
        character = STORED.validate_json(STORED.dump_json(saved[0]))
        a.world.admit(Arrival(after_absence(character, away) if logs_out else character), Outbox())
        a.world.drain()

    leave_and_return.logs_out = request.param == "logout"
    return leave_and_return


def test_the_swing_timer_and_a_triggers_cooldown_go_on(a, come_back):
    for step in range(1, 19):
        a.attack("a", "m")
        a.until(step / 2)
        come_back()
    assert [(e["t"], e["amount"]) for e in a.events("damage")] == [
        (0, 10), (0, 500), (3, 10), (6, 10), (9, 10), (9, 500)
    ]  # fmt: skip


def test_a_passives_shield_stays_as_worn_or_spent_as_it_was(a, come_back):
    a.hits("a", m=60), come_back()
    assert a.hits("a", m=50)["a"]["hp"] == 990
    come_back(), come_back()
    assert (a["a"]["buffs"], a.hits("a", m=50)["a"]["hp"]) == ({"proc": 1}, 940)
    a.kill("a"), come_back(), a.revive("a")
    assert a["a"]["buffs"] == {"proc": 1, "barrier": 1}


def test_an_enemys_stun_cannot_be_shed_or_waited_out(a, come_back):
    a.cast("m", "a", {"buff": "dazed"})
    a.until(1), come_back(away=3600)
    assert (a.until(29.95).move("a", (1, 0)), a.until(30).move("a", (1, 0))) == ("controlled", None)


def test_a_debuff_keeps_its_casters_stats_its_beat_and_its_stacks(a, come_back):
    a.cast("m", "a", {"buff": "wound"})
    a.until(0.5), come_back()
    a.cast("m", "a", {"buff": "wound"})
    assert [event["stacks"] for event in a.events("buff", buff="wound")] == [1, 1, 2]
    come_back(meanwhile=lambda: a.logout("m"))
    assert [(e["t"], e["source"], e["amount"]) for e in a.until(1).events("damage")] == [
        (1, "m", 7)
    ] * 2
    assert amounts(a.until(2)) == [7] * 4


def test_resources_charges_and_diminishing_are_kept(a, come_back):
    a.cast("a", None, {"adjust": "rage", "set": 5})
    a.cast("a", None, skill="trap"), a.cast("a", None, skill="trap"), a.buff("a", "rooted")
    a.until(3), come_back(), a.buff("a", "rooted")
    assert (a["a"]["resources"], a.events("buff")[-1]["remaining"]) == ({"rage": 5}, 1)
    uses = [a.until(time).cast("a", None, skill="trap") for time in (9.95, 10, 19.95)]
    assert uses == ["on_cooldown", None, "on_cooldown"]


def test_a_friendly_buff_outlasts_a_logout_only_if_it_says_so(a, come_back):
    a.buff("a", "flask"), a.buff("a", "blessed")
    a.cast("a", None, cost=50), come_back()
    assert ("blessed" in a["a"]["buffs"]) is not come_back.logs_out
    assert a.events("buff", buff="flask")[-1]["shield"] == 80


def test_a_corpse_comes_back_without_a_buff_that_no_longer_outlasts_death(a, come_back):
    flask = CONTENT["buffs"]["flask"] | {"keeps": ["logout", "death"]}
    lasting = compile_content(**CONTENT | {"buffs": CONTENT["buffs"] | {"flask": flask}}).content
    a.order("a", orders.GiveBuff(lasting.buffs["flask", 1])), a.kill("a")
    assert "flask" in a["a"]["buffs"]
    come_back()
    assert not a["a"]["buffs"]
