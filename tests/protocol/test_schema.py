"""The published schema is current, and agrees with what really crosses the socket."""

import asyncio
import contextlib
import copy
from pathlib import Path

import orjson
import pytest
from jsonschema import Draft202012Validator
from websockets.asyncio.client import ClientConnection

from aggro import Bot, Refused
from aggro.bots.runner import load_script
from aggro.codegen.csharp import csharp_text
from aggro.codegen.typescript import schema_text, typescript_text
from aggro.content.loader import load
from aggro.demo import DEMO_WORLD, DUNGEON
from protocol.commands import decode_command
from protocol.errors import Refusal
from protocol.schema import protocol_schema

ROOT = Path(__file__).parents[2]
SCHEMA = protocol_schema()
VANISH = {"ev": "vanish", "id": 3}


def validator(name, *, closed=False):
    """A closed one also refuses the events and fields that the schema does not name."""
    definitions = copy.deepcopy(SCHEMA["$defs"])
    if closed:
        for definition in definitions.values():
            if "properties" in definition:
                definition["additionalProperties"] = False
        definitions["UnknownEvent"] = False
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/protocol.schema.json", schema_text),
        ("aggro/web/static/client/protocol.d.ts", typescript_text),
        ("sdk/csharp/Runtime/Protocol.cs", csharp_text),
    ],
)
def test_the_generated_files_are_up_to_date(path, text):
    assert (ROOT / path).read_text(encoding="utf-8") == text(), "run scripts/generate"


def test_it_is_a_valid_schema():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(
    ("event", "published", "closed"),
    [
        (VANISH, True, True),
        (VANISH | {"puff": "smoke"}, True, False),
        ({"ev": "weather", "rain": 1}, True, False),
        (VANISH | {"id": "3"}, False, False),
        ({"ev": "vanish"}, False, False),
        ({"ev": "stop", "id": 3, "at": [1, 2, 3]}, False, False),
        ({"id": 3}, False, False),
    ],
)
def test_additions_are_tolerated_but_a_broken_event_is_not(event, published, closed):
    frame = {"tick": 1, "events": [event]}
    assert Draft202012Validator(SCHEMA).is_valid(frame) == published
    assert validator("Frame", closed=True).is_valid(frame) == closed


@pytest.mark.parametrize(
    "command",
    [
        {"op": "ping"},
        {"op": "ping", "ref": 2**53},
        {"op": "ping", "extra": 1},
        {"op": "dance"},
        {"op": "move"},
        {"op": "move", "to": [1, 2.5]},
        {"op": "move", "to": [1]},
        {"op": "move", "to": [1, 1e7]},
        {"op": "attack", "target": -1},
        {"op": "attack", "target": 1, "chase": 1},
        {"op": "cast", "skill": "strike", "target": None},
        {"op": "join", "protocol": 1, "name": "a" * 65},
    ],
    ids=str,
)
def test_the_schema_and_the_server_agree_on_a_command(command):
    accepted = False
    with contextlib.suppress(Refusal):
        accepted = bool(decode_command(orjson.dumps(command)))
    assert validator("Command").is_valid(command) == accepted


def shape(value):
    """What is left of a message without its numbers. Checking one of each shape saves seconds."""
    if isinstance(value, dict):
        return tuple((key, shape(each)) for key, each in value.items())
    if isinstance(value, list):
        return tuple(map(shape, value))
    return value if isinstance(value, str) else type(value)


@pytest.mark.slow
async def test_the_traffic_of_a_boss_fight_matches_the_schema(start, monkeypatch):
    commands, frames = {}, {}
    send, recv = ClientConnection.send, ClientConnection.recv

    async def tapped_send(socket, data, **keys):
        commands[shape(orjson.loads(data))] = orjson.loads(data)
        await send(socket, data, **keys)

    async def tapped_recv(socket, **keys):
        frame = orjson.loads(data := await recv(socket, **keys))
        for event in frame["events"]:
            frames[shape(event)] = frame | {"events": [event]}
        return data

    monkeypatch.setattr(ClientConnection, "send", tapped_send)
    monkeypatch.setattr(ClientConnection, "recv", tapped_recv)
    url, script = (await start(load(DEMO_WORLD).content)).url, load_script(DUNGEON)

    async def play(index):
        async with Bot(url, name=f"bot-{index}", index=index, compact=False) as bot:
            await script.main(bot)
            with pytest.raises(Refused):
                await bot.cast("dance")

    await asyncio.gather(*map(play, range(4)))
    for name, messages in (("Command", commands), ("Frame", frames)):
        check = validator(name, closed=True)
        assert [each for each in messages.values() if not check.is_valid(each)] == []
    assert {frame["events"][0]["ev"] for frame in frames.values()} >= {
        *("welcome", "appear", "move", "swing", "cast", "cast_end", "projectile", "cooldown"),
        *("damage", "heal", "buff", "buff_end", "standing", "phase", "death", "ok", "error"),
    }
