"""E1 to E3: linked pulls, outcomes, waves and shared health."""

from random import Random

import pytest

from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.encounters.encounter import MAX_SPAWNS
from actors.encounters.membership import Membership
from actors.explain.text import why_text
from actors.explain.why import why_named
from actors.units import orders
from actors.world.checksum import checksum
from actors.world.reload import reload
from tests.support.arena import check_settled, compile_content

UNITS = {
    "twin": {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 1000, "move_speed": 0}},
    "imp": {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 10, "move_speed": 0}},
}
GATE = {"gate": {"rect": [20, 20, 2, 1], "open": True}}


def crypt(*, instanced=False, doors=None, castor=None, pollux=None, others=None, **encounter):
    spawns = [
        {"unit": "twin", "name": "castor", "at": [3, 0], "respawn": 5, **(castor or {})},
        {"unit": "twin", "name": "pollux", "at": [-3, 0], "respawn": 8, **(pollux or {})},
    ]
    if "when" not in encounter:
        encounter.setdefault("members", ["castor", "pollux"])
    zone = {"spawns": spawns, "instanced": instanced, "doors": doors or {}}
    encounters = {"twins": encounter, **(others or {})}
    return {"units": UNITS, "zones": {"crypt": {**zone, "encounters": encounters}}}


def states(a):
    return [event["state"] for event in a.events("encounter") if "cause" in event]


def names(a):
    return [unit.name for unit in a.world.units.values() if unit.presence.state != "dead"]


def test_e1_a_pull_gives_the_others_the_initial_hate_and_has_no_echo(arena):
    a = arena(**crypt()).heroes("ab").hits("castor", a=7).hits("castor", b=9)
    assert (a.hate("castor"), a.hate("pollux")) == ({"a": 7, "b": 9}, {"a": 100})
    assert states(a) == ["on"]


def test_e1_a_blow_that_kills_at_once_still_pulls(arena):
    a = arena(**crypt()).heroes("a").hits("castor", a=1000)
    assert (a["castor"]["state"], a.hate("pollux"), states(a)) == ("dead", {"a": 100}, ["on"])


def test_e1_a_pet_pulls_and_its_owner_takes_part(arena):
    a = arena(**crypt()).heroes("a")
    a.cast("a", None, {"summon": "imp", "pet": True})
    a.hit("imp-1", "castor", 5)
    assert a.hate("pollux") == {"imp-1": 100}
    assert list(a.world.find_encounter("twins").participants) == ["a"]


def test_e1_no_idle_timeout_and_no_respawn_while_it_is_on(arena):
    a = arena(**crypt()).heroes("a").hits("castor", a=1).until(60)
    assert (a.hate("castor"), a.hate("pollux")) == ({"a": 1}, {"a": 100})
    assert a.hits("castor", a=1000).until(120)["castor"]["state"] == "dead"


def test_e1_a_member_that_dies_outside_a_fight_respawns_as_usual(arena):
    a = arena(**crypt())
    a.kill("castor")
    assert (a.until(4.95)["castor"]["state"], a.until(5)["castor"]["state"]) == ("dead", "idle")
    assert not states(a)


@pytest.mark.parametrize("end", ["death", "logout", "teleport", "feign", "reset"])
def test_e2_a_wipe_resets_all_raises_the_dead_and_removes_the_spawns(arena, end):
    ai = [{"close": "gate"}, {"spawn": "imp", "at": [0, 5], "count": 2}]
    a = arena(**crypt(doors=GATE, ai=ai, wiped=[{"open": "gate"}])).heroes("a")
    a.hits("pollux", a=400).hits("castor", a=1000).until(1)
    zone = a.unit("castor").zone
    assert (a.hate("imp-2"), zone.ground.doors) == ({"a": 100}, {"gate": False})
    {
        "death": lambda: a.kill("a"),
        "logout": lambda: a.logout("a"),
        "teleport": lambda: a.teleport("a", (0, -9)),
        "feign": lambda: a.cast("a", None, {"drop_hate": True}),
        "reset": lambda: a.order("pollux", orders.Reset()),
    }[end]()
    assert (states(a), zone.ground.doors) == (["on", "wiped"], {"gate": True})
    assert [(a[name]["state"], a[name]["hp"]) for name in ("castor", "pollux")] == [
        ("idle", 1000)
    ] * 2
    assert not [name for name in names(a) if name.startswith("imp")]


def test_e2_a_wipe_ends_the_fields_of_members_and_spawns(arena):
    fields = {"acid": {"area": {"circle": 1}, "duration": 60}}
    a = arena(fields=fields, **crypt(ai=[{"spawn": "imp"}])).heroes("a").hits("castor", a=1)
    for name in ("castor", "pollux", "imp-1"):
        a.cast(name, "a", {"field": "acid"})
    a.kill("a")
    assert len(a.events("field")) == len(a.events("field_end")) == 3


def test_e3_lifesteal_is_shared_and_the_others_defences_do_not_count(arena):
    stasis = {"stasis": {"states": ["invulnerable"], "shield": 500}}
    leech = {"stats": {"lifesteal": 50}}
    a = arena(buffs=stasis, **crypt(share_health=True, castor=leech)).heroes("a")
    a.buff("pollux", "stasis")
    a.hits("castor", a=300).hit("castor", "a", 200)
    assert (a["castor"]["hp"], a["pollux"]["hp"]) == (800, 800)


def test_e2_it_goes_on_while_any_living_member_has_an_entry(arena):
    a = arena(**crypt()).heroes("ab").hits("castor", a=5).hits("pollux", b=50)
    a.kill("a")
    assert (a["castor"]["state"], a["pollux"]["hp"], states(a)) == ("idle", 950, ["on"])


def test_e2_members_that_see_the_party_again_at_once_wipe_only_once(arena):
    hunts = {"aggressive": True}
    for seed in range(10):
        a = arena(shuffle=Random(seed), **crypt(castor=hunts, pollux=hunts)).until(1).heroes("a")
        a.hits("castor", a=1000).cast("a", None, {"drop_hate": True})
        assert (states(a.until(2)), a["castor"]["hp"]) == (["on", "wiped", "on"], 1000)


def test_e2_it_is_won_only_when_its_spawns_are_dead_too(arena):
    last_words = {"when": "alive.twin == 0", "spawn": "imp"}
    a = arena(**crypt(ai=[last_words], won=[{"announce": "Peace."}])).heroes("a", client=True)
    a.hits("castor", a=1000).hits("pollux", a=1000)
    assert (states(a), a.hate("imp-1")) == (["on"], {"a": 100})
    a.until(30).hits("imp-1", a=10)
    assert a.heard("a", "encounter", "announce") == [
        {"ev": "encounter", "encounter": "twins", "state": "on", "phase": None},
        {"ev": "encounter", "encounter": "twins", "state": "won", "phase": None},
        {"ev": "announce", "id": None, "encounter": "twins", "text": "Peace."},
    ]


@pytest.mark.parametrize("idle_seconds", [0, 20], ids=["fighting", "after the spawn gave up"])
def test_e2_spawns_that_outlive_the_members_and_the_party_are_a_wipe(arena, idle_seconds):
    a = arena(**crypt(ai=[{"spawn": "imp"}])).heroes("a")
    a.hits("castor", a=1000).hits("pollux", a=1000).until(idle_seconds).kill("a")
    assert (states(a), names(a)) == (["on", "wiped"], ["castor", "pollux"])


def test_e2_in_a_shared_zone_the_members_respawn_together_after_a_win(arena):
    a = arena(**crypt()).heroes("a").hits("castor", a=1000).until(20).hits("pollux", a=1000)
    assert (names(a.until(27.95)), names(a.until(28))) == (["a"], ["castor", "pollux", "a"])
    assert states(a.hits("castor", a=1)) == ["on", "won", "ready", "on"]


def test_e2_in_an_instance_it_stays_won_and_a_newcomer_is_told(arena):
    a = arena(**crypt(instanced=True)).heroes("a").hits("castor", a=1000).hits("pollux", a=1000)
    assert (names(a.until(40)), states(a)) == (["a"], ["on", "won"])
    assert [event["state"] for event in a.heroes("b", client=True).heard("b", "encounter")] == [
        "won"
    ]


def test_e2_the_kill_feed_has_the_outcomes(arena):
    a, feed = arena(**crypt()).heroes("ab"), []
    a.world.kill_listeners.append(feed.append)
    a.hits("castor", a=1).heal("b", "a", 1)
    a.until(3).hits("castor", a=1000).hits("pollux", a=1000)
    a.until(20).hits("castor", b=1).kill("b")
    assert [(k["victim"]["name"], k.get("encounter"), k.get("outcome")) for k in feed] == [
        ("castor", "twins", None),
        ("pollux", "twins", None),
        ("twins", "twins", "won"),
        ("b", None, None),
        ("twins", "twins", "wiped"),
    ]
    won = feed[2]
    assert won.keys() >= feed[0].keys()
    assert (won["seconds"], [each["name"] for each in won["participants"]]) == (3, ["a", "b"])


WAVES = [
    {
        "sequence": [
            {"spawn": "imp", "at": [0, 9], "count": 2},
            {"wait_until": "alive.imp == 0"},
            {"spawn": "imp", "at": [0, 9]},
        ]
    },
    {"when": "fight.players == 0", "wipe": True},
]


def test_e2_waves_start_by_their_condition_and_follow_each_other_at_once(arena):
    a = arena(**crypt(when="fight.players >= 2", ai=WAVES)).heroes("a").until(1)
    assert not states(a)
    a.heroes("b").hits("imp-1", a=10)
    assert names(a)[4:] == ["imp-2"]
    assert (names(a.hits("imp-2", a=10))[4:], states(a)) == (["imp-3"], ["on"])
    assert states(a.hits("imp-3", a=10)) == ["on", "won"]
    assert len(a.until(4).world.units) == 4


def test_e2_waves_start_again_when_the_condition_holds_anew_or_after_a_wait(arena):
    a = arena(**crypt(when="alive.hero", again=10, ai=WAVES)).heroes("a")
    a.kill("a")
    a.until(1).revive("a")
    assert states(a) == ["on", "wiped", "on"]
    a.hits("imp-3", a=10).hits("imp-4", a=10).hits("imp-5", a=10)
    assert (states(a.until(10.95))[-1], states(a.until(11))[-1]) == ("won", "on")


def test_e2_one_that_ends_as_it_starts_does_not_spin(arena):
    a = arena(**crypt(when="not alive.imp", ai=[{"spawn": "imp", "at": [0, 9]}, "wipe"])).until(1)
    assert len(states(a)) <= 2 * 21


def test_e2_one_encounter_may_wait_for_another_and_a_monster_may_read_that(arena):
    after = {"after": {"when": "won.twins", "ai": [{"announce": "Next."}]}}
    a = arena(**crypt(others=after)).heroes("a")
    a.dummies("m", ai=[{"when": "won.twins", "announce": "No!"}]).hits("m", a=1)
    a.hits("castor", a=1000).hits("pollux", a=1000).until(1)
    said = [(event["who"], event["text"]) for event in a.events("announce")]
    assert said == [("after", "Next."), ("m", "No!")]


def test_e2_phases_follow_the_members_health_and_win_spares_the_living(arena):
    phases = [{"name": "calm"}, {"name": "plea", "below": 75, "do": ["win"]}]
    a = arena(**crypt(ai=[{"phases": phases}])).heroes("a").hits("castor", a=500).until(1)
    assert states(a) == ["on"]
    a.hits("pollux", a=1).until(1.1)
    assert (states(a), a["castor"]["hp"], a["a"]["state"]) == (["on", "won"], 1000, "idle")


def test_e2_its_tree_has_a_blackboard_and_chance(arena):
    roll = {"sequence": [{"wait": 1}, {"set": {"roll": "random(5, 6)"}}]}
    a = arena(**crypt(when="1", ai=[{"when": "board.roll >= 5", "win": True}, roll]))
    assert (states(a.until(0.95)), states(a.until(1))) == (["on"], ["on", "won"])


def test_e2_spawns_are_bounded_and_may_summon(arena):
    ai = [{"repeat": "forever", "spawn": "imp", "at": [0, 9], "count": 150}]
    a = arena(**crypt(when="1", ai=ai)).until(0.5)
    assert len(a.world.units) == 2 + MAX_SPAWNS
    a.cast("imp-1", None, {"summon": "twin"})
    assert "twin-1" in names(a)


def test_e2_a_crash_of_its_tree_is_a_wipe(arena, monkeypatch):
    a = arena(**crypt(ai=[{"every": 1, "spawn": "imp"}])).heroes("a").hits("castor", a=1000)
    monkeypatch.setattr(a.world, "spawn_for", None)
    a.expected_crashes = 1
    assert (states(a.until(1)), a["castor"]["hp"]) == (["on", "wiped"], 1000)


@pytest.mark.parametrize("where", ["obey", "_regroup"])
def test_e2_a_member_that_crashes_on_an_order_still_pulls(arena, monkeypatch, where):
    a = arena(**crypt()).heroes("a").hits("castor", a=7)
    with monkeypatch.context() as patch:
        patch.setattr(Membership, where, None)
        a.expected_crashes = 2
        a.kill("a")
    a.heroes("b").hits("castor", b=7)
    assert (states(a), a.hate("pollux")) == (["on", "wiped", "on"], {"b": 100})


def test_e3_all_lose_and_regain_the_same_and_die_together(arena):
    a = arena(**crypt(share_health=True)).heroes("a")
    a.hits("castor", a=300).heal("pollux", "pollux", 500)
    assert (a["castor"]["hp"], a["pollux"]["hp"]) == (1000, 1000)
    a.cast("a", None, {"damage": 100}, area={"circle": 5})
    assert (a["castor"]["hp"], a["pollux"]["hp"]) == (800, 800)
    assert a.hate("pollux") == {"a": 200}
    a.hits("castor", a=5000)
    assert [(e["who"], e["source"]) for e in a.events("death")] == [
        ("castor", "a"),
        ("pollux", "a"),
    ]
    assert states(a) == ["on", "won"]


def test_e3_one_that_resets_alone_heals_nobody_and_a_wipe_heals_all(arena):
    a = arena(**crypt(share_health=True)).heroes("ab").hits("castor", a=100).hits("pollux", b=100)
    a.kill("a")
    assert (a["castor"]["state"], a["castor"]["hp"], a["pollux"]["hp"]) == ("idle", 800, 800)
    a.kill("b")
    assert (a["castor"]["hp"], a["pollux"]["hp"]) == (1000, 1000)


@pytest.mark.parametrize("seed", range(20))
def test_e3_a_blow_that_crosses_a_wipe_leaves_them_equal(arena, seed):
    a = arena(shuffle=Random(seed), **crypt(share_health=True)).heroes("ab").hits("castor", a=1)
    a.hold = True
    a.kill("a")
    a.world.runtime.run(seed // 2)
    a.hit("b", "pollux", 300)
    a.release()
    assert a["castor"]["hp"] == a["pollux"]["hp"]


def test_e3_no_free_damage_from_beyond_the_leash(arena):
    a = arena(**crypt(share_health=True)).heroes("a", at=(90, 0))
    assert a.hit("a", "castor", 400, range=100) is None
    assert (a["castor"]["hp"], a["pollux"]["hp"], states(a)) == (1000, 1000, [])


def test_a_reload_waits_for_the_fight_and_then_changes_the_members(arena):
    a = arena(**crypt()).heroes("a").hits("castor", a=1)
    reload(a.world, compile_content(**crypt(members=["castor"])).content)
    assert states(a.hits("castor", a=1000)) == ["on"]
    a.teleport("a", (0, 1))
    assert (a.hits("castor", a=1).hate("pollux"), states(a)) == ({}, ["on", "wiped", "on"])


def test_a_reload_that_removes_a_won_encounter_lets_its_dead_respawn(arena):
    a = arena(**crypt(instanced=True)).heroes("a").hits("castor", a=1000).hits("pollux", a=1000)
    plain = crypt(instanced=True)
    del plain["zones"]["crypt"]["encounters"]
    reload(a.until(20).world, compile_content(**plain).content)
    assert (names(a.until(28)), a.world.encounters) == (["castor", "pollux", "a"], {"crypt:1": {}})


def test_an_instance_that_closes_takes_its_encounter_along(arena):
    ai = [{"every": 1, "spawn": "imp", "at": [0, 9]}]
    a = arena(**crypt(instanced=True, when="1", ai=ai)).heroes("a").until(2)
    a.logout("a")
    world = a.until(70).world
    assert (world.units, world.encounters, world.runtime.alarms) == ({}, {}, {})


def test_a_checkpoint_in_the_middle_of_a_wave_goes_on_alike(arena):
    ai = [{"every": 1, "spawn": "imp"}, {"when": "fight.spawns >= 4", "wipe": True}]
    a = arena(**crypt(share_health=True, ai=ai)).heroes("a").hits("castor", a=9).until(2.5)
    copy = restore(save(a.world), a.world.content)
    a.until(5)
    while copy.tick < a.world.tick:
        copy.advance()
    assert (checksum(copy), copy.find_encounter("twins").state) == (checksum(a.world), "wiped")


def test_why_explains_an_encounter_and_its_members(arena):
    a = arena(**crypt()).heroes("a").until(2).hits("castor", a=1000)
    text = why_text(why_named(a.world, "twins"))
    assert "has been on since 2 s: a pulled castor" in text
    assert "it is won when these are dead: pollux" in text
    text = why_text(why_named(a.world, "pollux"))
    assert "+100 from its encounter's fight" in text
    assert "is in an encounter, and so drops a only when it dies or leaves" in text


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_actions_and_mail_leaves_it_stuck(arena, seed):
    rng, shared = Random(seed), seed % 2 == 0
    ai = [{"every": 0.5, "spawn": "imp"}] if seed % 3 else []
    sections = crypt(share_health=shared, ai=ai, castor={"aggressive": True, "respawn": 1})
    a = arena(shuffle=rng, **sections).heroes("ab")
    for step in range(1, 80):
        a.hold = True
        for _ in range(rng.randint(1, 4)):
            hero, twin = rng.choice("ab"), rng.choice(["castor", "pollux"])
            action, *arguments = rng.choice(
                [
                    *[(a.hit, hero, twin, rng.choice([5, 300, 1000]))] * 4,
                    (a.kill, hero),
                    (a.kill, twin),
                    *[(a.revive, hero)] * 3,
                    (a.revive, twin),
                    (a.teleport, hero, (rng.choice([0, 0, 42]), 0)),
                    (a.order, twin, orders.Reset()),
                ]
            )
            action(*arguments)
            a.world.runtime.run(rng.randint(0, 6))
        a.release()
        check_settled(a.world)
        a.until(step / 4)
    assert {"on", "wiped"} <= set(states(a))
