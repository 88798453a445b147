"""The store, and what a game's backend does through the admin protocol."""

import asyncio
import contextlib
import sqlite3
import time

import pytest

from actors.players.character import Character
from aggro import Refused
from aggro.client.admin import connect_admin
from combat.loadout import Loadout
from net.auth.admission import Saved, rested
from net.errors import StartError
from net.storage.sqlite import Store
from tests.support.client import dial, enter, http
from tests.support.server import SECTIONS, token_for

FRAIL = {"max_hp": 1000, "max_mana": 100, "attack": 20}
GAME = {
    "units": {
        "hero": {
            **SECTIONS["units"]["hero"],
            "stats": FRAIL,
            "growth": {"max_hp": 100},
            "skills": ["strike", "bleed", "call"],
        },
        "wolf": SECTIONS["units"]["wolf"],
        "hound": {"kind": "monster", "faction": "heroes", "stats": {"attack": 7}},
    },
    "skills": {
        "strike": {"effects": [{"damage": 60}]},
        "bleed": {"targets": "self", "cooldown": 600, "cost": 30, "effects": [{"damage": 250}]},
        "call": {"targets": "self", "effects": [{"summon": "hound", "pet": True}]},
    },
    "items": {"heart": {"modifiers": [{"to": "max_hp.bonus", "add": 400}]}},
    "zones": SECTIONS["zones"] | {"crypt": {"instanced": True, "empty_seconds": 1}},
}


@pytest.fixture
async def server(start):
    return await start(**GAME)


async def log_out(client):
    await client.socket.close()
    await asyncio.sleep(0.2)


def stored(short_dir, name):
    with contextlib.closing(Store(short_dir / "store.sqlite3")) as store:
        return store.load(name)


async def test_a_character_outlives_a_logout_and_a_restart(start, stack):
    async with contextlib.AsyncExitStack() as first:
        server = await start(on=first, **GAME)
        admin = await first.enter_async_context(connect_admin(server.admin_path))
        ann = await enter(stack, server.url, token=token_for("ann", level=2))
        assert await ann.ask("cast", skill="bleed") is None
        await log_out(ann)
        ann = await enter(stack, server.url, token=token_for("ann"))
        assert (ann.welcome["hp"], ann.welcome["mana"]) == (850, 70)
        await admin.request("teleport", name="ann", zone="cave", to=[7, 8])
    assert await ann.close_frame() == (1001, "the server is shutting down")
    ann = await enter(stack, (await start(**GAME)).url, token=token_for("ann"))
    kept = [ann.welcome[key] for key in ("zone", "at", "hp", "mana", "level")]
    assert kept == ["cave", [7, 8], 850, 70, 2]
    assert await ann.ask("cast", skill="bleed") == "on_cooldown"


async def test_the_dead_stay_dead_and_guests_are_not_kept(server, admin, stack, short_dir):
    clients = [
        await enter(stack, server.url, **who)
        for who in ({"token": token_for("ann")}, {"name": "gus"})
    ]
    await admin.request("kill", name="ann")
    for client in clients:
        await log_out(client)
    ann = await enter(stack, server.url, token=token_for("ann"))
    assert (ann.welcome["state"], ann.welcome["hp"]) == ("dead", 0)
    assert await ann.ask("revive") is None
    assert stored(short_dir, "gus") is None


async def test_a_player_who_stays_is_saved_every_interval(server, stack, short_dir):
    ann = await enter(stack, server.url, token=token_for("ann"))
    await ann.ask("cast", skill="bleed")
    assert stored(short_dir, "ann").character.health == 1
    await asyncio.sleep(5)
    assert stored(short_dir, "ann").character.health == 0.75


def test_cooldowns_run_while_a_player_is_away():
    saved = Saved(Character("ann", Loadout("hero"), cooldowns={"a": 10, "b": 100}), 1000)
    assert rested(saved, 1030).cooldowns == {"b": 70}
    assert rested(saved, 900).cooldowns == {"a": 10, "b": 100}


async def test_where_a_character_comes_back(server, admin, stack):
    async def place(**claims):
        ann = await enter(stack, server.url, token=token_for("ann", **claims))
        await admin.request("teleport", name="ann", to=[3, 3])
        await log_out(ann)
        return ann.welcome["zone"], ann.welcome["at"]

    assert await place(entry="hill") == ("field", [200, 0])
    assert await place(zone="field", entry="hill") == ("field", [3, 3])
    assert await place(zone="crypt", instance="red") == ("crypt:red", [0, 0])
    assert await place() == ("crypt:red", [3, 3])
    await asyncio.sleep(2)
    assert await place(zone="crypt") == ("crypt:red", [0, 0])
    assert await place(zone="cave") == ("cave", [5, 5])


async def test_content_that_has_changed_loses_no_character(start, stack):
    async with contextlib.AsyncExitStack() as first:
        server = await start(on=first, **GAME)
        await enter(stack, server.url, token=token_for("ann", zone="cave", equipment=["heart"]))
    async with contextlib.AsyncExitStack() as second:
        server = await start(on=second, **GAME | {"items": {}, "zones": {"moor": {}}})
        me = (await enter(stack, server.url, token=token_for("ann"))).welcome
        assert (me["zone"], me["max_hp"]) == ("moor", 1000)
    server = await start(**GAME)
    assert (await enter(stack, server.url, token=token_for("ann"))).welcome["max_hp"] == 1400


async def test_the_backend_sets_level_and_equipment_online_and_offline(
    server, admin, stack, monkeypatch
):
    with monkeypatch.context() as earlier:
        now = time.time()
        earlier.setattr("time.time", lambda: now - 10)
        old_token = token_for("ann", level=1)
    ann = await enter(stack, server.url, token=old_token)
    await ann.ask("cast", skill="bleed")
    result = await admin.request("set_character", name="ann", level=3, equipment=["heart"])
    assert [result[key] for key in ("level", "equipment", "saved")] == [3, ["heart"], True]
    assert [e["level"] for e in await ann.until("reload") if e["ev"] == "reload"] == [3]
    me = await admin.request("inspect", name="ann")
    assert (me["hp"], me["max_hp"]) == (1200, 1600)
    with pytest.raises(Refused, match="did you mean 'heart'"):
        await admin.request("set_character", name="ann", level=9, equipment=["hart"])
    with pytest.raises(Refused, match="has ever joined"):
        await admin.request("set_character", name="nobody", level=9)
    await log_out(ann)
    assert not (await admin.request("set_character", name="ann", equipment=[]))["online"]
    ann = await enter(stack, server.url, token=old_token)
    assert (ann.welcome["level"], ann.welcome["max_hp"]) == (3, 1200)
    await log_out(ann)
    assert (await enter(stack, server.url, token=token_for("ann", level=4))).welcome["level"] == 4


async def test_the_kill_feed_credits_everybody_and_resumes_after_a_restart(start, stack):
    async def kill_alpha(server):
        ann = await enter(stack, server.url, token=token_for("ann"))
        gus = await enter(stack, server.url, name="gus")
        alpha = ann.ids["alpha"]
        await gus.ask("cast", skill="strike", target=alpha)
        await ann.ask("cast", skill="strike", target=alpha)
        await log_out(ann)
        ann = await enter(stack, server.url, token=token_for("ann"))
        await ann.ask("cast", skill="call")
        await ann.ask("cast", skill="strike", target=alpha)
        await asyncio.sleep(1.5)
        await gus.ask("cast", skill="strike", target=alpha)

    async with contextlib.AsyncExitStack() as first:
        server = await start(on=first, **GAME)
        admin = await first.enter_async_context(connect_admin(server.admin_path))
        waiting = asyncio.create_task(admin.request("kills", wait=30))
        await kill_alpha(server)
        page = await waiting
    (kill,) = page["kills"]
    assert (kill["victim"]["name"], kill["killer"]["name"], kill["zone"]) == (
        "alpha",
        "gus",
        "field",
    )
    shares = [(each["name"], each["kind"], each["damage"]) for each in kill["contributors"]]
    assert shares == [("ann", "player", 127), ("gus", "guest", 73)]

    server = await start(**GAME)
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    assert await admin.request("kills", after=page["cursor"]) == {"kills": [], "cursor": 1}
    await admin.request("kill", name="alpha")
    (later,) = (await admin.request("kills", after=page["cursor"], wait=5))["kills"]
    assert (later["cursor"], later["killer"], later["id"] != kill["id"]) == (2, None, True)
    assert (await admin.request("kills", limit=1))["kills"] == [kill]
    with pytest.raises(Refused, match="another store"):
        await admin.request("kills", after=99)


async def test_damage_from_a_fight_that_was_reset_does_not_count(server, admin, stack):
    ann = await enter(stack, server.url, token=token_for("ann"))
    await ann.ask("cast", skill="strike", target=ann.ids["alpha"])
    await admin.request("reset", name="alpha")
    await admin.request("kill", name="alpha")
    assert (await admin.request("kills", wait=5))["kills"][0]["contributors"] == []


async def test_the_feed_is_trimmed_without_reusing_a_cursor(start, stack):
    server = await start(limits={"max_kills_kept": 1})
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    for name in ("alpha", "post"):
        await admin.request("kill", name=name)
    await asyncio.sleep(0.1)
    assert [kill["cursor"] for kill in (await admin.request("kills"))["kills"]] == [2]


async def test_a_store_that_fails_degrades_health_and_loses_nothing(
    server, admin, stack, short_dir, monkeypatch
):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    ann = await enter(stack, server.url, token=token_for("ann"))
    with monkeypatch.context() as broken:
        broken.setattr(Store, "write", full)
        await ann.ask("cast", skill="bleed")
        await admin.request("kill", name="alpha")
        await log_out(ann)
        assert await http(server.url, "/healthz") == (
            200,
            '{"status":"degraded","problems":["store"]}\n',
        )
        assert "disk is full" in (await admin.request("stats"))["problems"]["store"]
        assert (await enter(stack, server.url, token=token_for("ann"))).welcome["hp"] == 750
        assert not (await admin.request("set_character", name="ann", level=2))["saved"]
        broken.setattr(Store, "load", full)
        assert await (await dial(stack, server.url)).join(token=token_for("bob")) == "busy"
    await asyncio.sleep(2)
    assert (await admin.request("stats"))["problems"] == {}
    assert stored(short_dir, "ann").character.loadout.level == 2
    assert len((await admin.request("kills"))["kills"]) == 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        ("PRAGMA user_version = 99", "a newer aggro"),
        ("PRAGMA application_id = 1", "another program"),
        (None, "not a database"),
    ],
)
def test_a_store_that_is_not_ours_is_left_alone(tmp_path, spoil, cause):
    path = tmp_path / "store"
    Store(path).close()
    if spoil:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.execute(spoil)
    else:
        path.write_text("precious " * 100)
    before = path.read_bytes()
    with pytest.raises(StartError, match=cause):
        Store(path)
    assert path.read_bytes() == before
