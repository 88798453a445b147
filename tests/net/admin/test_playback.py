"""A recording behind the admin protocol."""

import asyncio
import contextlib
from functools import partial

import orjson
import pytest

from aggro import Bot
from aggro.cli.main import main
from aggro.content.bundle import build, load_bundle
from aggro.content.compile.extensions import Extensions
from aggro.demo import DEMO_WORLD
from net.admin.playback import Playback
from net.replay.recorder import recording
from net.replay.recording import open_recording
from net.replay.replay import Replayer
from protocol.admin import Watch, decode_request
from protocol.errors import Refusal
from tests.support.recordings import edit, lines_of


@pytest.fixture
async def path(start, tmp_path):
    """Ten seconds of a fight with the ogre."""
    edition, path = load_bundle(DEMO_WORLD, None, with_source=True), tmp_path / "fight.rec"
    record = partial(
        recording, path=path, source=edition.source, extensions={}, checkpoint_seconds=2
    )
    async with contextlib.AsyncExitStack() as running:
        server = await start(edition.content, record=record, on=running)
        bot = await running.enter_async_context(Bot(server.url))
        await bot.join("ann")
        await bot.attack(await bot.wait_until(lambda: bot.find("ogre")), chase=True)
        await asyncio.sleep(10)
    return path


class Viewer:
    def __init__(self, path, tick=0):
        self.recording = open_recording(path)
        replayer = Replayer(self.recording, lambda source: build(source, "fight.rec", Extensions()))
        self.playback = Playback(replayer, tick)

    async def __aenter__(self):
        self.task = asyncio.create_task(self.playback.run())
        return self

    async def __aexit__(self, *_):
        self.task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self.task
        self.recording.close()

    async def ask(self, op, **fields):
        request = decode_request(orjson.dumps({"op": op, **fields}))
        return await self.playback.perform(request)

    async def go(self, **fields):
        state = await self.ask("playback", **fields)
        while state["seeking"]:
            await asyncio.sleep(0.01)
            state = await self.ask("playback")
        return state


async def test_a_moment_is_the_same_however_it_was_reached(path):
    async with Viewer(path, tick=150) as viewer:
        assert (await viewer.go())["tick"] == 150
        first = await viewer.ask("inspect", name="ogre")
        end = await viewer.go(tick=10**9)
        assert (end["tick"], end["problem"]) == (lines_of(path)[-1]["end"], None)
        assert (await viewer.ask("inspect", name="ogre"))["hp"] < first["hp"] < first["max_hp"]
        # A change of mind in the middle of a seek.
        await viewer.ask("playback", tick=190)
        await asyncio.sleep(0)
        await viewer.go(tick=149)
        await viewer.go(step=1)
        assert await viewer.ask("inspect", name="ogre") == first
        assert (await viewer.go(step=-1000))["tick"] == 0
        with pytest.raises(Refusal, match="it has no kill"):
            await viewer.ask("playback", moment="0" * 32)
        began = (await viewer.go())["time"]
        await viewer.go(tick=100)
        # On the virtual clock, many ticks have nearly the same time.
        assert (await viewer.go(moment=began))["tick"] < 40


async def test_it_plays_at_its_speed_pauses_and_starts_over_from_the_end(path):
    async with Viewer(path) as viewer:
        for speed, ticks in ((1, 20), (4, 100), (0.25, 105)):
            await viewer.go(playing=True, speed=speed)
            await asyncio.sleep(1.01)
            await viewer.go(playing=False)
            await asyncio.sleep(5)
            assert (await viewer.go())["tick"] == ticks
        await viewer.go(playing=True, speed=16)
        await asyncio.sleep(1)
        state = await viewer.go()
        assert (state["tick"], state["playing"]) == (state["last_tick"], False)
        assert (await viewer.ask("playback", playing=True))["goal"] == 0


async def test_a_watcher_hears_only_the_last_seconds_of_a_seek_in_either_direction(path):
    async with Viewer(path) as viewer:
        sent = []
        stop = await viewer.playback.watch(Watch(), sent.append)
        for tick in (200, 160):
            sent.clear()
            await viewer.go(tick=tick)
            ticks = [20 * orjson.loads(line)["t"] for line in b"\n".join(sent).splitlines()]
            assert tick - 100 < min(ticks) < max(ticks) <= tick
        stop()
        sent.clear()
        await viewer.go(tick=200)
        assert sent == []


async def test_a_moments_mail_is_the_same_however_it_was_reached(path):
    async def mail_after(*ticks):
        async with Viewer(path) as viewer:
            for tick in ticks:
                await viewer.go(tick=tick)
            assert await viewer.ask("mail", units=["tomb:x/ogre"]) == []
            return await viewer.ask("mail", units=["meadow/ogre"])

    direct = await mail_after(160)
    assert 3 < direct[0]["t"] < direct[-1]["t"] <= 8
    assert await mail_after(200, 160) == await mail_after(90, 159, 160) == direct


async def test_it_cannot_be_steered_and_tells_of_a_difference_and_of_damage(path):
    edit(path, '"seed":1', '"seed":2')
    edit(path, '"aggro-world"', '"other"')
    path.write_bytes(path.read_bytes()[:-60])
    async with Viewer(path) as viewer:
        with pytest.raises(Refusal, match="kill needs a live server"):
            await viewer.ask("kill", name="ogre")
        state = await viewer.go(tick=30)
        assert ("first differs at tick 20" in state["problem"], state["cut_off"]) == (True, True)
        state = await viewer.go(tick=150)
        assert (state["tick"], state["problem"][:25]) == (30, "the checkpoint of tick 40")
        assert (await viewer.go(tick=190))["tick"] == 190


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--console"], "is not a recording"),
        (["--console", "--json"], "--console does not go with"),
        (["--admin-port", "0"], "--admin-port needs --console"),
    ],
)
def test_the_command_names_what_is_wrong(capsys, flags, cause):
    assert main(["replay", __file__, *flags]) == 2
    assert cause in capsys.readouterr().err


async def test_a_map_can_be_limited_to_the_nearest_units(path):
    async with Viewer(path) as viewer:
        near = await viewer.ask("map", zone="meadow", near=[125, 1], limit=2)
        assert [unit["name"] for unit in near["units"]] == ["alpha", "wolf-1"]
