"""A client learns nothing of a unit that is both out of its view and out of its range."""

import pytest

from tests.support.client import enter
from tests.support.server import SECTIONS

PLACES = {"near": 20, "edge": 55, "sniped": 90, "far": 500}


@pytest.fixture
async def server(start):
    spawns = [
        {"unit": "wolf", "name": f"{state}-{place}", "at": [x, 0]}
        for place, x in PLACES.items()
        for state in ("live", "dead")
    ]
    hero = SECTIONS["units"]["hero"] | {"skills": ["strike", "bless", "snipe"]}
    return await start(
        skills=SECTIONS["skills"] | {"snipe": {"range": 100, "effects": [{"damage": 1}]}},
        units=SECTIONS["units"] | {"hero": hero},
        zones={"field": {"view": 50, "spawns": spawns}},
    )


async def test_a_far_unit_answers_as_one_that_does_not_exist(server, admin, stack):
    for place in PLACES:
        await admin.request("kill", name=f"dead-{place}")
    ann = await enter(stack, server.url, name="ann")

    async def answer(name, op="cast", **fields):
        target = server.world.find(name).id if name else 9999
        return await ann.ask(op, target=target, **fields), ann.message

    unseen = [f"{state}-{place}" for state in ("live", "dead") for place in ("edge", "far")]
    for command in ({"op": "attack"}, {"skill": "strike"}, {"skill": "bless"}):
        nobody = await answer(None, **command)
        assert nobody[0] == "unknown_target"
        assert [await answer(name, **command) for name in unseen] == [nobody] * 4
    assert (await answer("dead-near", "attack"))[0] == "invalid_target"
    assert (await answer("live-near", skill="strike"))[0] == "out_of_range"
    assert (await answer("dead-sniped", skill="snipe"))[0] == "invalid_target"
    assert (await answer("live-sniped", skill="snipe"))[0] is None
