"""S2: nested effects, and the ways in which an area chooses units."""

from dataclasses import replace

import pytest

from actors.runtime import allowance
from aggro.content.source.problems import ContentError
from tests.support.arena import compile_content
from tests.support.asking import amounts, refusals, said


def struck(a):
    return [event["target"] for event in a.events("damage")]


def test_a_nested_circle_lies_around_each_unit_in_hand(arena):
    a = arena().heroes("ab", (10, 0)).heroes("c", (20, 0)).dummies("m", (0, 0))
    spread = {"area": {"circle": 2}, "effects": [{"damage": 100}]}
    a.cast("m", None, spread, area={"circle": 30})
    assert [a[name]["hp"] for name in "abc"] == [800, 800, 900]


def test_a_nested_area_needs_no_unit_and_outlives_its_target(arena):
    a = arena().heroes("a").dummies("m", stats={"max_hp": 5}).dummies("n", (4, 0))
    blast = {"area": {"circle": 2}, "effects": [{"damage": 7}]}
    a.cast("a", "m", {"damage": 5}, blast)
    a.cast("a", None, blast, at=(5, 0))
    assert (a["m"]["state"], amounts(a, "n")) == ("dead", [7, 7])


def test_a_nested_effect_on_the_caster_reads_each_unit(arena):
    a = arena().heroes("a").dummies("m", level=2).dummies("n", level=5).hits("a", m=500)
    each = [{"heal": "10 * target.level", "on": "caster"}]
    a.cast("a", None, {"area": {"circle": 5}, "effects": each})
    assert amounts(a, "a", "heal") == [20, 50]


def test_a_nested_caster_effect_is_aimed_at_the_unit_in_hand(arena):
    a = arena().heroes("a").heroes("b", (9, 0)).dummies("m").hits("m", a=50)
    a.cast(
        "m",
        None,
        {
            "area": {"circle": 30, "best": "cast.distance", "max_targets": 1},
            "effects": [{"fixate": 3}],
        },
    )
    assert a.target("m") == "b"


def test_a_skills_hate_counts_once_for_each_unit_however_it_is_reached(arena):
    a = arena().heroes("a").dummies("mn")
    blast = {"area": {"circle": 2}, "effects": [{"damage": 1}]}
    a.cast("a", "m", blast, blast, hate=50)
    assert (a.hate("m"), a.hate("n")) == ({"a": 52}, {"a": 52})


def test_a_turned_cone_and_a_hole(arena):
    a = arena().dummies("m", (0, 0)).heroes("t", (2, 0)).heroes("b", (-4, 0)).heroes("c", (-1, 0))
    a.heroes("l", (0, 3))
    a.cast("m", "t", {"damage": 1}, area={"cone": 6, "turn": 180, "inner": 2})
    a.cast("m", "t", {"damage": 1}, area={"line": 6, "turn": 90, "width": 1})
    assert struck(a) == ["b", "l"]


def test_a_chain_passes_over_those_that_fail_where_and_never_returns(arena):
    a = arena().heroes("a").dummies("m", (3, 0)).dummies("n", (5, 0), level=9).dummies("o", (7, 0))
    a.cast(
        "a", "m", {"damage": "10 + cast.hit_index"}, area={"chain": 4, "where": "target.level < 5"}
    )
    assert (struck(a), amounts(a)) == (["m", "o"], [10, 11])
    assert "n is passed over: 9 is not below 5" in said(a, "n")


def test_best_orders_the_units(arena):
    a = arena().heroes("abc").dummies("m").hits("a", m=10).hits("b", m=500).hits("c", m=300)
    area = {"circle": 9, "best": "-target.hp_percent", "max_targets": 2}
    a.cast("a", "a", {"heal": 1}, targets="ally", area=area)
    assert [event["target"] for event in a.events("heal")] == ["b", "c"]
    assert "b is the best of 3, with -50" in said(a, "a", "effects")


def test_a_party_is_its_members_and_their_pets(arena):
    a = arena().heroes("abc")
    for name in "ab":
        unit = a.unit(name)
        unit.redefine(replace(unit.presence.type, party="red"), None)
    a.cast("b", None, {"summon": "guard", "pet": True})
    a.cast("a", None, {"buff": "blessed"}, area={"circle": 9, "affects": "party"})
    assert [event["who"] for event in a.events("buff")] == ["a", "b", "guard-1"]


@pytest.mark.parametrize(
    ("keys", "victim"),
    [
        ({"where": "not target.is_tanking"}, "b"),
        ({"where": "not target.is_tanking", "best": "target.hp"}, "c"),
        ({"where": "target.hp < 1500", "target": "farthest"}, "b"),
        ({"where": "target.level > 1", "target": "current"}, None),
    ],
)
def test_a_trees_selector_takes_where_and_best(arena, keys, victim):
    a = arena().heroes("a").heroes("b", (-5, 0)).heroes("c", (-9, 0), stats={"max_hp": 2000})
    a.dummies("m", ai=[{"effects": [{"damage": 1}], "every": 1, **keys}]).hits("m", a=90, b=50, c=9)
    assert struck(a.until(1))[3:] == ([victim] if victim else [])


def test_nesting_is_bounded_in_depth_and_in_work(arena, monkeypatch):
    effect = {"damage": 1}
    for _ in range(6):
        effect = {"area": {"circle": 9}, "effects": [effect]}
    monkeypatch.setattr(allowance, "MAX_SPREADING_HITS", 300)
    a = arena().heroes("a").dummies("mnopqrst")
    a.cast("a", "m", effect)
    assert len(a.mail("impact")) <= 301 and "hits in a tick" in refusals(a)[0]
    with pytest.raises(ContentError, match="nested 6 deep"):
        compile_content(skills={"s": {"effects": [{"effects": [effect]}]}})
