"""One set of fixtures, from events to state, for the mirrors in all three languages."""

import asyncio
import contextlib

import orjson
import pytest
from websockets.asyncio.client import ClientConnection

from aggro import Bot, Refused
from aggro.content.loader import load
from protocol.events import SHAPES
from tests.protocol.test_schema import validator
from tests.sdk.cases import CASES, TICKS_PER_SECOND, as_json, differences
from tests.sdk.conftest import HERE
from tests.sdk.python_mirror import play

OTHERS = ["javascript", pytest.param("csharp", marks=pytest.mark.slow)]
PROBES = [[x + 0.123, y + 0.456] for x in range(-4, 12, 3) for y in range(-6, 7, 3)]


@pytest.fixture(params=["python", *OTHERS])
def mirror(request):
    """Gives, for each case, a snapshot after each step. None is for a case that it cannot play."""

    def python(cases):
        return [
            None if any("send" in step for step in steps) else [*map(as_json, play(steps))]
            for steps in cases
        ]

    def javascript(cases):
        code = (HERE / "javascript_mirror.mjs").read_text(encoding="utf-8")
        return orjson.loads(request.getfixturevalue("node")(code, orjson.dumps(cases).decode()))

    def csharp(cases):
        run = request.getfixturevalue("dotnet")
        return orjson.loads(run("Checks", "Fixtures", text_in=orjson.dumps(cases).decode()))

    return {"python": python, "javascript": javascript, "csharp": csharp}[request.param]


def test_the_fixtures(mirror):
    assert [
        f"{name}, at {step['time']} s: {difference}"
        for (name, steps), snapshots in zip(CASES.items(), mirror([*CASES.values()]), strict=True)
        if snapshots is not None
        for step, snapshot in zip(steps, snapshots, strict=True)
        if "see" in step
        for difference in differences(step["see"], snapshot)
    ] == []


def test_the_fixtures_have_every_event_and_only_as_the_server_sends_it():
    events = [event for steps in CASES.values() for s in steps for event in s.get("events", ())]
    assert {event["ev"] for event in events} == SHAPES.keys(), "a new event needs a fixture"
    checks = {ev: validator(f"{shape.__name__}Event", closed=True) for ev, shape in SHAPES.items()}
    assert [error.message for e in events for error in checks[e["ev"]].iter_errors(e)] == []


@pytest.fixture
async def frames_of_a_fight(start, monkeypatch):
    frames, recv = [], ClientConnection.recv

    async def tapped_recv(socket, **keys):
        frames.append(orjson.loads(data := await recv(socket, **keys)))
        return data

    monkeypatch.setattr(ClientConnection, "recv", tapped_recv)
    server = await start(load(HERE / "fight.yaml").content)
    async with Bot(server.url, immediate=False) as bot:
        await bot.join()
        await bot.terrain()
        ogre = bot.find("ogre")
        async with asyncio.timeout(120):
            while ogre.alive:
                with contextlib.suppress(Refused):
                    if not await bot.dodge():
                        await bot.attack(ogre, chase=True)
                        for skill in filter(bot.ready, bot.skills):
                            await bot.cast(skill, ogre)
                await asyncio.sleep(0.5)
        # It looks before it casts, so the server has never had to tell it to wait.
        assert not bot.refusals.keys() & {"on_cooldown", "not_enough_resource", "not_enough_mana"}
    return frames


@pytest.mark.parametrize("mirror", OTHERS, indirect=True)
async def test_the_others_agree_with_python_through_a_real_fight(frames_of_a_fight, mirror):
    steps = []
    for frame in frames_of_a_fight:
        time = frame[0] / TICKS_PER_SECOND
        # Off the tick, where a last digit could decide whether a walk is over.
        steps += [{"time": time, "frame": frame}, {"time": time + 0.0137, "probe": PROBES}]
    ours, (theirs,) = [*map(as_json, play(steps))], mirror([steps])
    assert [*differences(ours[1::2], theirs[1::2])] == []
    heroes = [each["units"][str(each["you"])] for each in ours]
    assert {part for each in ours for part in each if each[part]} >= {"fields", "telegraphs"}
    assert {part for hero in heroes for part in hero if hero[part]} >= {"forced", "states", "path"}
    assert {each["skills"]["trap"]["charges"] for each in ours} == {0, 1, 2, 3}
