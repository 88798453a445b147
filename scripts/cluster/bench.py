"""What a cluster costs: CPU per player against one process, and broker messages per tick.

The load is the `field` benchmark's: camps of 5 players and 10 monsters, and from each player
4 moves and a cast a second. All the server's processes share core 0, and this driver has core 1.
"""

import argparse
import asyncio
import contextlib
import itertools
import math
import os
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import orjson
import uvloop
from tabulate import tabulate
from websockets.asyncio.client import ClientConnection, connect

from combat.ticks import TICKS_PER_SECOND
from scripts.cluster.rig import Rig, rig

_CAMP_PLAYERS, _CAMP_MONSTERS = 5, 10
_WARM_SECONDS = 3
_AIM = 1.5


class Layout(NamedTuple):
    players: int
    zones: int = 1
    # None for one process.
    workers: int | None = None
    gateways: int = 1


class Figures(NamedTuple):
    # µs of CPU per player-second
    total: float
    gateways: float
    workers: float
    broker: float
    messages_per_tick: float
    p50_ms: float
    p99_ms: float


def _centre(camp: int) -> tuple[float, float]:
    return 50 + 100 * (camp % 20), 50 + 100 * (camp // 20)


def _world(layout: Layout) -> object:
    def zone(camps: range) -> object:
        spawns = [
            {"unit": "ogre", "name": f"m{camp}-{k}", "at": _around(camp, 8, k / _CAMP_MONSTERS)}
            for camp in camps
            for k in range(_CAMP_MONSTERS)
        ]
        return {"entries": {f"camp{camp}": _centre(camp) for camp in camps}, "spawns": spawns}

    camps = layout.players // _CAMP_PLAYERS
    hero = {"kind": "player", "faction": "heroes", "stats": {"max_hp": 1e6}, "skills": ["strike"]}
    ogre = {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 1e7, "attack": 10}}
    return {
        "factions": {"heroes": {"hostile": ["beasts"]}, "beasts": {}},
        "skills": {"strike": {"effects": [{"damage": 100}]}},
        "units": {"hero": hero, "ogre": ogre},
        "zones": {f"z{n}": zone(range(n, camps, layout.zones)) for n in range(layout.zones)},
    }


def _around(camp: int, metres: float, turn: float) -> tuple[float, float]:
    x, y = _centre(camp)
    return x + metres * math.cos(math.tau * turn), y + metres * math.sin(math.tau * turn)


async def _join(cluster: Rig, layout: Layout, player: int) -> tuple[ClientConnection, int]:
    """The socket, and the id of the player's own monster."""
    camp, url = player // _CAMP_PLAYERS, cluster.gateways[player % layout.gateways].url
    claims = {"sub": f"p{player}", "zone": f"z{camp % layout.zones}", "entry": f"camp{camp}"}
    socket = await connect(url, proxy=None, compression=None, ping_interval=None, open_timeout=60)
    join = {"op": "join", "protocol": 1, "token": cluster.key.sign(claims, 300)}
    await socket.send(orjson.dumps(join), text=True)
    while True:
        for event in orjson.loads(await socket.recv())["events"]:
            if event["ev"] == "error":
                raise RuntimeError(f"a join was refused: {event}")
            if event.get("name") == f"m{camp}-{player % _CAMP_PLAYERS}":
                return socket, event["id"]


async def _play(socket: ClientConnection, player: int, monster: int, waits: list[float]) -> None:
    async def listen() -> None:
        while True:
            frame = await socket.recv(decode=False)
            if b'"ev":"error"' in frame or b'"ev":"welcome"' in frame:
                raise RuntimeError(f"the run is not sound: {frame[:300]!r}")
            if b'"ev":"ok"' in frame:
                waits.append(time.monotonic() - cast_at)

    rng, cast_at = random.Random(player), 0.0
    due, cast_phase = time.monotonic() + rng.random(), rng.random() / 4
    async with asyncio.TaskGroup() as group:
        group.create_task(listen())
        for step in itertools.count():
            await asyncio.sleep(due + step / 4 - time.monotonic())
            to = _around(player // _CAMP_PLAYERS, 3 * math.sqrt(rng.random()), rng.random())
            await socket.send(orjson.dumps({"op": "move", "to": to}), text=True)
            if step % 4 == 0:
                await asyncio.sleep(cast_phase)
                cast_at = time.monotonic()
                cast = {"op": "cast", "skill": "strike", "target": monster, "ref": step}
                await socket.send(orjson.dumps(cast), text=True)


async def _sample(cluster: Rig) -> list[float]:
    """The time, each kind's CPU, and the messages that the gateways and workers have sent."""
    stats = [await gateway.ask("stats", 10) for gateway in cluster.gateways]
    senders = (*stats, *stats[0].get("workers", ()))
    kinds = (cluster.gateways, cluster.workers, cluster.broker)
    cpu = [sum(part.cpu_seconds() for part in parts) for parts in kinds]
    return [time.monotonic(), *cpu, sum(each.get("broker_messages", 0) for each in senders)]


async def measure(layout: Layout, seconds: float) -> Figures:
    waits: list[float] = []
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        async with (
            rig(Path(folder), _world(layout), prefix=["taskset", "-c", "0"]) as cluster,
            contextlib.AsyncExitStack() as sockets,
            asyncio.TaskGroup() as group,
        ):
            if layout.workers is None:
                await cluster.start_alone()
            else:
                await cluster.start(layout.workers, layout.gateways)
            joined = []
            for first in range(0, layout.players, 100):
                players = range(first, min(first + 100, layout.players))
                joined += await asyncio.gather(*(_join(cluster, layout, n) for n in players))
            tasks = []
            for player, (socket, monster) in enumerate(joined):
                sockets.callback(socket.transport.abort)
                tasks.append(group.create_task(_play(socket, player, monster, waits)))
            await asyncio.sleep(_WARM_SECONDS)
            before = await _sample(cluster)
            waits.clear()
            await asyncio.sleep(seconds)
            after = await _sample(cluster)
            for task in tasks:
                task.cancel()
    took, *cpu, messages = (new - old for old, new in zip(before, after, strict=True))
    if len(waits) < 0.9 * layout.players * seconds:
        raise RuntimeError(f"the run is not sound: only {len(waits)} casts were answered")
    gateways, workers, broker = (1e6 * each / took / layout.players for each in cpu)
    per_tick, cuts = messages / took / TICKS_PER_SECOND, quantiles(waits, n=100)
    total = gateways + workers + broker
    figures = Figures(total, gateways, workers, broker, per_tick, 1000 * cuts[49], 1000 * cuts[98])
    print(layout, [round(each, 1) for each in figures], file=sys.stderr)
    return figures


async def _cpu(args: argparse.Namespace) -> int:
    layouts = Layout(args.players), Layout(args.players, workers=1)
    pairs = [[await measure(each, args.seconds) for each in layouts] for _ in range(args.pairs)]
    rows = [
        [name, *map(median, zip(*runs, strict=True))]
        for name, runs in zip(("one process", "cluster"), zip(*pairs, strict=True), strict=True)
    ]
    print(tabulate(rows, ["µs per player-second", *Figures._fields], "github", floatfmt=".1f"))
    ratio = median(split.total / alone.total for alone, split in pairs)
    print(f"\nThe cluster takes {ratio:.2f} times the CPU of one process; the aim is {_AIM}.")
    return 1 if ratio > _AIM else 0


async def _messages(args: argparse.Namespace) -> int:
    layouts = [Layout(100, 1, 1), Layout(500, 1, 1), Layout(100, 10, 1), Layout(100, 10, 2, 2)]
    rows = [(*each, (await measure(each, args.seconds)).messages_per_tick) for each in layouts]
    print(tabulate(rows, [*Layout._fields, "messages a tick"], "github", floatfmt=".1f"))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.cluster.bench", description=__doc__)
    parser.add_argument("what", choices=["cpu", "messages"])
    parser.add_argument("--players", type=int, default=500, help="for cpu")
    parser.add_argument("--pairs", type=int, default=3, help="for cpu")
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    if sys.platform != "linux" or not {0, 1} <= os.sched_getaffinity(0):
        parser.error("this needs Linux, and cores 0 and 1")
    os.sched_setaffinity(0, {1})
    return uvloop.run((_cpu if args.what == "cpu" else _messages)(args))


if __name__ == "__main__":
    sys.exit(main())
