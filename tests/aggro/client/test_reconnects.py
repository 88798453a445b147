import asyncio
import contextlib
import itertools
import ssl
from urllib.parse import urlsplit

import pytest
import trustme

import aggro
from aggro import Bot
from aggro.bots.runner import SelfSigningBot
from protocol.admin import Teleport
from tests.support.server import KEY, token_for

LINGERING = {"rules": {"linger_seconds": 30}}


def drop_all(server):
    for session in list(server.gateway.sessions):
        session.abort()


def same_port(server):
    return {"port": urlsplit(server.url).port}


def now():
    return asyncio.get_running_loop().time()


async def test_a_script_carries_on_in_the_same_fight(start):
    slow = {"skills": {"strike": {"cooldown": 9, "effects": [{"damage": 40}]}, "nova": {}}}
    server = await start(**LINGERING, **slow)
    async with Bot(server.url) as bot:
        me, wolf = await bot.join("ann"), bot.find("alpha")
        await bot.cast("strike", wolf)
        first_id = me.id
        drop_all(server)
        await bot.wait_until(lambda: not bot.connected)
        server.host.inputs.admin(Teleport(name="post", to=(500, 0)))
        await bot.attack(wolf, chase=True)
        assert (bot.reconnects, bot.me, me.id, wolf.target) == (1, me, first_id, first_id)
        assert (bot.find("post"), bot.ready("strike")) == (None, False)
        await bot.wait_until(lambda: not wolf.alive, timeout=30)


async def test_a_bot_comes_back_to_a_restarted_server_with_a_fresh_token(start):
    tokens = itertools.count(1)

    async def login():
        if next(tokens) == 2:
            raise RuntimeError("the login service is down too")
        return token_for("ann")

    async with contextlib.AsyncExitStack() as first:
        server = await start(guests=False, on=first)
        async with Bot(server.url) as bot:
            me, wolf = await bot.join(token=login), bot.find("alpha")
            await bot.move((0, 5))
            await bot.wait_until(lambda: not me.moving)
            await first.aclose()
            await asyncio.sleep(7)
            # The wolf's old id is now another unit's.
            spawns = [{"unit": "wolf", "name": name, "at": [8, 5]} for name in ("x", "y", "alpha")]
            zones = {"field": {"spawns": spawns}}
            await start(guests=False, settings=same_port(server), zones=zones)
            await bot.cast("strike", wolf)
            assert (bot.name, me.id, me.at, next(tokens)) == ("ann", 4, (0, 5), 4)
            assert (wolf.id, wolf.hp, bot.find("x").hp) == (3, 160, 200)


@pytest.mark.parametrize("fault", ["dropped", "half open"])
async def test_a_command_in_flight_is_reported_and_not_repeated(start, monkeypatch, fault):
    server, heard = await start(**LINGERING), []
    server.world.trace.listeners.append(heard.append)
    async with Bot(server.url) as bot:
        await bot.join()
        (session,) = server.gateway.sessions
        send = type(session).queue_text

        def lose(each, data):
            if each is not session:
                send(each, data)
            elif fault == "dropped":
                session.abort()

        monkeypatch.setattr(type(session), "queue_text", lose)
        with pytest.raises(aggro.Unanswered, match="cast may or may not have been carried out"):
            await bot.cast("strike", "alpha")
        assert (bot.connected, bot.reconnects) == (True, 1)
        await asyncio.sleep(3)
    assert [event["op"] for event in heard if event["ev"] == "command"] == ["cast"]


async def test_it_backs_off_with_jitter_and_then_gives_up(start):
    attempts = []

    def hang_up(reader, writer):
        attempts.append(now())
        writer.close()

    async with contextlib.AsyncExitStack() as first:
        server = await start(on=first)
        async with Bot(server.url, reconnect_seconds=40) as bot:
            await bot.join()
            dropped = now()
            await first.aclose()
            async with await asyncio.start_server(hang_up, "127.0.0.1", **same_port(server)):
                with pytest.raises(aggro.Disconnected, match="down; gave up after 40 s: cannot"):
                    await bot.wait_for("nothing", timeout=None)
            assert now() - dropped == pytest.approx(40, abs=0.5)
    pauses = [later - earlier for earlier, later in itertools.pairwise(attempts)]
    assert pauses[0] <= 2 and all(1.25 <= pause <= 5.1 for pause in pauses[5:])
    assert len({round(pause, 2) for pause in pauses[5:]}) > 1


@pytest.mark.parametrize("end", ["kicked", "replaced", "no reason given", "unauthorized"])
async def test_some_ends_are_final(start, stack, end):
    server, tokens = await start(), iter([token_for("ann"), "spoilt"])
    seconds = 0 if end == "no reason given" else 60
    async with Bot(server.url, token=lambda: next(tokens), reconnect_seconds=seconds) as bot:
        await bot.join()
        if end == "kicked":
            server.host.inputs.dismiss(bot.me.id, "kicked")
        elif end == "replaced":
            await (await stack.enter_async_context(Bot(server.url))).join(token=token_for("ann"))
        else:
            drop_all(server)
        with pytest.raises(aggro.Disconnected, match=end):
            await bot.wait_for("nothing", timeout=2)
        await asyncio.sleep(3)
        with pytest.raises(aggro.Disconnected, match=end):
            await bot.stop()
        assert (bot.connected, bot.reconnects) == (False, 0)


async def test_closing_a_bot_that_is_away_ends_its_attempts_and_its_commands(server):
    async with Bot(server.url) as bot:
        await bot.join()
        drop_all(server)
        await bot.wait_until(lambda: not bot.connected)
        waiting = asyncio.create_task(bot.stop())
    with pytest.raises(aggro.Disconnected):
        await waiting
    await asyncio.sleep(3)
    assert not server.gateway.sessions and not server.world.players


async def test_a_join_waits_for_an_overloaded_server(server, monkeypatch):
    until = now() + 3
    monkeypatch.setattr(server.host.ticker, "overload", lambda: "late" if now() < until else None)
    async with Bot(server.url, reconnect_seconds=0) as hasty, Bot(server.url) as patient:
        with pytest.raises(aggro.Refused, match="busy"):
            await hasty.join()
        await patient.join()
        assert now() > until


async def test_wss_needs_the_private_ca(start, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    url = (await start(settings={"tls": context})).url
    async with Bot(url, ca=tmp_path / "ca.pem") as bot:
        assert (await bot.join("ann")).name == "ann"
    for ca, cause in ((None, "CERTIFICATE_VERIFY_FAILED"), (tmp_path / "no", "No such file")):
        with pytest.raises(aggro.Disconnected, match=cause):
            await Bot(url, ca=ca).join()


async def test_a_guests_script_runs_signed_in(start):
    server = await start(guests=False)
    async with SelfSigningBot(KEY, server.url, name="ann") as bot:
        me = await bot.join(unit="hero", entry="hill")
        assert (me.name, me.at, server.world.players["ann"].guest) == ("ann", (200, 0), False)
