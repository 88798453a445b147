"""The wire itself, through a bare WebSocket client."""

import asyncio
import socket
from urllib.parse import urlsplit

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from aggro import Bot, Disconnected, JoinRefused, Refused
from tests.support.client import Client

JOIN = {
    "op": "join",
    "protocol": 1,
    "name": "ann",
    "unit": "hero",
    "zone": "field",
    "entry": "gate",
}


@pytest.fixture
async def client(server, stack):
    return Client(
        await stack.enter_async_context(connect(server.url, proxy=None, ping_interval=None))
    )


async def test_from_join_to_a_kill(client):
    await client.send(JOIN)
    welcome, *others = await client.frame()
    wolf = next(event for event in others if event["name"] == "alpha")
    assert (welcome["ev"], welcome["protocol"], welcome["mana"]) == ("welcome", 1, 100)
    assert [skill["id"] for skill in welcome["skills"]] == ["strike", "nova", "bless"]
    assert (wolf["kind"], wolf["faction"], wolf["at"], wolf["hp"]) == (
        "monster",
        "beasts",
        [8, 0],
        200,
    )

    you, target = welcome["you"], wolf["id"]
    await client.send(
        {"op": "cast", "skill": "strike", "target": target, "ref": 4},
        {"op": "attack", "target": target},
    )
    events = await client.until("death")
    hit = {"ev": "damage", "source": you, "target": target, "skill": "strike", "amount": 40}
    assert hit | {"old_hp": 200, "hp": 160} in events
    assert {"ev": "target", "id": target, "target": you} in events
    assert {"ev": "move", "id": target, "at": [8, 0], "to": [5, 0], "speed": 5} in events
    assert {"ev": "death", "id": target, "source": you} in events
    assert [event for event in events if event["ev"] in ("ok", "error")] == [{"ev": "ok", "ref": 4}]
    assert client.ticks == sorted(set(client.ticks))


async def test_nothing_is_sent_while_nothing_happens_and_a_quiet_client_stays(client):
    await client.send(JOIN)
    await client.frame()
    await asyncio.sleep(35)
    await client.send({"op": "ping", "ref": 1})
    assert await client.frame() == [{"ev": "ok", "ref": 1}]


async def test_every_ref_is_answered_exactly_once(client):
    commands = [
        ({"op": "stop"}, "not_joined"),
        (JOIN | {"protocol": 2}, "bad_protocol"),
        (JOIN | {"unit": "wolf"}, "unknown_unit"),
        (JOIN | {"zone": "moon"}, "unknown_zone"),
        (JOIN | {"entry": "roof"}, "unknown_entry"),
        (JOIN | {"name": "alpha"}, "name_taken"),
        (JOIN | {"name": None}, "bad_value"),
        (JOIN | {"token": "x"}, "unauthorized"),
        (JOIN, None),
        (JOIN, "already_joined"),
        ({"op": "dance"}, "unknown_command"),
        ({"op": "move", "to": [1e9, 0]}, "bad_value"),
        ({"op": "steer", "direction": [0, 1]}, None),
        ({"op": "cast", "skill": "feign_death"}, "unknown_skill"),
        ({"op": "cast", "skill": "strike", "target": 999}, "unknown_target"),
        ({"op": "cast", "skill": "strike", "target": 2}, "out_of_range"),
        ({"op": "cast", "skill": "strike", "target": 1}, None),
        ({"op": "cast", "skill": "strike", "target": 1}, "on_cooldown"),
        ({"op": "revive"}, "not_dead"),
        ({"op": "stop"}, None),
    ]
    await client.send(*(command | {"ref": ref} for ref, (command, _) in enumerate(commands)))
    events = await client.until("swing")
    answers = sorted((e["ref"], e.get("code")) for e in events if e["ev"] in ("ok", "error"))
    assert answers == [(ref, code) for ref, (_, code) in enumerate(commands)]


async def test_bad_frames_get_errors_and_the_connection_goes_on(client):
    await client.socket.send("not json")
    await client.socket.send(b"\xff\x00")
    await client.socket.send(['{"op":"pi', "", 'ng","ref":1}'])
    events = await client.until("ok")
    assert [event.get("code") for event in events] == ["bad_frame", "bad_frame", None]


async def test_an_oversized_frame_ends_only_its_own_connection(client, join):
    bob = await join("bob")
    await bob.attack("alpha", chase=True)
    await client.socket.send("x" * 20_000)
    code, reason = await client.close_frame()
    assert (code, "exceeds limit of 16384 bytes" in reason) == (1009, True)
    assert await bob.wait_for("death", timeout=30)


async def test_a_burst_is_refused_and_a_flood_is_cut_off(client):
    await client.send(*({"op": "ping", "ref": ref} for ref in range(201)))
    events = await client.until("ok")
    assert [(e["ref"], e["code"]) for e in events if e["ev"] == "error"] == [(200, "rate_limited")]
    await client.send(*[{"op": "ping"}] * 1800)
    assert await client.close_frame() == (1008, "too many frames")


async def test_a_connection_that_never_joins_is_closed(client):
    assert await client.close_frame() == (1008, "no join within 30 s")


async def test_a_client_that_has_gone_silent_is_logged_out(server, client):
    await client.send(JOIN)
    await client.frame()
    client.socket.transport.pause_reading()
    await asyncio.sleep(28)
    assert list(server.world.players) == ["ann"]
    await asyncio.sleep(3)
    assert list(server.world.players) == []
    client.socket.transport.abort()


@pytest.mark.parametrize("limits", [{"max_unsent_bytes": 10_000}])
async def test_a_client_that_stops_reading_is_cut_off(server, client):
    await client.send(JOIN)
    await client.frame()
    (session,) = server.gateway.sessions
    session._transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    client.socket.transport.pause_reading()
    with pytest.raises(ConnectionClosed):
        for _ in range(200):
            await client.send(*[{"op": "x" * 70}] * 90)
            await asyncio.sleep(0.05)
    await asyncio.sleep(0.1)
    assert list(server.world.players) == []
    client.socket.transport.abort()


async def test_other_paths_and_other_protocols_are_turned_away(server, join):
    with pytest.raises(InvalidStatus, match="404"):
        await connect(server.url.replace("/play", "/other"), proxy=None)
    for request in (b"GET /play HTTP/1.1\r\nHost: x\r\n\r\n", b"\x16\x03\x01 noise\r\n\r\n", b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        writer.write(request)
        answer = await asyncio.wait_for(reader.read(), 15)
        assert answer.startswith(b"HTTP/1.1 426") == request.startswith(b"GET")
        writer.close()
    assert (await join("bob")).me.name == "bob"


async def test_guests_need_the_flag(start):
    async with Bot((await start(guests=False)).url) as bot:
        with pytest.raises(JoinRefused, match="--guests"):
            await bot.join()


@pytest.mark.parametrize("linger", [0, 2])
async def test_a_lost_connection_is_a_logout_after_the_linger(start, linger):
    server = await start(rules={"linger_seconds": linger})
    wolf = server.world.find("alpha")
    async with Bot(server.url) as bot:
        await bot.join()
        await bot.cast("strike", "alpha")
        await bot._link._socket.abort()
    await asyncio.sleep(1.9)
    assert len(wolf.table.entries) == (1 if linger else 0)
    await asyncio.sleep(0.3)
    assert (wolf.table.entries, server.world.players) == ({}, {})


async def test_an_overloaded_server_refuses_commands_and_drops_no_mail(server, join):
    ann = await join("ann")
    server.world.messages_per_tick = 1
    await ann.cast("strike", "alpha")
    with pytest.raises(Refused, match="busy"):
        await ann.stop()
    assert await ann.wait_for("target", target=ann.me)
    server.world.messages_per_tick = 1000
    await ann.ping()


async def test_a_command_that_crashes_is_answered_and_harms_nobody_else(start, monkeypatch):
    server = await start(checked=False)
    async with Bot(server.url) as ann, Bot(server.url) as bob:
        for name, bot in (("ann", ann), ("bob", bob)):
            await bot.join(name)
            await bot.cast("strike", "alpha")
        monkeypatch.setattr("actors.players.player.to_edge", None)
        with pytest.raises(Refused, match=r"^the server failed on this command \(internal\)$"):
            await ann.steer((1, 0))
        assert (ann.me.state, bob.me.state, bob.find("alpha").hp) == ("idle", "combat", 120)
        await ann.move((1, 1))


async def test_shutting_down_tells_the_clients(start, stack):
    server = await start()
    async with Bot(server.url) as bot:
        await bot.join()
        await stack.aclose()
        with pytest.raises(Disconnected, match="shutting down"):
            await bot.ping()
    assert not server.admin_path.exists()
