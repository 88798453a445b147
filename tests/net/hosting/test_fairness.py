"""No client can keep another out, by wrong resume keys or by using up the instances."""

import asyncio
from ipaddress import ip_network

import pytest

from tests.support.client import dial, enter
from tests.support.server import SECTIONS, token_for

ZONES = SECTIONS["zones"] | {"crypt": {"instanced": True, "empty_seconds": 600}}


@pytest.fixture
async def server(start, limits):
    proxies = {"trusted_proxies": (ip_network("127.0.0.1"),)}
    return await start(limits=limits, settings=proxies, zones=ZONES)


async def leave(client):
    await client.socket.close()
    await asyncio.sleep(0.2)


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("bogus", [{"resume": "wrong.ann"}, {"name": "ann"}])
async def test_joins_that_must_fail_do_not_hold_up_the_names_owner(server, stack, online, bogus):
    first = await enter(stack, server.url, token=token_for("ann"))
    if not online:
        await leave(first)
    ann, *flood = [await dial(stack, server.url) for _ in range(21)]
    for each in flood:
        await each.send(*[{"op": "join", "protocol": 1, **bogus}] * 3)
    began = server.world.tick
    assert await ann.join(token=token_for("ann")) is None
    assert server.world.tick - began <= 3


async def test_a_few_wrong_resume_keys_close_the_connection(server, admin, stack):
    client = await dial(stack, server.url)
    assert [await client.join(resume="wrong.ann") for _ in range(5)] == ["unauthorized"] * 5
    assert await client.close_frame() == (1008, "too many wrong resume keys")
    assert (await admin.request("stats"))["turned_away"] == {"failed_resumes": 1}


async def test_a_new_instance_evicts_the_empty_one_that_was_used_least(
    server, admin, stack, caplog
):
    server.world.max_instances = 3
    for name, seconds in (("party", 30), ("tourist", 2)):
        client = await enter(stack, server.url, name=name, zone="crypt")
        await asyncio.sleep(seconds)
        await leave(client)
    for name in ("ann", "bob"):
        await enter(stack, server.url, name=name, zone="crypt")
    assert list(server.world.zones)[2:] == ["crypt:party", "crypt:ann", "crypt:bob"]
    await enter(stack, server.url, name="cy", zone="crypt")
    assert await (await dial(stack, server.url)).join(name="di", zone="crypt") == "busy"
    stats = await admin.request("stats")
    assert (stats["instances_evicted"], list(stats["problems"])) == (2, ["instances"])
    assert caplog.text.count("all 3 instances are open") == 1


@pytest.mark.parametrize("limits", [{"max_instances_per_minute": 2}])
async def test_openings_are_limited_for_each_player_and_each_address_of_guests(server, stack):
    async def join(address, **fields):
        client = await dial(stack, server.url, additional_headers={"X-Forwarded-For": address})
        code = await client.join(**fields)
        await leave(client)
        return code

    guests = [await join("192.0.2.1", name=name, zone="crypt") for name in "abc"]
    tokens = [token_for("ann", zone="crypt", instance=key) for key in "xyz"]
    assert guests == [await join("192.0.2.1", token=each) for each in tokens]
    assert guests == [None, None, "rate_limited"]
    assert await join("192.0.2.1", name="c", zone="crypt", instance="a") is None
    assert await join("192.0.2.2", name="c", zone="crypt") is None
    await asyncio.sleep(60)
    assert await join("192.0.2.1", name="d", zone="crypt") is None
