"""Each limit that an operator can set, at its edge."""

import asyncio
from ipaddress import ip_address, ip_network
from types import SimpleNamespace

import pytest
from websockets.exceptions import InvalidStatus

from net.transport.addresses import Addresses
from tests.support.client import dial, enter, http
from tests.support.server import token_for


@pytest.mark.parametrize(
    ("limits", "status"),
    [({"max_connections": 2}, "503"), ({"max_connections_per_address": 2}, "429")],
)
async def test_connections(server, stack, status):
    first, _ = [await dial(stack, server.url) for _ in range(2)]
    with pytest.raises(InvalidStatus, match=status):
        await dial(stack, server.url)
    assert (await http(server.url, "/healthz"))[0] == 200
    assert (await http(server.url, "/readyz"))[0] == (503 if status == "503" else 200)
    await first.socket.close()
    await asyncio.sleep(0.1)
    assert await (await dial(stack, server.url)).ask("ping") is None


async def test_only_a_trusted_proxy_may_say_where_a_client_is(start, stack):
    def claiming(hops):
        return dial(stack, server.url, additional_headers={"X-Forwarded-For": hops})

    proxies = (ip_network("127.0.0.1"), ip_network("10.0.0.0/8"))
    server = await start(
        limits={"max_connections_per_address": 1}, settings={"trusted_proxies": proxies}
    )
    await claiming("192.0.2.1")
    await claiming("2001:db8::1, 10.0.0.7")
    for hops in ("192.0.2.99, 192.0.2.1", "::ffff:192.0.2.1", "2001:db8::2"):
        with pytest.raises(InvalidStatus, match="429"):
            await claiming(hops)


@pytest.mark.parametrize("limits", [{"max_connections_per_address": 1}])
async def test_a_client_cannot_claim_another_address(server, stack):
    await dial(stack, server.url)
    with pytest.raises(InvalidStatus, match="429"):
        await dial(stack, server.url, additional_headers={"X-Forwarded-For": "192.0.2.1"})


def test_by_default_only_loopback_has_no_limit_of_its_own():
    addresses, near, far = Addresses(None, ()), ip_address("127.0.0.1"), ip_address("192.0.2.1")
    for _ in range(201):
        addresses.add(near)
        addresses.add(far)
    assert (addresses.excess(near), addresses.excess(far)) == (0, 1)


@pytest.mark.parametrize("limits", [{"max_name_chars": 3, "max_coordinate": 10}])
async def test_names_and_coordinates(server, stack):
    client = await dial(stack, server.url)
    assert (
        await client.join(name="anna") == await client.join(token=token_for("anna")) == "bad_value"
    )
    assert await client.join(name="ann") is None
    assert await client.ask("move", to=[0, -10.01]) == "bad_value"
    assert await client.ask("move", to=[0, -10]) is None
    assert await client.ask("steer", direction=[-99, 0]) is None
    await asyncio.sleep(5)
    assert server.world.players["ann"].presence.x == -10


@pytest.mark.parametrize(
    "limits", [{"max_frame_bytes": 128, "max_commands_per_second": 2, "max_join_seconds": 3}]
)
async def test_frames_commands_and_the_time_to_join(server, stack):
    large, hasty, idle = [await dial(stack, server.url) for _ in range(3)]
    await large.send({"op": "x" * 120})
    assert (await large.close_frame())[0] == 1009
    assert [await hasty.ask("ping") for _ in range(3)] == [None, None, "rate_limited"]
    assert await idle.close_frame() == (1008, "no join within 3 s")
    assert idle.ticks == [] and 60 <= server.world.tick <= 80


@pytest.mark.parametrize("limits", [{"max_unsent_seconds": 3}])
async def test_a_client_that_talks_but_does_not_read_is_cut_off_by_age(server, admin, stack):
    deaf, _ = [await enter(stack, server.url, name=name) for name in ("deaf", "ann")]
    deaf.socket.transport.pause_reading()
    for _ in range(4):
        await deaf.socket.pong()
        await asyncio.sleep(1)
    assert "deaf" in server.world.players
    await asyncio.sleep(3)
    assert list(server.world.players) == ["ann"]
    assert (await admin.request("stats"))["turned_away"] == {"unsent_seconds": 1}
    deaf.socket.transport.abort()


@pytest.mark.parametrize("limits", [{"max_joins_per_tick": 3}])
async def test_joins_are_paced_and_one_that_gives_up_never_enters(server, stack):
    entered = []
    server.world.trace.listeners.append(lambda e: e["ev"] == "spawn" and entered.append(e["t"]))
    clients = [await dial(stack, server.url) for _ in range(13)]
    for number, client in enumerate(clients):
        await client.send({"op": "join", "protocol": 1, "name": f"p{number}"})
    clients.pop().socket.transport.abort()
    for client in clients:
        await client.until("welcome")
    await asyncio.sleep(1)
    assert len(entered) == 12
    assert max(map(entered.count, entered)) <= 3


async def test_joins_and_logouts_that_each_outlast_a_tick_build_up_no_lag(
    server, stack, monkeypatch
):
    loop, ticker, lags, unread = asyncio.get_running_loop(), server.host.ticker, [], []
    monkeypatch.setattr("net.process.ticker.time", SimpleNamespace(perf_counter=loop.time))

    def as_in_a_crowd(event):
        loop._jumping.now += 0.08 * (event["ev"] in ("spawn", "leave"))

    server.world.trace.listeners.append(as_in_a_crowd)
    ticker.work.append(lambda: lags.append(ticker.lag_seconds))
    ticker.work.append(lambda: unread.extend(len(handle.outbox) for handle in server.host.leaving))
    clients = [await dial(stack, server.url) for _ in range(12)]
    for number, client in enumerate(clients):
        await client.send({"op": "join", "protocol": 1, "name": f"p{number}"})
    for client in clients:
        await client.until("welcome")
    for client in clients:
        client.socket.transport.abort()
    await asyncio.sleep(3)
    assert not server.world.players
    assert 0.02 < max(lags) < 0.05
    assert set(unread) == {0}


async def test_a_late_server_skips_no_tick_and_lets_only_its_own_players_back(server, admin, stack):
    ann = await enter(stack, server.url, token=token_for("ann"))
    newcomer, returning = await dial(stack, server.url), await dial(stack, server.url)
    loop = asyncio.get_running_loop()
    began, first_tick = loop.time(), server.world.tick

    def slow_tick():
        loop._jumping.now += 0.08

    server.host.ticker.work.append(slow_tick)
    await asyncio.sleep(2)
    assert await newcomer.join(name="bob") == "busy"
    assert await returning.join(resume=ann.welcome["resume"]) is None
    assert await http(server.url, "/readyz") == (503, '{"status":"not_ready","problems":["lag"]}\n')
    assert (await admin.request("stats"))["lag_ms"] > 250
    server.host.ticker.work.remove(slow_tick)
    await asyncio.sleep(0.5)
    assert server.world.tick - first_tick == pytest.approx(20 * (loop.time() - began), abs=1)
    assert await newcomer.join(name="bob") is None


@pytest.mark.parametrize("limits", [{"max_restarts": 2}])
async def test_an_actor_that_keeps_crashing_is_removed_and_its_character_kept(
    start, stack, monkeypatch, limits
):
    server = await start(limits=limits, checked=False)
    ann = await enter(stack, server.url, token=token_for("ann"))
    monkeypatch.setattr("actors.players.player.to_edge", None)
    for pause in (0, 61, 0, 0, 0):
        assert "ann" in server.world.players
        assert await ann.ask("steer", direction=[1, 0]) == "internal"
        await asyncio.sleep(pause)
    assert await ann.close_frame() == (1008, "internal error")
    assert await (await dial(stack, server.url)).join(name="ann") == "name_taken"
