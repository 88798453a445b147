"""`aggro.serve`, `aggro.Admin` and `aggro.sign_token`, and the example backend on top of them."""

import asyncio
import contextlib
import runpy
from pathlib import Path

import jwt
import pytest

import aggro
from aggro import Bot
from net.gateway.settings import AdminPortSettings

EXAMPLE = Path(__file__).parents[2] / "examples/backend"
WORLD = EXAMPLE / "world.yaml"


async def test_a_test_can_start_a_server():
    async with aggro.serve(str(WORLD)) as server:
        async with Bot(server.url, token=server.token("ann", unit="priest")) as ann:
            await ann.join()
            await server.admin.set_character("ann", level=2)
            await ann.wait_until(lambda: (ann.me.level, ann.me.max_hp) == (2, 230))
        with pytest.raises(ValueError, match="did you mean 'level'"):
            server.token("ann", levle=2)
    assert not server.data.exists()
    with pytest.raises(aggro.Disconnected):
        await server.admin.character("ann")
    with pytest.raises(aggro.ContentError):
        await aggro.serve(EXAMPLE / "none.yaml").__aenter__()


def test_a_token_is_signed_with_a_secret_or_a_data_folders(tmp_path):
    token = aggro.sign_token("ann", data=tmp_path, party="red", audience="game")
    secret = (tmp_path / "token.secret").read_text().strip()
    assert jwt.decode(token, secret, ["HS256"], audience="game")["party"] == "red"
    assert jwt.decode(aggro.sign_token("bob", secret=secret), secret, ["HS256"])["sub"] == "bob"


async def test_kills_and_messages_go_on_across_a_restart(short_dir, stack):
    async with aggro.serve(WORLD, data=short_dir) as server:
        admin = await stack.enter_async_context(aggro.Admin(socket=server.admin_socket))
        kills, messages = admin.kills(), await admin.messages()
        await admin.request("kill", name="wolf")
        first = await anext(kills)
        waiting = asyncio.ensure_future(anext(kills))
        await asyncio.sleep(1)
    await asyncio.sleep(3)
    async with aggro.serve(WORLD, data=short_dir) as server, Bot(server.url) as ann:
        await ann.join("ann")
        await admin.request("kill", name="marta")
        assert [kill["victim"]["name"] for kill in (first, await waiting)] == ["wolf", "marta"]
        await asyncio.sleep(1)
        await ann.send_message("chat", "again")
        assert (await anext(messages))["data"] == "again"


async def test_admin_reaches_an_admin_port(start):
    port = AdminPortSettings(host="127.0.0.1", port=0, token="a token that is long enough")
    url = (await start(settings={"admin_port": port})).console_url
    async with aggro.Admin(url=url, token=port.token) as admin:
        assert (await admin.request("stats"))["players"] == 0
    with pytest.raises(aggro.Refused, match="unauthorized"):
        await aggro.Admin(url=url, token="wrong").__aenter__()


async def test_the_example_backend_runs_a_small_game(stack):
    server = await stack.enter_async_context(aggro.serve(WORLD, seed=1))
    game = runpy.run_path(str(EXAMPLE / "backend.py"))["Game"](server.admin, server.data)
    running = asyncio.create_task(game.run())
    ann, bob, cat = [
        await stack.enter_async_context(Bot(server.url, token=game.login(*player)))
        for player in [("ann", "fighter", "red"), ("bob", "priest", "red"), ("cat", "priest", "x")]
    ]
    for bot in (ann, bob, cat):
        await bot.join()

    async def answer(bot, type):
        return (await bot.wait_for("message", type=type))["data"]

    await ann.send_message("chat", "hello")
    assert await answer(cat, "chat") == {"from": "ann", "text": "hello"}
    await ann.send_message("talk", None, target="marta")
    assert "potions" in (await answer(ann, "say"))["text"]
    await ann.send_message("drink", None)
    assert await answer(ann, "drank") == {"potions": 0, "refusal": "no_potions"}

    await ann.attack("wolf", chase=True)
    await ann.wait_until(lambda: ann.me.hp < 300)
    await bob.cast("mend", "ann")
    for bot in (ann, bob):
        assert await answer(bot, "loot") == {"xp": 100, "potions": 1}
    await cat.wait_until(lambda: cat.find("bob").level == 2)
    assert (ann.me.level, cat.me.level, game.accounts["cat"].xp) == (2, 1, 0)

    hurt = ann.me.hp
    await ann.send_message("drink", None)
    assert await answer(ann, "drank") == {"potions": 0, "refusal": None}
    assert ann.me.hp == min(hurt + 150, 350) > hurt
    running.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await running
