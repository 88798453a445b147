"""N1 to N9, through real actors. The numbers cases cover the articles' own examples."""

import pytest


def modifiers(*each):
    return {"modifiers": [{"to": to, kind: amount} for to, kind, amount in each]}


@pytest.mark.parametrize(
    ("stats", "school", "damage"),
    [
        ({"armor": 100}, "physical", 50),
        ({"armor": -100}, "physical", 150),
        ({"armor": 100, "magic_resist": 300}, "magic", 25),
        ({"block_chance": 100, "block_amount": 150}, "magic", 0),
        ({"armor": 100, "block_chance": 100, "block_amount": 40}, "pure", 100),
    ],
)
def test_n5_defences_by_school(arena, stats, school, damage):
    a = arena().heroes("a").dummies("m", stats=stats)
    a.cast("a", "m", {"damage": 100, "school": school})
    assert a["m"]["hp"] == 1_000_000 - damage


def test_n4_the_other_passing_values(arena):
    halved = ("heal_dealt", "heal_taken", "mana_cost", "cooldown", "stun_duration")
    buffs = {
        "half": modifiers(*((group, "percent", -50) for group in halved)),
        "stun": {"duration": 4, "control": "stun"},
    }
    a = arena(buffs=buffs).heroes("a").dummies("m").hits("a", m=500)
    a.buff("a", "half")
    a.heal("a", None, 100, cost=25, cooldown=3)
    a.buff("a", "stun")
    assert (a["a"]["hp"], a["a"]["mana"], a.events("cooldown")[0]["seconds"]) == (525, 87, 1.5)
    assert ("stun" in a.until(1.95)["a"]["buffs"], "stun" in a.until(2)["a"]["buffs"]) == (
        True,
        False,
    )


def test_n7_a_change_makes_one_event_with_both_values(arena):
    a = arena(buffs={"strong": modifiers(("strength", "add", 10))}).heroes("a")
    a.buff("a", "strong")
    a.buff("a", "strong")
    changes = [(e["stat"], e["old"], e["new"]) for e in a.events("stat")]
    assert sorted(changes) == [("hp", 1000, 1200), ("max_hp", 1000, 1200), ("strength", 0, 10)]


@pytest.mark.parametrize(("damage", "shrunk"), [(333, 7), (999, 1)])
def test_n8_changing_a_maximum_and_changing_it_back_costs_nothing(arena, damage, shrunk):
    a = arena(buffs={"tiny": modifiers(("max_hp", "percent", -99))}).heroes("a").dummies("m")
    a.hits("a", m=damage).buff("a", "tiny")
    assert a["a"]["hp"] == shrunk
    a.unbuff("a", "tiny")
    assert a["a"]["hp"] == 1000 - damage


def test_n8_regeneration_keeps_its_fractions_and_does_not_raise_the_dead(arena):
    a = arena().heroes("a", stats={"hp_regen": 0.25}).dummies("m").hits("a", m=100)
    for second in range(1, 9):
        a.until(second).hits("a", m=1)
    assert a["a"]["hp"] == 894
    a.kill("a")
    assert a.until(100)["a"]["hp"] == 0


def test_n9_a_buff_is_kept_per_caster_and_each_stack_ticks(arena):
    burn = {"duration": 2, "period": 1, "max_stacks": 2, "effects": [{"damage": "caster.attack"}]}
    a = (
        arena(buffs={"burn": burn})
        .heroes("a", stats={"attack": 10})
        .heroes("b", stats={"attack": 1})
    )
    a.dummies("m")
    for who in "aaab":
        a.cast(who, "m", {"buff": "burn"})
    assert a["m"]["buffs"] == {"burn": 3}
    a.logout("a")
    assert (a.until(2)["m"]["hp"], a["m"]["buffs"]) == (1_000_000 - 42, {})


def test_n9_a_shield_ends_when_it_is_used_up_and_death_removes_buffs(arena):
    a = arena(buffs={"bubble": {"shield": 30}}).heroes("a").dummies("m")
    a.buff("a", "bubble")
    a.buff("a", "blessed")
    assert a.hits("a", m=29)["a"]["buffs"] == {"bubble": 1, "blessed": 1}
    assert (a.hits("a", m=2)["a"]["buffs"], a["a"]["hp"]) == ({"blessed": 1}, 999)
    assert a.hits("a", m=999)["a"]["buffs"] == {}


def test_a_formula_that_fails_in_play_fails_one_effect(arena, caplog):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"damage": "1 / target.armor"}, {"damage": 7})
    assert a.hate("m") == {"a": 7}
    assert "skill inline on m failed: division by zero in '1 / target.armor'" in caplog.text
