"""Real server processes on the real clock, under the faults that an operator will meet."""

import asyncio
import contextlib
import functools
import gzip
import os
import resource
import signal
import socket
import subprocess
import sys
from collections import Counter
from random import Random
from urllib.parse import urlsplit

import orjson
import pytest
import uvloop
from websockets.asyncio.client import connect

from aggro import Bot, Refused
from aggro.cli.main import main
from aggro.client.admin import connect_admin
from net.process.open_files import allow_many_sockets
from net.storage.sqlite import STORE_NAME, Store
from scripts.server_process import AGGRO, ServerProcess, serving
from scripts.soak import world
from tests.support.recordings import lines_of

pytestmark = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")


def on_the_real_clock(test):
    @functools.wraps(test)
    def run(**fixtures):
        uvloop.run(asyncio.wait_for(test(**fixtures), 90))

    return run


def camps(folder, count):
    """The soak's world, but nobody dies or heals in it, however long a slow machine takes."""
    text = world.content(count).replace("max_hp: 600, hp_regen: 5", "max_hp: 60000")
    (folder / "world.yaml").write_text(text)
    return folder / "world.yaml"


def replay(path):
    environment = {**os.environ, "PYTHONHASHSEED": "2"}
    done = subprocess.run([*AGGRO, "replay", path, "--json"], capture_output=True, env=environment)
    assert done.returncode == 0, done
    return orjson.loads(done.stdout)


async def eventually(look):
    while not (found := await look()):
        await asyncio.sleep(0.05)
    return found


async def probe(server, path):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
    with contextlib.closing(writer):
        writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        return orjson.loads((await reader.read()).partition(b"\r\n\r\n")[2])


async def brawl(bot, rounds):
    rng = Random(bot.index)
    for number in range(rounds):
        with contextlib.suppress(Refused):
            if number == rounds // 2 and bot.index % 4 == 0:
                await bot._link._socket.abort()
            await bot.move((bot.me.at[0] + rng.uniform(-2, 3), rng.uniform(-5, 5)))
            await bot.cast(rng.choice(["sweep", "sweep", "hymn", "hound"]))


@on_the_real_clock
async def test_200_bots_are_recorded_told_of_a_shutdown_and_replayed_elsewhere(short_dir):
    content, recording = camps(short_dir, 20), short_dir / "night.rec"
    flags = (content, "--guests", "--record", recording, "--save-seconds", 1000)
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(serving(short_dir, *flags, PYTHONHASHSEED="1"))
        admin = await stack.enter_async_context(connect_admin(server.admin_path))
        bots = [Bot(server.url, name=f"p{n}", index=n) for n in range(200)]
        stack.push_async_callback(lambda: asyncio.gather(*(bot.close() for bot in bots)))
        tokens = [server.token(f"p{n}", entry=f"camp{n // 10}") for n in range(0, 200, 2)]
        await asyncio.gather(
            *(bot.join(token=token) for bot, token in zip(bots[::2], tokens, strict=True)),
            *(bot.join(entry=f"camp{bot.index // 10}") for bot in bots[1::2]),
        )

        async def operate():
            await admin.request("kill", name="wolf-1")
            await admin.request("spawn", unit="wolf", at=[3, 3], name="extra")
            await admin.request("teleport", name="p2", zone="den", instance="a")
            await admin.request("set_character", name="p6", level=9)
            await admin.request("kick", name="p199")
            await bots[198].close()
            content.write_text(content.read_text().replace("damage: 50", "damage: 70"))
            await admin.request("reload")

        await asyncio.gather(operate(), *(brawl(bot, 6) for bot in bots[:198]))
        assert sum(bot.reconnects for bot in bots) == 50
        await bots[0].move((-3, 1))
        await bots[0].wait_until(lambda: not bots[0].me.moving)
        await bots[0].ping()
        listener = await stack.enter_async_context(connect(server.url, proxy=None))
        server.process.terminate()
        assert await asyncio.to_thread(server.process.wait, 5) == 0
        await listener.wait_closed()
        assert listener.close_code == 1001

    with contextlib.closing(Store(server.data / STORE_NAME)) as store:
        assert (len(list(store.characters())), store.load("p0").character.at) == (100, (-3, 1))
    lines = lines_of(recording)
    kinds = Counter(entry[0] for line in lines for entry in line.get("inputs", ()))
    assert (kinds["enter"] >= 200, kinds["disconnect"] >= 50, kinds["resume"] > 0) == (True,) * 3
    assert (kinds["admin"], kinds["reload"]) == (5, 1)
    assert not any(token.encode() in gzip.decompress(recording.read_bytes()) for token in tokens)
    assert replay(recording) == {
        "matches": True,
        "cut_off": False,
        "tick": lines[-1]["end"],
        "checksums": sum("checksum" in line for line in lines),
        "inputs": kinds.total(),
    }


@on_the_real_clock
async def test_after_kill_9_the_player_the_feed_and_the_recording_go_on(short_dir):
    flags = (camps(short_dir, 1), "--record", short_dir / "night.rec", "--save-seconds", 0.1)
    with serving(short_dir, *flags) as first:
        async with Bot(first.url) as bot, connect_admin(first.admin_path) as admin:
            me = await bot.join(token=first.token("ann", level=3))
            await bot.wait_for("damage", target=me)
            await bot.move((-1, 1))
            await bot.wait_until(lambda: not me.moving)
            # One interval, and then a kill: writes are in order, so its answer covers that save.
            for _ in range(4):
                await bot.ping()
            await admin.request("kill", name="wolf-1")
            feed = await admin.request("kills", wait=10)
            first.process.kill()
            first.process.wait()
            with serving(short_dir, *flags, "--port", urlsplit(first.url).port) as second:
                welcome = await bot.wait_for("welcome", timeout=30)
                assert (welcome["at"], welcome["level"]) == ([-1, 1], 3)
                assert welcome["hp"] < welcome["max_hp"]
                async with connect_admin(second.admin_path) as admin:
                    await admin.request("kill", name="wolf-2")
                    later = await admin.request("kills", after=feed["cursor"], wait=10)
    assert [kill["victim"]["name"] for kill in feed["kills"] + later["kills"]] == [
        "wolf-1",
        "wolf-2",
    ]
    verdict = replay(short_dir / "night.rec.1")
    assert (verdict["matches"], verdict["cut_off"], verdict["inputs"] >= 2) == (True,) * 3


@contextlib.contextmanager
def serving_into_a_full_pipe(folder, *flags):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    unread, full = os.pipe()
    os.set_blocking(full, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(full, b"x")
    os.set_blocking(full, True)
    command = [*AGGRO, "serve", "--port", str(port), "--data", folder, *flags]
    with subprocess.Popen(command, stderr=full) as process:
        try:
            yield ServerProcess(process, f"ws://127.0.0.1:{port}/play", folder, None)
        finally:
            process.kill()
            os.close(unread), os.close(full)


@linux_only
@on_the_real_clock
async def test_a_blocked_log_and_a_full_disk_degrade_health_and_stop_nothing(short_dir):
    recording, unlimited = short_dir / "night.rec", resource.RLIM_INFINITY
    with serving_into_a_full_pipe(short_dir, camps(short_dir, 1), "--record", recording) as server:

        async def troubled(*parts):
            with contextlib.suppress(ConnectionError):
                health = await probe(server, "/healthz")
                return set(parts) <= set(health["problems"]) and health

        await eventually(troubled)
        async with Bot(server.url) as ann, connect_admin(server.admin_path) as admin:
            await ann.join(token=server.token("ann"))
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
            await admin.request("kill", name="wolf-1")
            health = await eventually(lambda: troubled("log", "store", "recording"))
            assert health["status"] == "degraded"
            assert (await probe(server, "/readyz"))["status"] == "ready"
            async with Bot(server.url) as bob:
                await bob.join(token=server.token("bob"))
                await bob.cast("sweep")
                assert await bob.wait_for("damage", source=bob.me)

            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
            (kill, *_) = (await admin.request("kills", wait=10))["kills"]
            assert kill["victim"]["name"] == "wolf-1"
            assert not await troubled("store")
            server.process.terminate()
            assert await asyncio.to_thread(server.process.wait, 5) == 0


@on_the_real_clock
async def test_1000_joins_at_once_and_a_stalled_watcher_leave_a_player_playing(short_dir):
    allow_many_sockets()
    # With a lag that no busy test machine reaches, so that nobody is refused for it.
    flags = (camps(short_dir, 100), "--max-admin-unsent-bytes", 10_000, "--max-lag-ms", 60_000)
    async with contextlib.AsyncExitStack() as stack:
        server = stack.enter_context(serving(short_dir, *flags))
        resident = await stack.enter_async_context(Bot(server.url))
        await resident.join(token=server.token("resident"))
        watcher = stack.enter_context(socket.socket(socket.AF_UNIX))
        watcher.connect(str(server.admin_path))
        watcher.sendall(b'{"op":"watch"}\n')
        crowd = await asyncio.gather(*(connect(server.url, proxy=None) for _ in range(1000)))
        for number, client in enumerate(crowd):
            stack.callback(client.transport.abort)
            token = server.token(f"p{number}", entry=f"camp{number // 10}")
            await client.send(
                orjson.dumps({"op": "join", "protocol": 1, "token": token}), text=True
            )
        welcomes, answers = asyncio.gather(*(client.recv() for client in crowd)), 0
        while not welcomes.done():
            await resident.stop()
            answers += 1
        frames = [orjson.loads(frame) for frame in await welcomes]
        assert {frame["events"][0]["ev"] for frame in frames} == {"welcome"}
        assert max(Counter(frame["tick"] for frame in frames).values()) <= 20
        assert answers >= 10
        assert "an admin client stopped reading, and is cut off" in server.log.read_text()


def test_the_tools_find_a_server_by_its_folder_and_a_hang_up_stops_it_cleanly(
    short_dir, request, capsys
):
    # Under nohup, the server would inherit that the signal is ignored.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    (short_dir / "tour.py").write_text("async def main(bot):\n    await bot.join(unit='tank')\n")

    bots = ["bots", str(short_dir / "tour.py"), "--count", "2", "--sign-in", "--data"]
    assert main([*bots, str(short_dir / "elsewhere")]) == 2
    assert "has no token.secret" in capsys.readouterr().err
    with serving(short_dir) as server:
        subprocess.run([*AGGRO, *bots, server.data, "--url", server.url], check=True, timeout=60)
        assert main(["admin", "--data", str(server.data), "--json", "character", "tour-2"]) == 0
        assert orjson.loads(capsys.readouterr().out)["unit"] == "tank"
        server.process.send_signal(signal.SIGHUP)
        assert server.process.wait(5) == 0
