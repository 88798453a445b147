"""What a bot knows of the ground, and how it gets out of harm's way."""

import asyncio

import pytest

from aggro import Bot
from tests.support.server import SECTIONS

OGRE = {
    "kind": "monster",
    "faction": "beasts",
    "stats": {"max_hp": 9000, "attack": 0, "move_speed": 0},
    "skills": ["slam"],
    "ai": [{"cast": "slam"}],
}
SLAM = {"cast_time": 3, "range": 30, "aim": "fixed", "effects": [{"damage": 500}]}
# A corridor two metres wide, open only to the west.
CORRIDOR = [{"rect": [-30, 1, 32, 1]}, {"rect": [-30, -2, 32, 1]}, {"rect": [1, -1, 1, 2]}]


@pytest.fixture
def face(start, stack):
    """A bot at the origin, and an ogre to the west that casts the skill at it, once."""

    async def face(skill, walls=(), **sections):
        zone = {"spawns": [{"unit": "ogre", "name": "ogre", "at": [-9, 0]}]}
        server = await start(
            skills=SECTIONS["skills"] | {"slam": {**skill, "cooldown": 600}},
            units=SECTIONS["units"] | {"ogre": OGRE},
            zones={"field": zone | ({"terrain": {"walls": walls}} if walls else {})},
            **sections,
        )
        bot = await stack.enter_async_context(Bot(server.url))
        await bot.join(unit="hero")
        await bot.cast("strike", "ogre")
        await bot.wait_until(bot.hazards)
        return bot

    return face


async def dodge_for(bot, seconds):
    for _ in range(10 * seconds):
        await bot.dodge()
        await asyncio.sleep(0.1)


@pytest.mark.parametrize(
    ("area", "walls", "metres"),
    [
        ({"circle": 4}, (), 5),
        ({"cone": 20, "angle": 30}, (), 3.4),
        ({"line": 20, "width": 2}, (), 2),
        ({"circle": 4}, CORRIDOR, 5),
    ],
)
async def test_it_takes_the_short_way_out_of_a_telegraph(face, area, walls, metres):
    bot = await face(SLAM | {"area": area}, walls)
    (hazard,) = bot.hazards()
    assert (hazard.name, hazard.covers(bot.me.at)) == ("slam", True)
    await dodge_for(bot, 4)
    assert (bot.me.hp, bot.hazards()) == (1000, [])
    assert bot.me.distance_to((0, 0)) == pytest.approx(metres, abs=0.7)


@pytest.mark.parametrize(
    "field",
    [
        {"area": {"circle": 3}, "duration": 9, "period": 2, "effects": [{"damage": 500}]},
        {"area": {"circle": 1}, "speed": 5, "range": 20, "on_enter": [{"damage": 500}]},
    ],
    ids=["lying", "flying"],
)
async def test_it_leaves_a_field_and_the_path_of_one_that_flies(face, field):
    bot = await face({"range": 30, "effects": [{"field": "fire"}]}, fields={"fire": field})
    assert [each.name for each in bot.fields.values()] == ["fire"]
    await dodge_for(bot, 10)
    assert (bot.me.hp, bot.fields) == (1000, {})
    assert 1 < bot.me.distance_to((0, 0)) < 5


async def test_it_does_not_run_from_what_follows_it(face):
    bot = await face({**SLAM, "area": {"circle": 4}, "aim": "follow"})
    assert [hazard.follows for hazard in bot.hazards()] == [bot.me.id]
    await dodge_for(bot, 4)
    assert (bot.me.at, bot.me.hp < 600) == ((0, 0), True)


async def test_it_asks_for_the_terrain_and_the_catalog(face):
    bot = await face(SLAM | {"area": {"circle": 4}}, CORRIDOR)
    assert len((await bot.terrain())["walls"]) >= 1
    assert "500" in (await bot.catalog())["skills"]["slam"]["description"]
