"""A data folder that is shared or damaged does not go unnoticed."""

import contextlib
import sqlite3

import pytest

from actors.players.character import Character
from aggro.client.admin import connect_admin
from combat.loadout import Loadout
from net.auth.admission import Saved
from net.errors import StartError
from net.storage.sqlite import Store
from tests.support.client import dial, enter, http
from tests.support.server import token_for

DEGRADED = '{"status":"degraded","problems":["store"]}\n'


async def test_a_folder_has_one_server_at_a_time(start, short_dir):
    other_socket = {"admin_path": short_dir / "other.sock"}
    async with contextlib.AsyncExitStack() as first:
        await start(on=first)
        with pytest.raises(StartError, match="another server is using the data folder"):
            await start(settings=other_socket)
    await start(settings=other_socket)


def fill(path):
    people = [Character(f"p{n}", Loadout("hero"), zone="field", at=(0, 0)) for n in range(300)]
    with contextlib.closing(Store(path)) as store:
        store.write([Saved(each, 0) for each in people], [], 1)


async def test_a_damaged_page_degrades_health_from_the_start(start, stack, short_dir):
    path = short_dir / "store.sqlite3"
    fill(path)
    pages = bytearray(path.read_bytes())
    page = pages.index(b"p150hero") // 4096 * 4096
    pages[page : page + 4096] = b"\xff" * 4096
    path.write_bytes(pages)
    server = await start()
    assert await http(server.url, "/healthz") == (200, DEGRADED)
    victim = await dial(stack, server.url)
    assert await victim.join(token=token_for("p150")) == "busy"
    assert "damaged" in victim.message
    await enter(stack, server.url, token=token_for("p0"))
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    assert "restore it from a backup" in (await admin.request("stats"))["problems"]["store"]


async def test_a_row_that_cannot_be_read_degrades_health_for_good(start, stack, short_dir):
    fill(path := short_dir / "store.sqlite3")
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE characters SET cooldowns = '{' WHERE name = 'p1'")
    server = await start()
    assert await (await dial(stack, server.url)).join(token=token_for("p1")) == "busy"
    await enter(stack, server.url, token=token_for("p0"))
    assert await http(server.url, "/healthz") == (200, DEGRADED)
