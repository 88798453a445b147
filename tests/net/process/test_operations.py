"""The admin port, metrics, and output that cannot be written."""

import asyncio
import os
import time

import orjson
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

from aggro import Refused
from aggro.client.admin import connect_admin
from net.gateway.settings import AdminPortSettings
from net.process.background_writer import BackgroundWriter
from tests.support.client import dial, enter, http

TOKEN = "the tests' admin token"


@pytest.fixture
async def server(start):
    admin_port = AdminPortSettings(host="127.0.0.1", port=0, token=TOKEN)
    return await start(settings={"admin_port": admin_port})


def address(server):
    host, port = server.console_url.split("/")[2].split(":")
    return host, int(port)


async def test_the_admin_port_does_nothing_without_its_token(server):
    for first in ({"op": "kill", "name": "alpha"}, {"op": "login", "token": ""}, {"op": "stat"}):
        async with connect_admin(address(server)) as admin:
            with pytest.raises(Refused) as refused:
                await admin.request(**first)
            assert refused.value.code == "unauthorized"
            with pytest.raises(ConnectionError):
                await admin.request("login", token=TOKEN)
    async with connect_admin(address(server), token=TOKEN) as admin:
        await asyncio.sleep(60)
        assert (await admin.request("inspect", name="alpha"))["state"] == "idle"
        assert (await admin.request("kill", name="alpha"))["state"] == "dead"


@pytest.mark.parametrize("opening", [b"", b"{", b"GET /admin"])
async def test_a_client_that_never_logs_in_is_closed(server, opening):
    reader, writer = await asyncio.open_connection(*address(server))
    writer.write(opening)
    assert await asyncio.wait_for(reader.read(), 12) == b""
    writer.close()


async def test_the_admin_protocol_by_websocket(server, stack):
    async def say(client, **request):
        await client.send(request)
        return orjson.loads(await client.socket.recv())

    url = server.console_url.replace("http", "ws") + "admin"
    stranger, admin = await dial(stack, url), await dial(stack, url)
    assert (await say(stranger, op="stats"))["code"] == "unauthorized"
    with pytest.raises(ConnectionClosed):
        await say(stranger, op="login", token=TOKEN)
    assert (await say(admin, op="login", token=TOKEN))["ok"]
    assert (await say(admin, op="zones"))["result"][0] == {
        "zone": "field",
        "players": 0,
        "units": 2,
    }
    assert (await say(admin, op="watch", kinds=["spawn"]))["ok"]
    await enter(stack, server.url, name="ann")
    assert orjson.loads(await admin.socket.recv())["who"] == "ann"
    await admin.socket.close()
    await asyncio.sleep(0.1)
    assert server.world.trace.listeners == []


async def test_metrics_need_the_token_and_count_refusals_by_code(server, stack):
    ann = await enter(stack, server.url, name="ann")
    assert await ann.ask("revive") == "not_dead"
    assert await ann.ask("dance") == "unknown_command"
    bearer = f"Authorization: Bearer {TOKEN}"
    assert (await http(server.url, "/metrics", bearer))[0] == 404
    assert (await http(server.console_url, "/metrics"))[0] == 401
    assert (await http(server.console_url, "/metrics", bearer + "x"))[0] == 401
    status, text = await http(server.console_url, "/metrics", bearer)
    found = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert (status, found["aggro_players",], found["aggro_mailbox_depth",]) == (200, 1, 0)
    refusals = [
        found["aggro_refusals_total", code] for code in ("not_dead", "unknown_command", "busy")
    ]
    assert refusals == [1, 1, 0]
    assert found["aggro_tick_max_seconds",] > 0 and found["aggro_tick_lag_seconds",] < 0.05
    for url in (server.url, server.console_url):
        assert await http(url, "/healthz") == (200, '{"status":"ok","problems":[]}\n')
        assert await http(url, "/readyz") == (200, '{"status":"ready","problems":[]}\n')


def test_a_pipe_that_is_not_read_loses_lines_and_blocks_nobody():
    reading, writing = os.pipe()
    spool, line = BackgroundWriter(writing, 10_000), b"x" * 999 + b"\n"
    for _ in range(1000):
        spool.put(line)
    assert spool.lost and spool.problem()
    os.set_blocking(reading, False)
    received, deadline = b"", time.monotonic() + 20
    while (spool._waiting or spool._writing_since) and time.monotonic() < deadline:
        try:
            received += os.read(reading, 2**20)
        except BlockingIOError:
            os.sched_yield()
    spool.put(b"last\n")
    with os.fdopen(reading, "rb") as rest:
        os.set_blocking(reading, True)
        assert spool.close(20)
        os.close(writing)
        received += rest.read()
    assert set(received.splitlines(True)) == {line, b"last\n"}
    assert spool.problem() is None
