"""S8: the game's own schools, avoidance, and penetration of a bonus."""

from collections import Counter

import pytest

from aggro import Extensions
from tests.support.asking import amounts, said

FIRE = {
    "stats": {"fire_resist": {}, "fire_pen": {}, "fire_pierce": {}, "dodge": {}},
    "schools": {"fire": {"resist": "fire_resist", "pen": "fire_pen", "pen_percent": "fire_pierce"}},
}
COUNTING = {
    "on_hit": {"triggers": [{"on": "hit", "effects": [{"buff": "cursed"}]}]},
    "riposte": {"triggers": [{"on": "avoid", "if": "event.swing", "effects": [{"damage": 9}]}]},
}


def test_a_school_meets_its_own_stats_and_modifiers(arena):
    buffs = {"kindled": {"modifiers": [{"to": "damage_taken", "percent": 50, "school": "fire"}]}}
    a = arena(**FIRE, buffs=buffs).heroes(
        "a", client=True, stats={"fire_pen": 50, "fire_pierce": 50}
    )
    a.dummies("m", stats={"fire_resist": 300}, buffs=["kindled"])
    a.cast("a", "m", {"damage": 100, "school": "fire"}, {"damage": 100, "school": "Magic"})
    assert [(e["school"], e["amount"]) for e in a.heard("a", "damage")] == [
        ("fire", 75),
        ("magic", 100),
    ]
    assert "300 fire_resist, 100 after penetration" in said(a, "m", "hits")


def test_the_outcomes_share_one_roll(arena):
    a = arena(**FIRE, rules={"avoid": {"dodge": "target.dodge", "parry": "20 * (not cast.behind)"}})
    a.heroes("a", (9, 0)).dummies("m", stats={"dodge": 80})
    for _ in range(200):
        a.hit("a", "m", 10)
    outcomes = Counter(event["what"] for event in a.events("avoid"))
    assert (amounts(a), outcomes.total()) == ([], 200) and 25 < outcomes["parry"] < 55


def test_an_avoided_skill_does_nothing_but_make_an_entry(arena):
    a = arena(**FIRE, buffs=COUNTING, rules={"avoid": {"dodge": "target.dodge"}})
    a.heroes("a", client=True, buffs=["on_hit"], stats={"attack": 5})
    a.dummies("m", stats={"dodge": 100}, buffs=["riposte"])
    a.cast("a", "m", {"damage": 10}, {"heal": 1, "on": "caster"}, {"buff": "poison"}, hate=99)
    assert (amounts(a), a.hate("m"), a["m"]["buffs"]) == ([], {"a": 1}, {"riposte": 1})
    assert [event["what"] for event in a.heard("a", "avoid")] == ["dodge"]
    assert "m avoids it by dodge" in said(a, "m", "hits")
    a.attack("a", "m")
    assert (amounts(a, "m"), amounts(a, "a")) == ([], [9])


def test_periods_triggers_and_friendly_skills_are_not_avoided(arena):
    thorns = {"thorns": {"triggers": [{"on": "avoid", "effects": [{"damage": 3}]}]}}
    a = (
        arena(buffs=thorns, rules={"avoid": {"miss": 100}})
        .heroes("ab")
        .dummies("m", buffs=["thorns"])
    )
    a.cast("b", "a", {"buff": "poison"}, targets="ally"), a.hit("a", "m", 1)
    assert amounts(a.until(1), "a") == [3, 10]


@pytest.mark.parametrize(("own", "amount"), [(False, 100), (True, 50)])
def test_a_games_own_stat_is_not_taken_for_bonus_penetration(arena, own, amount):
    a = arena(stats={"armor_pen_bonus_percent": {}} if own else {})
    a.heroes("a", stats={"armor_pen_bonus_percent": 100}).dummies(
        "m", level=2, growth={"armor": 100}
    )
    assert amounts(a.hits("m", a=100)) == [amount]


def test_extensions_have_positions_resources_chance_and_the_new_effects(arena):
    game, seen = Extensions(), []

    @game.hit_modifier
    def gamble(hit):
        seen.append((hit.attacker.at, hit.defender.at, dict(hit.attacker.resources)))
        hit.amount, hit.school = hit.rng.randrange(1000), "fire"

    @game.effect
    def shove(context):
        context.damage(1, "fire")
        context.adjust("mana", -30)
        context.push(4)
        context.field("mark")

    def fight():
        a = arena(
            extensions=game,
            **FIRE,
            resources={"rage": {"max": 9}},
            fields={"mark": {"area": {"circle": 1}, "duration": 1}},
        )
        a.heroes("a").dummies("m", resources=["rage"]).cast("m", "a", {"custom": "shove"})
        return amounts(a), a.until(1)["a"]["at"], a["a"]["mana"], len(a.events("field"))

    first = fight()
    assert (first, first[1:], seen[0]) == (fight(), ([-4, 0], 70, 1), ((3, 0), (0, 0), {"rage": 9}))
