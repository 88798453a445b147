"""Stacking, filters, limits, penetration and skill levels."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.arena import Arena


def speed(percent, stacking, **keys):
    return {"modifiers": [{"to": "move_speed", "percent": percent, "stacking": stacking}], **keys}


@pytest.mark.parametrize(("stacking", "left"), [("sum", 1.5), ("multiply", 2), ("strongest", 2.5)])
def test_two_slows_by_their_stacking(arena, stacking, left):
    a = arena(buffs={"x": speed(-50, stacking), "y": speed(-20, stacking)}).heroes("a")
    a.buff("a", "x"), a.buff("a", "y")
    assert a["a"]["stats"]["move_speed"] == left


def test_the_weaker_slow_waits_and_a_haste_is_no_rival(arena):
    buffs = {
        "strong": speed(-50, "strongest", duration=1),
        "weak": speed(-20, "strongest", duration=2),
        "haste": speed(10, "strongest"),
    }
    a = arena(buffs=buffs).heroes("a")
    for buff in buffs:
        a.buff("a", buff)
    assert [a.until(t)["a"]["stats"]["move_speed"] for t in (0.95, 1, 2)] == [3, 4.5, 5.5]


def test_stacks_of_a_multiplying_modifier_compound(arena):
    a = arena(buffs={"x": speed(100, "multiply", max_stacks=3)}).heroes("a")
    for _ in range(3):
        a.buff("a", "x")
    assert a["a"]["stats"]["move_speed"] == 40


@pytest.mark.parametrize(("school", "damage"), [("magic", 160), ("physical", 55), ("pure", 110)])
def test_a_school_filter_joins_the_unfiltered_group(arena, school, damage):
    dealt = [
        {"to": "damage_dealt", "percent": 10},
        {"to": "damage_dealt", "percent": 50, "school": "magic"},
    ]
    taken = [{"to": "damage_taken", "percent": -50, "school": "physical"}]
    a = arena(buffs={"x": {"modifiers": dealt}, "y": {"modifiers": taken}})
    a.heroes("a", buffs=["x"]).dummies("m", buffs=["y"])
    a.cast("a", "m", {"damage": 100, "school": school})
    assert a.hate("m") == {"a": damage}


def test_limits_bound_a_stat_before_it_grants_another(arena):
    stats = {"move_speed": {"min": 2}, "strength": {"max": 10, "grants": {"max_hp": 20}}}
    a = arena(stats=stats, buffs={"x": speed(-90, "sum")})
    hero = a.heroes("a", buffs=["x"], stats={"strength": 50})["a"]
    assert (hero["stats"]["move_speed"], hero["stats"]["strength"], hero["hp"]) == (2, 10, 1200)


@pytest.mark.parametrize(
    ("school", "pen", "defence", "damage"),
    [
        ("physical", {"armor_pen_percent": 50, "armor_pen": 50}, {"armor": 300}, 300),
        ("physical", {"armor_pen": 500}, {"armor": 100}, 600),
        ("physical", {"armor_pen_percent": 50, "armor_pen": 50}, {"armor": -100}, 900),
        ("magic", {"armor_pen": 100}, {"magic_resist": 100}, 300),
        ("magic", {"magic_pen_percent": 25, "magic_pen": 25}, {"magic_resist": 100}, 400),
    ],
)
def test_penetration_is_percent_then_flat_and_stops_at_zero(arena, school, pen, defence, damage):
    a = arena().heroes("a", stats=pen).dummies("m", stats=defence)
    a.cast("a", "m", {"damage": 600, "school": school})
    assert a.hate("m") == {"a": damage}


@pytest.mark.parametrize(
    ("level", "hate", "mana", "armor"), [(1, 111, 90, -5), (2, 222, 80, -9), (5, 235, 70, -9)]
)
def test_values_follow_the_skills_level_into_its_buffs(arena, level, hate, mana, armor):
    effects = [
        {"damage": [10, 20, 30]},
        {"damage": "by_level(100, 200) + skill.level"},
        {"buff": "x"},
    ]
    a = arena(
        skills={"zap": {"cost": [10, 20, 30], "effects": effects}},
        buffs={"x": {"modifiers": [{"to": "armor", "add": [-5, -9]}]}},
    )
    a.heroes("a", skills=["zap"], skill_levels={"zap": level}).dummies("m")
    a.cast("a", "m", skill="zap")
    assert (a.hate("m")["a"], a["a"]["mana"], a["m"]["stats"]["armor"]) == (hate, mana, armor)


amounts = st.integers(-1500, 1500).map(lambda tenths: tenths / 10)
modifiers = st.fixed_dictionaries(
    {
        "to": st.sampled_from(["max_hp", "max_hp.base", "max_hp.bonus", "max_mana", "strength"]),
        "add": amounts,
        "percent": amounts,
        "stacking": st.sampled_from(["sum", "multiply", "strongest"]),
    }
)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.lists(modifiers, min_size=1, max_size=3), min_size=2, max_size=6), st.data())
def test_any_order_of_adding_and_removing_ends_at_the_exact_start(each_buffs_modifiers, data):
    buffs = {f"b{n}": {"modifiers": each} for n, each in enumerate(each_buffs_modifiers)}
    a = Arena(buffs=buffs).heroes("ab", stats={"strength": 3.3}).dummies("m")
    a.hit("m", "a", data.draw(st.integers(0, 1065)))
    start = a.unit("a").vitals.figures()

    def change(act, who):
        for buff in data.draw(st.permutations(list(buffs))):
            act(who, buff)
            figures = a.unit(who).vitals.figures()
            assert 1 <= figures.hp <= figures.stats["max_hp"]
            assert 0 <= figures.mana <= figures.stats["max_mana"]

    change(a.buff, "a")
    change(a.buff, "b")
    assert a.unit("a").vitals.sheet == a.unit("b").vitals.sheet
    change(a.unbuff, "a")
    assert a.unit("a").vitals.figures() == start
