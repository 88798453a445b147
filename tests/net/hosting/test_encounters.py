"""Encounters, portals and rising again on real servers."""

import asyncio
import contextlib
from functools import partial

import pytest

from aggro.cli.main import main
from aggro.client.admin import connect_admin
from aggro.content.bundle import load_bundle
from net.replay.recorder import recording
from tests.support.client import enter
from tests.support.server import token_for

WORLD = """
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero: {kind: player, faction: heroes}
  lich: {kind: monster, faction: beasts, aggressive: true}
zones:
  field:
    portals: {stairs: {circle: [2, 0, 1], zone: crypt}}
  crypt:
    instanced: true
    entries: {top: [50, 50]}
    revive: {where: entry, after: 3, during_fight: false}
    spawns: [{unit: lich, name: boss, at: [52, 50]}]
    encounters: {lair: {members: [boss], ai: [{every: 1, spawn: lich}]}}
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD)
    return partial(load_bundle, tmp_path / "world.yaml", None, with_source=True)


async def descend(stack, server, name):
    client = await enter(stack, server.url, token=token_for(name, party="red"))
    await client.send({"op": "move", "to": [2, 0]})
    return client, await client.until("encounter")


async def test_a_party_descends_and_its_dead_stay_dead_through_a_login(
    start, stack, load, tmp_path
):
    record = partial(recording, path=tmp_path / "r.rec", source=load().source, extensions={})
    async with contextlib.AsyncExitStack() as running:
        server = await start(load().content, load=load, record=record, on=running)
        admin = await running.enter_async_context(connect_admin(server.admin_path))
        await descend(stack, server, "ann")
        bob, heard = await descend(stack, server, "bob")
        assert [e["zone"] for e in heard if e["ev"] == "zone"] == ["crypt:red"]

        await admin.request("kill", name="bob")
        await bob.socket.close()
        await asyncio.sleep(0.2)
        bob = await enter(stack, server.url, token=token_for("bob"))
        (terms,) = [event for event in bob.heard if event["ev"] == "revival"]
        assert 2 < terms["seconds"] <= 3
        await asyncio.sleep(3)
        assert await bob.ask("revive") == "cannot_revive"
        assert bob.message == "bob cannot rise until the fight with boss is over"

        (lair,) = await admin.request("encounters")
        assert (lair["zone"], lair["state"], lair["spawns"]) == ("crypt:red", "on", 3)
        assert "ann pulled boss" in str(await admin.request("why", name="lair"))
        await admin.request("kill", name="ann")
        assert await bob.ask("revive") is None
        kills = []
        while not any("outcome" in kill for kill in kills):
            kills += (await admin.request("kills", after=len(kills), wait=5))["kills"]
        assert (kills[2]["victim"]["name"], kills[2]["outcome"]) == ("lair", "wiped")
        assert [each["party"] for each in kills[2]["participants"]] == ["red", "red"]
        # The boss has seen bob rise, and sees him again as soon as it is reset.
        assert (await admin.request("reset", name="lair"))["seconds"] == 0
    assert await asyncio.to_thread(main, ["replay", str(tmp_path / "r.rec")]) == 0
