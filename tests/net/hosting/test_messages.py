"""Messages between clients and the game's backend."""

import asyncio

import pytest

from aggro import Admin, Refused
from tests.support.client import enter
from tests.support.server import token_for


@pytest.fixture
async def backend(server, stack):
    return await stack.enter_async_context(Admin(socket=server.admin_path))


async def test_a_message_reaches_the_backend_with_what_the_server_knows(server, stack, backend):
    ann = await enter(stack, server.url, token=token_for("ann", party="red"))
    assert await ann.ask("message", type="chat", data="hi") == "no_listener"
    messages = await backend.messages()
    data = {"name": "mallory", "n": 2.0}
    assert await ann.ask("message", type="talk", data=data, target=ann.ids["alpha"]) is None
    assert await anext(messages) == {
        "ev": "message",
        "type": "talk",
        "data": data,
        "name": "ann",
        "kind": "player",
        "party": "red",
        "zone": "field",
        "at": [0, 0],
        "target": "alpha",
        "target_unit": "wolf",
        "distance": 8,
    }
    await messages.aclose()
    await asyncio.sleep(0.1)
    assert await ann.ask("message", type="chat") == "no_listener"


async def test_messages_have_limits(server, stack, backend):
    ann = await enter(stack, server.url, name="ann")
    far = await enter(stack, server.url, name="far", entry="hill")
    messages, deep = await backend.messages(), []
    for _ in range(40):
        deep = [deep]
    assert await ann.ask("message", type="chat", data="x" * 5000) == "bad_value"
    assert await ann.ask("message", type="chat", data=deep) == "bad_value"
    assert await ann.ask("message", type="chat", target=far.welcome["you"]) == "unknown_target"
    await asyncio.sleep(1)
    await ann.send(*({"op": "message", "type": "chat", "data": n} for n in range(21)))
    assert (await ann.until("error"))[-1]["code"] == "rate_limited"
    await asyncio.sleep(1)
    assert await ann.ask("message", type="chat", data=21) is None
    assert [(await anext(messages))["data"] for _ in range(21)] == [*range(20), 21]


async def test_the_backend_sends_to_names_a_zone_a_party_or_those_nearby(server, stack, backend):
    ann = await enter(stack, server.url, name="ann", party="red")
    await enter(stack, server.url, name="bob", entry="hill")
    await enter(stack, server.url, name="cat", zone="cave", party="red")
    for whom, names in [
        ({"to": "ann"}, "ann"),
        ({"to": ["bob", "cat", "bob", "gone"]}, "bob cat"),
        ({"zone": "field"}, "ann bob"),
        ({"party": "red"}, "ann cat"),
        ({"near": "alpha"}, "ann"),
        ({"near": "alpha", "radius": 7}, ""),
        ({"near": [5, 6], "zone": "cave", "radius": 1}, "cat"),
    ]:
        result = await backend.send("news", whom, **whom)
        assert result == {"sent": len(names.split()), "names": names.split()}
    await ann.ask("ping")
    heard = [event["data"] for event in ann.heard if event["ev"] == "message"]
    assert heard == [{"to": "ann"}, {"zone": "field"}, {"party": "red"}, {"near": "alpha"}]
    for whom in ({}, {"to": "ann", "zone": "field"}, {"zone": "field", "radius": 1}):
        with pytest.raises(Refused, match="bad_value"):
            await backend.send("news", **whom)
