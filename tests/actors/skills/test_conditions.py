"""S1: formulas in the place of any number, and conditions."""

import pytest

from aggro.content.source.problems import ContentError
from tests.support.arena import compile_content
from tests.support.asking import amounts, said

BLEED = {"bleed": {"duration": 30, "max_stacks": 5}, "frozen": {"duration": 30}}
CUT = [{"buff": "bleed"}, {"buff": "frozen", "if": "my_stacks.bleed >= 3"}]


def test_why_gives_a_condition_with_its_numbers(arena):
    a = arena(buffs=BLEED).heroes("a").dummies("m")
    a.cast("a", "m", *CUT), a.cast("a", "m", *CUT)
    assert "not frozen: 2 stacks is below 3 (my_stacks.bleed >= 3)" in said(a, "m", "effects")
    a.cast("a", "m", *CUT)
    assert "a's inline on m at 0 s: frozen: 3 stacks is at least 3" in said(a, "a", "frozen")
    assert a.events("decision")[-1]["text"].startswith("frozen: 3 stacks")


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("caster.level > 0 and target.hp < 5", "1,000,000 is not below 5"),
        ("target.is_player or caster.mana == 7", "target.is_player is 0 and 100 is not 7"),
        ("not caster.level", "caster.level is 1"),
        ("0 < caster.level < 1", "1 is not below 1"),
    ],
)
def test_why_names_only_the_parts_that_decided(arena, condition, reason):
    a = arena().heroes("a").dummies("m")
    a.cast("a", "m", {"damage": 5, "if": condition})
    assert f"no damage: {reason} ({condition})" in said(a, "m")
    assert (amounts(a), a.hate("m")) == ([], {"a": 1})


def test_a_skills_numbers_are_worked_out_when_it_begins(arena):
    bolt = {
        "cast_time": "2.5 / (1 + caster.haste / 100)",
        "cost": "0.1 * caster.max_mana",
        "cooldown": "cast.distance",
        "range": "3 * caster.level",
        "effects": [{"damage": 1}],
    }
    a = arena(stats={"haste": {}}, skills={"bolt": bolt})
    a.add("a", "hero", (0, 0), client=True, stats={"haste": 25}, skills=["bolt"]).dummies("m")
    assert a.cast("a", "m", skill="bolt") is None
    assert (amounts(a.until(1.95)), amounts(a.until(2)), a["a"]["mana"]) == ([], [1], 90)
    assert a.events("cooldown")[-1]["seconds"] == 3
    assert "cast_time is 2, from 2.5 / (1 + caster.haste / 100), where caster.haste is 25" in said(
        a, "a", "bolt"
    )
    assert a.heard("a", "welcome")[0]["skills"][0]["cast_time"] == 2
    assert a.dummies("n", (3.1, 0)).until(9).cast("a", "n", skill="bolt") == "out_of_range"


def test_a_charge_may_grow_its_area(arena):
    a = arena().heroes("a").dummies("m", (3, 0)).dummies("n", (5, 0))
    a.cast("a", None, {"damage": 1}, charge=2, area={"circle": "2 * cast.charged"})
    assert (amounts(a.until(2), "m"), amounts(a, "n")) == ([1], [])


def test_a_buffs_numbers_are_worked_out_when_it_is_applied(arena):
    ward = {
        "duration": "caster.level",
        "shield": "2 * caster.max_mana",
        "modifiers": [{"to": "armor", "add": "target.max_hp / 100"}],
    }
    a = arena(buffs={"ward": ward}).heroes("a", level=3).heroes("b").dummies("m")
    a.cast("a", "b", {"buff": "ward"}, targets="ally")
    assert (a.events("buff")[0]["shield"], a["b"]["stats"]["armor"]) == (200, 10)
    assert (a.until(2.95)["b"]["buffs"], a.until(3)["b"]["buffs"]) == ({"ward": 1}, {})


def test_a_number_stays_within_its_keys_bounds_and_a_failed_one_is_the_least(arena, caplog):
    buffs = {
        "brief": {"duration": "-5 * caster.level", "max_stacks": "caster.level - 9"},
        "broken": {"duration": "1 / (caster.level - 1)"},
    }
    a = arena(buffs=buffs).heroes("a")
    a.buff("a", "brief"), a.buff("a", "broken")
    assert (a["a"]["buffs"], a.until(0.05)["a"]["buffs"]) == ({"brief": 1, "broken": 1}, {})
    assert "division by zero" in caplog.text


def test_an_items_formula_reads_its_wearer(arena):
    items = {"ring": {"modifiers": [{"to": "attack", "add": "2 * caster.level"}]}}
    a = arena(items=items).heroes("a", level=7, equipment=["ring"])
    assert a["a"]["stats"]["attack"] == 14
    assert "+14 from the item ring" in said(a, "a", "attack")


def test_sight_may_depend_on_levels(arena):
    a = arena().dummies(
        "m", (0, 0), aggressive=True, level=9, sight="10 + caster.level - target.level"
    )
    a.heroes("a", (15, 0), level=5).heroes("b", (15, 0), level=4)
    assert a.hate("m") == {"b": 100}
    a.dummies("n", (500, 0), aggressive=True, leash=200, sight="1000 * caster.level")
    assert a.heroes("c", (561, 0)).heroes("d", (560, 0)).hate("n") == {"d": 100}


def test_a_failed_requirement_costs_nothing_and_is_checked_again_at_the_end(arena):
    a = arena().heroes("a").dummies("m", stats={"max_hp": 100})
    finish = {"requires": "target.hp_percent < 20", "cost": 10, "cooldown": 9, "cast_time": 1}
    assert a.cast("a", "m", {"damage": 1}, **finish) == "requirement_failed"
    assert "refused: 100 is not below 20" in said(a, "a")
    assert a.hits("m", a=90).cast("a", "m", {"damage": 1}, **finish) is None
    a.heal("m", "m", 50)
    assert a.until(1).events("cast_end")[-1]["outcome"] == "requirement_failed"
    assert (a["a"]["mana"], a.events("cooldown")) == (100, [])


def test_chance_and_random_follow_the_seed(arena):
    def fight(seed):
        a = arena(seed=seed).heroes("a").dummies("m")
        for _ in range(200):
            a.cast("a", "m", {"damage": "random(10, 20)", "chance": 30})
        return amounts(a)

    first = fight(1)
    assert 40 < len(first) < 80 and set(first) == set(range(10, 21))
    assert first == fight(1) != fight(2)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("buffs.bleed", 1),
        ("target_buffs.bleed", 3),
        ("my_stacks.bleed", 2),
        ("caster.attack.base", 10),
        ("caster.attack.bonus", 6),
        ("target.max_hp.base", 1_000_000),
        ("cast.distance", 5),
        ("cast.behind", 1),
        ("target.is_player", 0),
        ("target.hate", 40),
    ],
)
def test_each_name(arena, name, value):
    a = arena(buffs=BLEED).heroes("a", (-3, 4), level=3, stats={"attack": 10}, growth={"attack": 3})
    a.heroes("b").dummies("m", (0, 0)).hits("m", a=40)
    for caster in "aab":
        a.cast(caster, "m", {"buff": "bleed"})
    a.buff("a", "bleed")
    a.cast("a", "m", {"damage": name})
    assert amounts(a)[-1] == value


def test_a_monster_reads_its_own_table(arena):
    a = arena().heroes("ab").dummies("m").hits("m", a=50, b=20)
    a.cast("m", None, {"damage": "target.hate + 100 * target.is_tanking"}, area={"circle": 9})
    assert (amounts(a, "a"), amounts(a, "b")) == ([150], [20])


def test_a_caster_that_judges_itself_sees_what_came_before(arena):
    a = arena().heroes("a")
    a.cast("a", None, {"adjust": "mana", "set": 5}, {"buff": "blessed", "if": "caster.mana == 5"})
    assert a["a"]["buffs"] == {"blessed": 1}


def test_a_games_own_stat_wins_over_a_built_in_name(arena):
    a = arena(stats={"hate": {}}).heroes("a").dummies("m", stats={"hate": 7})
    a.cast("a", "m", {"damage": "target.hate"})
    assert amounts(a) == [7]


@pytest.mark.parametrize(
    ("skill", "message"),
    [
        ({"requires": "fight.enemies > 1"}, "'fight.enemies' works only in trees"),
        ({"cooldown": "event.amount"}, "only a trigger"),
        ({"cooldown": "2 - 5"}, "should be from 0 to"),
        ({"cooldown": "soon"}, "should be a valid number or a formula"),
        ({"requires": "my_stacks.blesed"}, "did you mean 'my_stacks.blessed'"),
        ({"area": {"circle": 5, "where": "target.mana > 0"}}, "`where` and `best` read only"),
        ({"area": {"circle": 5, "best": "target_buffs.blessed"}}, "`where` and `best` read only"),
    ],
)
def test_check_says_what_is_wrong(skill, message):
    with pytest.raises(ContentError, match=message):
        compile_content(skills={"s": skill})
