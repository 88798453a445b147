"""Telegraphs: the area on a `cast`, and `aim: fixed`."""

import pytest

from aggro import ContentError
from tests.support.arena import compile_content

CONE, CIRCLE = {"cone": 12, "angle": 30}, {"circle": 2}


@pytest.mark.parametrize("area", [CONE, CIRCLE])
@pytest.mark.parametrize(("aim", "hit"), [("follow", "a"), ("fixed", "b")])
def test_a_fixed_aim_goes_where_the_target_stood(arena, area, aim, hit):
    a = arena().dummies("m", (0, 0)).heroes("a", (8, 0), client=True).heroes("b", (9, 0))
    a.hit("m", "a", 10, area=area, aim=aim, cast_time=2)
    (cast,) = a.heard("a", "cast")
    assert (cast["area"]["fixed"], cast["target"]) == (aim == "fixed", a.unit("a").id)
    assert cast.get("at") == ([8, 0] if aim == "fixed" else None)
    a.heroes("c", (-5, 0), client=True)
    (monster,) = [event for event in a.heard("c", "appear") if event["name"] == "m"]
    assert monster["cast"]["area"] == cast["area"]
    a.move("a", (8, 7))
    a.until(2)
    assert [event["target"] for event in a.events("damage", skill="inline")] == [hit]


@pytest.mark.parametrize("escape", [lambda a: a.kill("a"), lambda a: a.teleport("a", (99, 0))])
def test_a_fixed_aim_lands_whatever_becomes_of_its_target(arena, escape):
    a = arena().dummies("m", (0, 0)).heroes("a", (8, 0)).heroes("b", (9, 0))
    a.hit("m", "a", 10, area=CONE, aim="fixed", cast_time=1)
    escape(a)
    a.until(1)
    assert [event["target"] for event in a.events("damage", skill="inline")] == ["b"]


def test_a_fixed_aim_needs_an_area():
    with pytest.raises(ContentError, match="'aim: fixed' needs an 'area'"):
        compile_content(skills={"s": {"aim": "fixed", "effects": [{"damage": 1}]}})
