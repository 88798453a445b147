"""What a game's backend and the options of `join` do in a cluster."""

import asyncio
from statistics import median

from aggro import Admin
from tests.net.cluster.rig import until
from tests.support.compact import enter_with
from tests.support.server import token_for


async def test_the_backends_channel_works_across_workers(cluster):
    await cluster.start()
    gateway, stack = cluster.gateways[0], cluster.stack
    backend = await stack.enter_async_context(Admin(socket=gateway.admin_path))
    options = {"immediate": True, "compact": True, "max_frame_bytes": 2048}
    token = token_for("ann", party="red", label="Ann", skill_levels={"poke": 2})
    ann = await enter_with(stack, gateway.url, token=token, **options)
    bob = await cluster.enter("bob", zone="cave", party="red")

    assert await bob.ask("message", type="chat") == "no_listener"
    messages = await backend.messages()
    for client, target in ((ann, "alpha"), (bob, "beta")):
        assert await client.ask("message", type="talk", target=client.ids[target]) is None
        assert (await anext(messages))["target"] == target
    for whom, names in [
        ({"party": "red"}, ["ann", "bob"]),
        ({"to": ["bob", "gone"]}, ["bob"]),
        ({"zone": "field"}, ["ann"]),
        ({"near": "beta"}, ["bob"]),
    ]:
        assert sorted((await backend.send("news", **whom))["names"]) == names
    assert await ann.ask("catalog") is None

    # Answers that waited for a tick would come one to a tick.
    ticks = []
    for _ in range(15):
        before = gateway.gateway.tick
        assert await ann.ask("cast", skill="poke", target=ann.ids["alpha"]) is None
        ticks.append(gateway.gateway.tick - before)
    assert median(ticks) == 0
    await backend.request("kill", name="alpha")
    (participant,) = (await anext(backend.kills()))["participants"]
    assert (participant["party"], participant["damage"]) == ("red", 150)

    assert (await backend.buff("ann", "blessed", key="k"))["repeat"] is False
    moving = asyncio.create_task(backend.request("teleport", name="ann", zone="cave"))
    heard = []
    for ref in range(20):
        await ann.send({"op": "stop", "ref": ref})
        assert (await backend.send("count", ref, to="ann"))["sent"] == 1
        await asyncio.sleep(0.01)
    await moving
    while sum(event["ev"] == "ok" or event.get("type") == "count" for event in heard) < 40:
        heard += await ann.frame()
    assert [event["ref"] for event in heard if "ref" in event] == list(range(20))
    assert [event["data"] for event in heard if event.get("type") == "count"] == list(range(20))
    assert (await backend.buff("ann", "blessed", key="k"))["repeat"] is True
    assert (await bob.until("appear"))[-1]["label"] == "Ann"
    assert ann.ticks == sorted(ann.ticks)
    assert max(map(len, ann.texts)) <= 2048
    assert all(text.startswith(b"[") for text in ann.texts)

    await messages.aclose()

    async def refused():
        return await bob.ask("message", type="chat") == "no_listener"

    await until(refused, 2)
