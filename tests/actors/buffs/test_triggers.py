"""S5: the moments and keys of triggers."""

import pytest

from tests.support.asking import amounts, said

UNITS = {"slime": {"kind": "monster", "faction": "beasts"}}


def world(arena, **trigger):
    buffs = {"it": {"triggers": [trigger]}, "count": {"max_stacks": 99}}
    skills = {"zap": {"effects": [{"damage": 10}]}, "jab": {"effects": [{"damage": 20}]}}
    return arena(buffs=buffs, skills=skills, units=UNITS)


COUNT = [{"buff": "count"}]


def test_cast_with_a_skill_and_uses(arena):
    a = world(arena, on="cast", at="self", skill="zap", uses=2, effects=COUNT)
    a.heroes("a", buffs=["it"]).dummies("m")
    for skill in ("jab", "zap", "jab", "zap", "zap"):
        a.cast("a", "m", skill=skill)
    assert a["a"]["buffs"] == {"count": 2}


def test_a_renewed_buff_has_its_uses_again(arena):
    a = world(arena, on="hit", uses=2, effects=COUNT).heroes("a", buffs=["it"]).dummies("m")
    a.hits("m", a=1).buff("a", "it")
    for _ in range(4):
        a.hit("a", "m", 1)
    assert a["m"]["buffs"] == {"count": 3}


def test_healed_reads_what_was_restored_and_cannot_loop(arena):
    a = world(arena, on="healed", at="self", effects=[{"heal": "event.amount / 2"}])
    a.heroes("a", buffs=["it"]).heroes("b").dummies("m").hits("a", m=500).heal("b", "a", 100)
    assert a["a"]["hp"] == 650


def test_a_condition_reads_the_event_and_why_gives_it(arena):
    a = world(arena, on="hit", effects=COUNT, **{"if": "event.swing and event.critical"})
    a.heroes("a", buffs=["it"], stats={"attack": 1, "crit_chance": 100}).dummies("m").hits("m", a=1)
    assert "does not fire on hit: event.swing is 0" in said(a, "a", "it")
    a.attack("a", "m")
    assert a["m"]["buffs"] == {"count": 1}


def test_a_kills_condition_asks_about_the_victim(arena):
    a = world(arena, on="kill", effects=COUNT, **{"if": "target.level > 1"}).heroes(
        "a", buffs=["it"]
    )
    a.add("m", "slime", (1, 0)).add("n", "slime", (1, 0), level=2).hits("m", a=100).hits("n", a=100)
    assert a["a"]["buffs"] == {"it": 1, "count": 1}


def test_a_corpse_can_be_exploded(arena):
    blast = [{"area": {"circle": 2}, "effects": [{"damage": 7}]}]
    a = world(arena, on="kill", at="other", effects=blast).heroes("a", buffs=["it"])
    assert amounts(a.add("m", "slime", (9, 0)).dummies("n", (10, 0)).hits("m", a=100), "n") == [7]


def test_death_explodes_with_the_stats_that_the_unit_had(arena):
    a = world(arena, on="death", area={"circle": 5}, effects=[{"damage": "caster.max_hp"}])
    assert a.heroes("a").add("m", "slime", (1, 0), buffs=["it"]).hits("m", a=100)["a"]["hp"] == 900


def test_what_a_death_summons_joins_the_fight(arena):
    a = world(arena, on="death", effects=[{"summon": "slime", "count": 2}]).heroes("a")
    a.add("m", "slime", (1, 0), buffs=["it"]).hits("m", a=100).until(5)
    assert (a.hate("slime-1"), a.hate("slime-2")) == ({"a": 100}, {"a": 100})


def test_a_unit_that_raises_and_kills_itself_does_so_only_a_few_times(arena):
    a = world(arena, on="death", effects=[{"resurrect": 10}, {"damage": 9999}]).heroes(
        "a", buffs=["it"]
    )
    a.kill("a")
    assert (len(a.events("revive")), a["a"]["state"]) == (3, "dead")


def test_an_ally_that_is_hurt_turns_a_guard_on_the_attacker(arena):
    a = world(arena, on="ally_hurt", range=10, effects=[{"fixate": 3}]).heroes("a")
    a.dummies("m").dummies("n", (13, 0), buffs=["it"]).dummies("o", (13.1, 0), buffs=["it"])
    assert (a.hits("m", a=1).target("n"), a.target("o")) == ("a", None)


@pytest.mark.parametrize(("at", "who"), [(None, "n"), ("other", "a")])
def test_an_allys_death(arena, at, who):
    a = world(arena, on="ally_death", at=at, effects=COUNT).heroes("a").dummies("n", buffs=["it"])
    a.add("m", "slime", (1, 0), buffs=["it"]).hits("m", a=100)
    assert [event["who"] for event in a.events("buff", buff="count")] == [who]


def test_an_ally_can_be_aided(arena):
    a = world(arena, on="ally_hurt", at="ally", effects=[{"heal": "event.amount / 2"}])
    assert a.heroes("a").heroes("b", buffs=["it"]).dummies("m").hits("a", m=100)["a"]["hp"] == 950
