"""What idle monsters cost a real server, and what they add to a login and a logout."""

import asyncio
import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from websockets.asyncio.client import connect

from aggro.client.admin import connect_admin
from scripts.bench.result import CannotMeasure, Result

MONSTERS = 100_000
MEASURED_SECONDS = 10
ROUNDS = 41
VISITORS = 50
# Two servers with the same world differ by up to about this much.
NOISE = 1.1


class Server(NamedTuple):
    process: Path
    url: str
    admin: Path
    start_seconds: float

    def cpu_seconds(self) -> float:
        threads = self.process.glob("task/*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e9

    def memory_kib(self) -> int:
        return int((self.process / "status").read_text().split("VmRSS:")[1].split()[0])


def idle() -> Iterator[Result]:
    with serving(0) as empty, serving(MONSTERS) as full:
        before = full.cpu_seconds()
        time.sleep(MEASURED_SECONDS)
        percent = 100 * (full.cpu_seconds() - before) / MEASURED_SECONDS
        each = (full.memory_kib() - empty.memory_kib()) / MONSTERS
        rounds = [[asyncio.run(_visit(one, n)) for one in (empty, full)] for n in range(ROUNDS)]
    # In pairs, since the machine's speed changes from one second to the next.
    alone, ratio = median(one for one, _ in rounds), median(two / one for one, two in rounds)
    start, name = full.start_seconds, f"{MONSTERS:,} idle monsters"
    yield Result(f"{name}: % of a core", f"{percent:.2f}", "under 1", percent < 1)
    yield Result(f"{name}: KiB each", f"{each:.1f}", "under 5", each < 5)
    yield Result(f"{name}: seconds to start", f"{start:.1f}", "at most 10", start <= 10)
    shown = f"{ratio:.2f} of an empty world's {alone:.0f} µs"
    yield Result(f"{name}: CPU to log in and out", shown, f"at most {NOISE}", ratio <= NOISE)


def world_text(monsters: int) -> str:
    """The entry is out of view of the monsters, so that a login has as much to show in either."""
    spawns = (
        f"{{unit: wolf, at: [{n % 300 * 10}, {n // 300 * 10}]}},\n  " for n in range(monsters)
    )
    return (
        "rules: {linger_seconds: 0}\n"
        "factions: {beasts: {hostile: [heroes]}, heroes: {}}\n"
        "units:\n"
        "  wolf: {kind: monster, faction: beasts, aggressive: true, stats: {hp_regen: 1}}\n"
        "  hero: {kind: player, faction: heroes}\n"
        f"zones: {{field: {{entries: {{gate: [-200, -200]}}, spawns: [{''.join(spawns)}]}}}}\n"
    )


@contextlib.contextmanager
def serving(monsters: int) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(world_text(monsters))
        admin, log = Path(folder, "admin.sock"), Path(folder, "log")
        command = [sys.executable, "-m", "aggro", "serve", "world.yaml", "--guests", "--port", "0"]
        command += ["--admin-socket", str(admin)]
        launched = time.monotonic()
        with log.open("w") as out, subprocess.Popen(command, cwd=folder, stderr=out) as process:
            try:
                while not (url := re.search(r"ws://\S+/play", log.read_text())):
                    if process.poll() is not None:
                        raise CannotMeasure(f"the server did not start:\n{log.read_text()}")
                    time.sleep(0.02)
                seconds = time.monotonic() - launched
                yield Server(Path(f"/proc/{process.pid}"), url[0], admin, seconds)
            finally:
                process.terminate()


async def _visit(server: Server, round_number: int) -> float:
    """The server's CPU for each of many visitors who come and go, in microseconds."""

    async def visit(number: int) -> None:
        async with connect(server.url, proxy=None) as socket:
            join = {"op": "join", "protocol": 1, "name": f"v{round_number}-{number}"}
            await socket.send(json.dumps(join))
            if json.loads(frame := await socket.recv())["events"][0]["ev"] != "welcome":
                raise CannotMeasure(f"a login failed: {frame!r}")

    before = server.cpu_seconds()
    await asyncio.gather(*(visit(number) for number in range(VISITORS)))
    await asyncio.sleep(0.2)
    cost = server.cpu_seconds() - before
    async with connect_admin(server.admin) as admin:
        if (await admin.request("stats"))["players"]:
            raise CannotMeasure("some visitors had not logged out")
    return cost / VISITORS * 1e6
