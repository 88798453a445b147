"""The answers to "why?", through real actors."""

import json
import re
from random import Random
from typing import get_args

import pytest

from actors.explain import hate
from actors.explain.snapshot import inspect, on_map, snapshot_world
from actors.explain.text import why_text
from actors.explain.why import hate_history, why
from actors.tracing import history
from actors.units import orders
from combat.hate.changes import GainReason, LossReason, RefusalReason, RetargetCause
from protocol.errors import Refusal

X = "\N{MULTIPLICATION SIGN}"


def said(a, who, about=None):
    """Each line's rule, by its text."""
    answer = json.loads(json.dumps(why(a.unit(who), about)))
    return {line["text"]: line["rule"] for part in answer["sections"] for line in part["lines"]}


def test_a_switch_and_one_that_did_not_happen(arena):
    a = arena().heroes(["tank", "mage"]).dummies("m").hits("m", tank=1000, mage=1100)
    stayed = (
        "stayed on tank (1,000) at 0 s although mage had 1,100: 1,100 ÷ 1,000 is not above 110%"
    )
    assert said(a, "m")[stayed] == "H21.2"
    assert "mage has 1,100 hate with m (+1,100 from inline) and would take it at 1,101" in said(
        a, "m"
    )
    a.until(2.35).hits("m", mage=1)
    switched = "switched from tank to mage at 2.35 s: 1,101 ÷ 1,000 is above 110%"
    assert list(said(a, "m", "target"))[:2] == [
        "m attacks mage, who has 1,101 hate, the most",
        switched,
    ]
    assert switched in said(a, "mage", "target")
    assert {switched, stayed} <= said(a, "tank", "m").keys()
    assert f"\n  {switched}  [H21.2]\n" in why_text(why(a.unit("m")))
    assert list(said(a, "tank", "target")) == ["no monster is attacking tank"]
    changes, retargets = hate_history(a.unit("m")).values()
    assert changes[-1] == {"t": 2.35, "target": "mage", "old": 1100, "new": 1101, "reason": "skill"}
    assert retargets[-1] == {
        "t": 2.35, "target": "mage", "was": "tank", "cause": "overtaken", "text": switched
    }  # fmt: skip


def test_a_switch_that_the_second_value_or_a_taunt_prevents(arena):
    a = arena().heroes("abc").dummies("m").hits("m", a=100, b=105, c=110)
    for _ in range(8):
        a.hits("m", b=5, c=5)
    assert (
        "stayed on a (100) at 0 s although c had 150: 150 ÷ 145 is not above 110%; "
        "the top value is compared with the second, not with the target's"
    ) in said(a, "m")
    a.cast("a", "m", {"taunt": 3})
    a.until(1).hits("m", b=900)
    assert {
        "stayed on a (150) at 1 s although b had 1,045: a taunt held it",
        "a taunt holds it on a for another 2 s",
    } <= said(a, "m").keys()


@pytest.mark.parametrize("preset", ["default", "trinity"])
@pytest.mark.parametrize("seed", range(10))
def test_pull_is_the_least_hate_that_takes_the_monster(arena, preset, seed):
    rng, a = Random(seed), arena(hate={"preset": preset}).dummies("m")
    for name in "abcd":
        a.heroes(name, (rng.choice([0, 20]), 0), client=True)
    for _ in range(12):
        a.hit(rng.choice("abcd"), "m", rng.randrange(1, 400), range=50)
    standings = {name: told[-1] for name in "abcd" if (told := a.heard(name, "standing"))}
    assert "pull" not in standings.pop(a.target("m"))
    name = rng.choice(list(standings))
    for value, takes in ((standings[name]["pull"] - 1, False), (standings[name]["pull"], True)):
        a.order("m", orders.SetHate(a.unit(name).id, value))
        assert (a.target("m") == name) == takes


def test_there_is_no_pull_for_just_as_long_as_a_taunt_holds(arena):
    a = arena().heroes("ab", client=True).dummies("m").hits("m", a=100, b=50)
    a.cast("a", "m", {"taunt": 2})
    assert [each.get("pull") for each in a.until(3).heard("b", "standing")] == [111, None, 111]


@pytest.mark.parametrize(
    ("act", "when", "cause", "rule"),
    [
        (lambda a: a.kill("a"), 0, "a died", "H16"),
        (lambda a: a.logout("a"), 0, "a logged out", "H16"),
        (lambda a: a.teleport("a", (1, 1)), 0, "a teleported", "H16"),
        (
            lambda a: a.cast("a", None, skill="feign_death"),
            0,
            "a dropped its hate, or went home",
            "H19",
        ),
        (lambda a: a.until(10), 10, "a was its target and gained no hate for 10 s", "H18"),
        (lambda a: a.kill("m"), 0, "m died", "H15"),
        (
            lambda a: (a.move("a", (-30, 0)), a.until(5)),
            3.45,
            "a was 20.25 m from its home, beyond the leash of 20 m",
            "H17",
        ),
    ],
)
def test_each_removal_is_explained_to_both_sides(arena, act, when, cause, rule):
    a = arena().heroes("a").dummies("m", leash=20).hits("m", a=70)
    act(a)
    text = f"m dropped a (70 hate) at {when} s: {cause}"
    assert said(a, "m", "hate")[text] == said(a, "m", "a")[text] == rule
    assert "a" not in a.world.players or text in said(a, "a")


def test_every_reason_has_words():
    def names(kind):
        return {name for each in get_args(kind) for name in get_args(each) or [each]}

    assert names(GainReason) | {"reduce", "cap"} == hate._CHANGES.keys()
    assert names(LossReason) - {"reduce", "cap"} == hate._REMOVALS.keys()
    assert names(RefusalReason) == hate._REFUSALS.keys()
    assert names(RetargetCause) == hate._RETARGETS.keys()


def test_who_keeps_a_player_in_combat(arena):
    a = arena(hate={"table_size": 2}).heroes(["tank", "healer", "late"]).dummies("m")
    assert said(a, "healer") == {"healer is out of combat: no monster hates it": "H2"}
    a.hits("m", tank=500).hits("tank", m=80).until(4).heal("healer", "tank", 50)
    assert list(said(a, "healer")) == [
        "healer is kept in combat by m",
        "healer has 50 hate with m (+50 from healing a unit that it hates: inline)"
        " and would take it at 551",
        "m keeps healer while it fights another: only its target times out or is leashed",
        "m began to hate healer at 4 s: 50 from healing a unit that it hates",
    ]
    release = "m drops tank after 6 s more without a gain, or beyond 40 m from its home (3 m now)"
    assert release in said(a, "tank")
    a.hits("m", late=5)
    assert "m could not hate late at 4 s: all 2 places in its table were taken" in said(a, "late")


def test_a_stat_names_every_source(arena):
    a = arena(
        items={"helm": {"modifiers": [{"to": "max_hp.base", "add": 50}]}},
        buffs={"vigour": {"max_stacks": 3, "modifiers": [{"to": "max_hp", "percent": 5.5}]}},
    )
    a.heroes("a", level=3, growth={"max_hp": 10}, stats={"strength": 4}, equipment=["helm"])
    a.buff("a", "vigour")
    a.buff("a", "vigour")
    assert why(a.unit("a"), "max_hp")["sections"][0]["title"] == "max_hp is 1,277"
    assert list(said(a, "a", "max_hp")) == [
        "1,000 is the base of a hero",
        "+20 from level 3: 10 for each level above 1",
        "+80 from 4 strength, at 20 each",
        "+50 to the base from the item helm",
        "+5.5% from the buff vigour, cast by a, for each of 2 stacks",
        f"together: (1,000 + 50 + 100) {X} 1.11 = 1,276.5",
        "rounded to 1,277",
    ]
    details = inspect(a.unit("a"))
    assert [(each["kind"], each["source"]) for each in details["modifiers"].pop("max_hp")] == [
        ("base", "hero"), ("growth", "hero"), ("grant", "strength"), ("item", "helm"),
        ("buff", "vigour")
    ]  # fmt: skip
    assert not details["modifiers"]
    assert [(each["buff"], each["source"], each["stacks"]) for each in details["buff_details"]] == [
        ("vigour", "a", 2)
    ]


def test_a_hit_from_its_base_value_to_the_health_lost(arena):
    a = arena(
        buffs={
            "rage": {"modifiers": [{"to": "damage_dealt", "percent": 20}]},
            "ward": {"shield": 30, "modifiers": [{"to": "damage_taken", "add": -4.7}]},
        }
    )
    a.heroes("a", stats={"attack": 100, "crit_chance": 100, "armor_pen": 50})
    a.dummies("m", stats={"armor": 150, "block_chance": 100, "block_amount": 60})
    a.buff("a", "rage")
    a.buff("m", "ward")
    a.hit("a", "m", "100 + caster.attack / 2")
    assert said(a, "a", "hits") == said(a, "m", "hits")
    assert list(said(a, "m", "hits")) == [
        "base value 150, from 100 + caster.attack / 2, where caster.attack is 100",
        f"the attacker's damage_dealt: 150 {X} 1.2 = 180",
        f"a critical hit: {X} 2 = 360",
        "a block takes 60, leaving 300",
        f"150 armor, 100 after penetration: {X} 0.5 = 150",
        "the target's damage_taken: 150 - 4.7 = 145.3",
        "rounded to 145",
        "shields absorb 30, leaving 115",
        "115 health lost: 1,000,000 to 999,885",
    ]
    assert f"together: an amount x becomes x {X} 1.2" in said(a, "a", "damage_dealt")


@pytest.mark.parametrize("seed", range(20))
def test_the_steps_of_any_hit_arrive_at_its_amount(arena, seed):
    rng = Random(seed)
    names = ("armor", "magic_resist", "crit_chance", "block_chance", "block_amount", "magic_pen")
    stats = {name: rng.randrange(0 if name != "armor" else -80, 80) for name in names}
    groups = [
        {"to": to, "percent": rng.randrange(-40, 40), "school": rng.choice([None, "magic"])}
        for to in ("damage_dealt", "damage_taken") * 2
    ]
    a = arena(seed=seed, buffs={"mixed": {"modifiers": groups}})
    a.heroes("a", stats=stats, buffs=["mixed"]).dummies("mn", stats=stats, buffs=["mixed"])
    effect = {
        "damage": "333 + target.hp_percent",
        "school": rng.choice(["physical", "magic", "pure"]),
    }
    a.cast("a", "m", effect, area={"circle": 5, "falloff": 30})
    hits = why(a.unit("a"), "hits")["sections"]
    for hit, event in zip(hits, a.events("damage"), strict=True):
        steps = " ".join(line["text"] for line in hit["lines"])
        last = re.findall(r"(?:base value|=|leaving) ([\d,.]*\d)", steps)[-1]
        assert abs(float(last.replace(",", "")) - event["amount"]) <= 0.5
    assert len(hits) == 2


def test_a_crowds_history_lasts_until_the_next_fight(arena):
    a = arena().heroes("abc").dummies("m")
    for _ in range(history.CHANGES_KEPT_PER_ENTRY):
        a.hits("m", a=1, b=1, c=1)
    a.kill("m")
    a.revive("m")
    assert len(hate_history(a.unit("m"))["changes"]) == 3 * history.CHANGES_KEPT_PER_ENTRY
    a.hits("m", a=7)
    changes = hate_history(a.unit("m"))["changes"]
    assert (len(changes), changes[-1]["new"]) == (history.CHANGES_KEPT_PER_ENTRY, 7)


def test_histories_are_bounded_and_go_with_their_units(arena, monkeypatch):
    monkeypatch.setattr(history, "FINISHED_FIGHTS_KEPT", 2)
    a = arena().heroes("a").dummies("mnop")
    kept = a.world.trace.histories
    why(a.unit("m"))
    assert not kept
    for _ in range(150):
        a.hits("m", a=2)
    assert len(hate_history(a.unit("m"))["changes"]) == history.CHANGES_KEPT_PER_ENTRY
    assert len(why(a.unit("m"), "hits")["sections"]) == history.HITS_KEPT
    assert "a has 300 hate with m (100 from earlier, +200 from inline) and is its target" in said(
        a, "m"
    )
    for name in "nop" * 20:
        a.hits(name, a=1).order(name, orders.Reset())
    assert len(kept[a.unit("a").id].membership) == history.TURNS_KEPT
    a.cast("a", "m", {"buff": "poison"})
    a.heroes("q").hits("m", q=1).logout("a")
    a.until(3)
    assert {a.world.trace.name(each) for each in kept} == set("mopq")


def test_looking_changes_nothing(arena):
    def fight(look):
        a = arena(seed=3).heroes("abc", stats={"crit_chance": 50, "attack": 9, "hp_regen": 0.3})
        a.add("m", "runner", (9, 0), aggressive=True, stats={"attack": 200})
        for second in range(1, 25):
            a.until(second).hit("abc"[second % 3], "m", 50, range=50)
            for unit in list(a.world.units.values()) if look else ():
                for about in (None, "target", "hate", "hits", "armor", "hate_dealt", "a", "m"):
                    why(unit, about)
                json.dumps([inspect(unit), hate_history(unit), on_map(unit)])
        return a.log, snapshot_world(a.world), a.world.rng.getstate()

    assert fight(look=True) == fight(look=False)


def test_an_unknown_subject_is_refused_with_a_guess(arena):
    with pytest.raises(Refusal, match="unknown topic, stat or unit 'armour'; did you mean 'armor'"):
        why(arena().heroes("a").unit("a"), "armour")


def test_the_map_has_walks_and_rings(arena):
    a = arena().heroes("a").dummies("m", (40, 0), aggressive=True, sight=7, leash=9)
    a.move("a", (0, 10))
    drawn = [on_map(a.until(1).unit(name)) for name in "am"]
    keys = ("at", "walk", "facing", "home", "sight", "leash", "aggressive")
    assert [[unit[key] for key in keys] for unit in drawn] == [
        [[0, 5], {"to": [0, 10], "speed": 5}, 1.57, None, None, None, False],
        [[40, 0], None, 0, [40, 0], 7, 9, True],
    ]
