"""Seeking in a recording, holding it to a size or an age, and cutting clips from it."""

import asyncio
import contextlib
import datetime
import gzip
import math
import os
import threading
import time
from functools import partial
from types import SimpleNamespace

import orjson
import pytest

from aggro import Refused
from aggro.cli.clip import save_clips
from aggro.client.admin import connect_admin
from aggro.content.bundle import build, load_bundle
from aggro.content.compile.extensions import Extensions
from net.replay import clips, recorder
from net.replay.file_writer import Retention
from net.replay.parts import Kind
from net.replay.recording import open_recording
from net.replay.replay import Replayer
from tests.net.replay.test_replay import WORLD, replay
from tests.support.client import enter
from tests.support.recordings import lines_of, parts_of

BEFORE_MIDNIGHT = datetime.datetime(2026, 3, 1, 23, 59, 50).timestamp()


@pytest.fixture
def fight(start, stack, tmp_path, monkeypatch):
    """A recorded server on which ann fights alpha. Its wall clock is the virtual one."""

    @contextlib.asynccontextmanager
    async def fight(name="fight.rec", **options):
        loop, world, path = asyncio.get_running_loop(), tmp_path / "world.yaml", tmp_path / name
        monkeypatch.setattr(time, "time", lambda: BEFORE_MIDNIGHT + loop.time())
        world.write_text(WORLD.replace("max_hp: 900", "max_hp: 90000"))
        load = partial(load_bundle, world, None, with_source=True)
        options = {"source": load().source, "extensions": {}, "checkpoint_seconds": 4, **options}
        record = partial(recorder.recording, path=path, **options)
        async with contextlib.AsyncExitStack() as running:
            server = await start(load().content, load=load, record=record, on=running)
            admin = await running.enter_async_context(connect_admin(server.admin_path))
            ann = await enter(stack, server.url, name="ann")
            await ann.ask("attack", target=ann.ids["alpha"], chase=True)
            yield SimpleNamespace(path=path, world=world, server=server, admin=admin, ann=ann)

    return fight


def result(capsys, path, *options):
    status, printed = replay(capsys, path, "--json", *options)
    assert status == 0, printed
    return orjson.loads(printed)


async def test_a_moment_is_named_by_the_clock_or_a_kill(fight, capsys):
    async with fight() as f:
        await asyncio.sleep(5)
        # From here on, alpha fights by content that the world no longer has.
        f.world.write_text(WORLD.replace("attack: 11", "attack: 12"))
        await f.admin.request("reload")
        await asyncio.sleep(8)
        tick, why = f.server.world.tick, await f.admin.request("why", name="alpha", about="hits")
        await asyncio.sleep(1)
        await f.admin.request("kill", name="alpha")
        (kill,) = (await f.admin.request("kills", wait=5))["kills"]
        await asyncio.sleep(2)
    found = result(capsys, f.path, "--tick", tick, "--why", "alpha", "--about", "hits")
    assert (found["from_tick"], found["why"]) == (240, why)
    found = result(capsys, f.path, "--at", kill["id"], "--inspect", "alpha")
    assert (found["tick"], found["unit"]["state"]) == (round(20 * kill["t"]), "dead")
    for moment, tick in {
        "23:59:55": 100,
        "0:00": 200,
        "00:00:02.5": 250,
        "2026-03-01 23:59:59": 180,
        "23:59": 0,
        str(kill["time"]): found["tick"],
    }.items():
        assert result(capsys, f.path, "--at", moment)["tick"] == tick, moment
    for moment, cause in {
        "12:00": "does not hold 2026-03-01 12:00:00",
        "0" * 32: "has no kill",
        "25:00": "is not a time such as",
    }.items():
        status, printed = replay(capsys, f.path, "--at", moment)
        assert (status, cause in printed) == (2, True), printed


async def test_it_is_held_to_an_age_and_what_is_left_replays(fight, capsys):
    async with fight(retention=Retention(max_ticks=160), checkpoint_seconds=2) as f:
        await asyncio.sleep(3)
        f.world.write_text(WORLD.replace("attack: 9", "attack: 12"))
        await f.admin.request("reload")
        await asyncio.sleep(17)
    found = result(capsys, f.path)
    assert 160 <= found["tick"] - found["from_tick"] <= 160 / 0.75 + 40
    assert (found["cut_off"], found["checksums"] > 8) == (False, True)
    status, printed = replay(capsys, f.path, "--tick", 5)
    assert (status, f"begins at tick {found['from_tick']}" in printed) == (2, True)
    assert sorted(each.name for each in f.path.parent.iterdir()) == ["fight.rec", "world.yaml"]


@pytest.mark.slow
async def test_it_is_held_to_a_size_even_if_checkpoints_are_rare(fight, capsys):
    async with fight(retention=Retention(max_bytes=45_000), checkpoint_seconds=1000) as f:
        for number in range(900):
            await f.ann.ask("move", to=[math.sin(number), math.cos(number)])
    assert 15_000 < f.path.stat().st_size <= 45_000
    assert result(capsys, f.path)["from_tick"] > 0


async def test_a_clip_replays_alone(fight, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(clips, "PAGE_BYTES", 5000)
    args = SimpleNamespace(file=tmp_path / "bug.rec", seconds=5, json=True)
    async with fight() as f:
        await asyncio.sleep(14)
        await f.admin.request("set_hate", name="alpha", target="ann", value=7777)
        tick = f.server.world.tick
        await save_clips(f.admin, await f.admin.request("clip", seconds=5), args)
        with pytest.raises(Refused, match="that clip is gone"):
            await f.admin.request("clip", clip="other", offset=5000)
        await asyncio.sleep(3)
    assert orjson.loads(capsys.readouterr().out)["last_tick"] == tick
    assert result(capsys, f.path)["tick"] > tick
    f.path.unlink()
    found = result(capsys, args.file, "--inspect", "alpha")
    assert (found["from_tick"], found["tick"], found["cut_off"]) == (160, tick, False)
    assert found["unit"]["hate"] == {"ann": 7777}
    assert [part.tick for part in parts_of(args.file) if part.kind is Kind.CHECKPOINT] == [160, 240]


async def test_an_open_recording_stays_as_it_was_while_its_server_writes_and_trims(fight):
    async with fight(retention=Retention(max_ticks=40), checkpoint_seconds=2) as f:
        await asyncio.sleep(1)
        # Time for the writer's thread, while the world stands still.
        await asyncio.to_thread(time.sleep, 0.2)
        recording = open_recording(f.path)
        await asyncio.sleep(6)
    with contextlib.closing(recording):
        replay = Replayer(recording, lambda text: build(text, "", Extensions())).start()
        while replay.step():
            pass
        assert (replay.difference, recording.cut_off) == (None, True)
        assert 0 < replay.world.tick == recording.last_tick < 40


async def test_a_clip_needs_a_recording(admin):
    with pytest.raises(Refused, match="start with --record"):
        await admin.request("clip", seconds=5)


async def test_a_checkpoint_that_fails_is_a_problem_and_the_recording_goes_on(fight, capsys):
    async with fight() as f:
        f.server.world.stray = lambda: None
        await asyncio.sleep(5)
        problem = (await f.admin.request("stats"))["problems"]["recording"]
        assert "World.stray holds a function" in problem
        del f.server.world.stray
        await asyncio.sleep(4)
        assert (await f.admin.request("stats"))["problems"] == {}
    assert result(capsys, f.path, "--tick", 170)["from_tick"] == 160


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
async def test_what_was_recorded_into_a_pipe_can_be_sought_too(fight, capsys, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    copy, reading = tmp_path / "copy.rec", os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(reading, True)
    with os.fdopen(reading, "rb") as pipe:
        reader = threading.Thread(target=lambda: copy.write_bytes(pipe.read()))
        async with fight("pipe"):
            reader.start()
            await asyncio.sleep(5)
        reader.join()
    assert gzip.decompress(copy.read_bytes()).startswith(b'{"format":"aggro-recording"')
    found = result(capsys, copy, "--tick", lines_of(copy)[-1]["end"])
    assert (found["from_tick"], found["matches"]) == (80, True)
