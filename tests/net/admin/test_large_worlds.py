"""Long answers come in slices, and a reload of unchanged files does no work."""

import asyncio
import os

import pytest

from aggro.client.admin import connect_admin
from aggro.content import bundle
from aggro.content.bundle import ContentFiles
from net.admin import queries
from net.cluster import answers
from net.process import slices
from protocol import admin as requests
from tests.support.client import enter

WORLD = """
factions: {f: {}}
units: {hero: {kind: player, faction: f}, wolf: {kind: monster, faction: f, stats: {max_hp: 200}}}
zones: {den: {}, field: {spawns: [{unit: wolf, name: alpha, at: [5, 0]}]}}
"""
SPAWNS = [{"unit": "wolf", "name": f"w{n}", "at": [n, 0]} for n in range(10)]


@pytest.fixture
async def server(start, monkeypatch):
    monkeypatch.setattr(slices, "SLICE", 3)
    return await start(zones={"field": {"spawns": SPAWNS}})


def names(rows):
    return " ".join(row["name"] for row in rows)


async def test_an_answer_in_slices_is_whole_and_in_order(admin):
    assert names(await admin.request("units")) == "w0 w1 w2 w3 w4 w5 w6 w7 w8 w9"
    assert names(await admin.request("units", limit=4)) == "w0 w1 w2 w3"
    assert names((await admin.request("map", near=[7, 0], limit=5))["units"]) == "w7 w6 w8 w5 w9"
    assert (await admin.request("stats"))["monsters"] == 10


@pytest.mark.parametrize("query", ["units", "zone_map"])
async def test_the_world_goes_on_between_slices_and_a_unit_may_leave(server, stack, query):
    await enter(stack, server.url, name="ann")
    request = requests.Units() if query == "units" else requests.Map()
    reading = asyncio.create_task(getattr(queries, query)(server.world, request))
    await asyncio.sleep(0)
    assert not reading.done()
    server.host.inputs.dismiss(server.world.players["ann"].id, "kicked")
    found = await reading
    assert len(found if query == "units" else found["units"]) == 10


@pytest.mark.parametrize("result", [None, [1], list(range(10)), {"a": "\n", "b": list(range(7))}])
async def test_a_workers_answer_crosses_the_broker_whole(result, monkeypatch):
    monkeypatch.setattr(slices, "SLICE", 3)
    assert await answers.unpack(await answers.pack({"result": result})) == {"result": result}


async def test_only_changed_files_or_a_lost_monster_make_a_reload_work(
    start, stack, tmp_path, monkeypatch
):
    monkeypatch.setattr(bundle, "_FILE_CLOCK_NANOSECONDS", 0)
    file = tmp_path / "world.yaml"
    file.write_text(WORLD)
    files, inputs = ContentFiles(tmp_path), []
    server = await start(files.load().content, load=files.load)
    server.host.inputs.journal = lambda entry: inputs.append(entry[0])
    admin = await stack.enter_async_context(connect_admin(server.admin_path))
    # Saved again, as a deployment does.
    file.write_text(WORLD)
    assert (await admin.request("reload"))["added"] == 0
    assert "reload" not in inputs
    await admin.request("teleport", name="alpha", zone="den")
    assert (await admin.request("reload"))["added"] == 1
    # Of the same size and date.
    saved = file.stat()
    file.write_text(WORLD.replace("200", "300"))
    os.utime(file, ns=(saved.st_atime_ns, saved.st_mtime_ns))
    await admin.request("reload")
    assert (await admin.request("inspect", name="field/alpha"))["max_hp"] == 300
