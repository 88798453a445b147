"""The release's store, cluster and recording open whole, and play goes on from them."""

import asyncio
import base64
import contextlib
import json
import re
import shutil
import sqlite3
import time

import nats
import pytest
import uvloop

from tests.released import DATA, GAME, released
from tests.released.session import Session, wound_and_kill
from tests.support.command import running
from tests.support.server import SECRET, token_for


async def check_ann(session):
    """She is as `wound_and_kill` left her. Gives her `welcome`."""
    welcome = (await session.player(token=token_for("ann"))).welcome
    seen = [welcome[key] for key in ("zone", "at", "level", "hp", "max_hp", "mana")]
    assert seen == ["cave", [6, 4], 3, 900, 1200, 70]
    assert welcome["stats"]["attack"] == 15
    return welcome


async def check_kills(session, old):
    """The old kills keep their cursors and their fields, and a new one comes after them."""
    kills = (await session.admin("kills"))["kills"]
    assert [{key: new[key] for key in each} for new, each in zip(kills, old, strict=True)] == old
    await wound_and_kill(session, token_for("cy", zone="cave"))
    (kill,) = (await session.admin("kills", after=old[-1]["cursor"], wait=20))["kills"]
    assert kill["killer"]["name"] == "cy"


async def test_the_store_keeps_its_characters_and_its_kills(start_game, stack, short_dir):
    store = shutil.copyfile(DATA / "store.sqlite3", short_dir / "store.sqlite3")
    with contextlib.closing(sqlite3.connect(store)) as db, db:
        # Cooldowns run while a player is away, so the save is made ten minutes old.
        db.execute("UPDATE characters SET saved_at = ?", (time.time() - 600,))
        rows = db.execute("SELECT cursor, kill FROM kills").fetchall()
    server = await start_game()
    session = Session(stack, server.url, server.admin_path)

    cooldowns = (await check_ann(session))["cooldowns"]
    assert cooldowns == [{"skill": "bleed", "seconds": pytest.approx(2998, abs=60)}]
    bea = (await session.player(token=token_for("bea"))).welcome
    assert (bea["state"], bea["level"], [s["id"] for s in bea["skills"]]) == ("dead", 4, ["mend"])
    await check_kills(session, [{"cursor": cursor, **json.loads(kill)} for cursor, kill in rows])


def test_the_recording_plays_the_same(command):
    status, text = command("replay", DATA / "session.rec", "--json")
    expected = {"matches": True, "cut_off": False, "tick": 143, "checksums": 8, "inputs": 30}
    assert status == 0, text
    assert expected.items() <= json.loads(text.splitlines()[0]).items()


async def restore(url, streams):
    """Each message gets its old sequence number, since fences and cursors are made of them."""
    async with await nats.connect(url) as client:
        for stream in streams:
            config, sequence = stream["config"], 0
            subject = f"$JS.API.STREAM.CREATE.{config['name']}"
            made = await client.request(subject, json.dumps(config).encode(), timeout=10)
            assert "error" not in json.loads(made.data)
            for message in stream["messages"]:
                data = message.get("text", "").encode() or base64.b64decode(message["base64"])
                # A bucket keeps only the last value of a key, so repeats fill a gap.
                while sequence < message["sequence"]:
                    sequence = (await client.jetstream().publish(message["subject"], data)).seq


async def descriptions(url, streams):
    async with await nats.connect(url) as client:
        found = [await client.jetstream().stream_info(each["config"]["name"]) for each in streams]
    return {info.config.description for info in found}


def test_a_cluster_goes_on_from_its_buckets_and_its_stream(broker_port, short_dir):
    async def come_back(url):
        async with contextlib.AsyncExitStack() as stack, asyncio.timeout(60):
            session = Session(stack, url, short_dir / "admin.sock")
            while len(await session.admin("zones")) < 2:
                await asyncio.sleep(0.05)
            await check_ann(session)
            # He was playing when the worker died, so only his zone's checkpoint has his wound.
            bob = (await session.player(token=token_for("bob"))).welcome
            assert (bob["zone"], bob["at"], bob["hp"], bob["mana"]) == ("field", [200, 0], 700, 70)
            (kill,) = json.loads(streams[-1]["messages"][0]["text"])
            await check_kills(session, [{"cursor": 2**40 + 1024, **kill}])

    broker, streams = f"nats://127.0.0.1:{broker_port}", released("cluster.json")
    uvloop.run(restore(broker, streams))
    (short_dir / "key").write_bytes(SECRET)
    both = [str(GAME), "--nats", broker]
    sockets = ["--port", "0", "--data", ".", "--token-key", "key"]
    with (
        running(short_dir, "worker", *both),
        running(short_dir, "gateway", *both, *sockets) as gateway,
    ):
        urls = (re.search(r"ws://\S+", line) for line in gateway.stderr)
        uvloop.run(come_back(next(filter(None, urls))[0]))
    # The release refuses any other description than its own, and so cannot spoil the new fields.
    assert uvloop.run(descriptions(broker, streams)) == {"aggro, format 2"}
