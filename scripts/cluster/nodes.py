"""A broker of three nodes on loopback: first starts, and play while each node is lost in turn."""

import argparse
import asyncio
import contextlib
import signal
import sys
import tempfile
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import uvloop

from aggro import Bot, Refused
from net.cluster.broker import BrokerSettings, connect
from net.cluster.kill_stream import KillStream
from net.cluster.leases import Lease
from net.cluster.streams import patiently
from scripts.cluster.rig import Part, Rig, rig

# Play counts as frozen beyond this. A node that falls silent takes about a second to notice.
MOST_SECONDS = 3

WORLD: dict[str, Any] = {
    "factions": {"heroes": {"hostile": ["beasts"]}, "beasts": {}},
    "skills": {"poke": {"effects": [{"damage": 1}]}},
    "units": {
        "hero": {"kind": "player", "faction": "heroes", "skills": ["poke"]},
        "post": {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 10**6}},
    },
    "zones": {zone: {"spawns": [{"unit": "post", "name": "post", "at": [1, 0]}]} for zone in "ab"},
}


async def first_starts(urls: Sequence[str], count: int) -> list[BaseException]:
    """The failures, of so many new clusters in each of which a process starts on every node."""

    async def start(url: str, cluster: str) -> None:
        async with connect(BrokerSettings(urls=(url,), cluster=cluster, replicas=3), "a") as broker:
            await KillStream(broker).open(10)
            await patiently(Lease(broker, url).renew)

    async def forget(cluster: str) -> None:
        async with connect(BrokerSettings(urls=tuple(urls), cluster=cluster), "a") as broker:
            for stream in await broker.jetstream.streams_info():
                if cluster in (name := stream.config.name or ""):
                    await broker.jetstream.delete_stream(name)

    failures: list[BaseException] = []
    for _ in range(count):
        cluster = uuid.uuid4().hex
        ends = await asyncio.gather(*(start(url, cluster) for url in urls), return_exceptions=True)
        failures += filter(None, ends)
        await forget(cluster)
    return failures


async def leader_of_leases(cluster: Rig) -> Part:
    async with connect(BrokerSettings(urls=tuple(cluster.broker_urls)), "a") as broker:
        info = await patiently(lambda: broker.jetstream.stream_info("KV_aggro_leases"))
    assert info.cluster is not None
    return next(node for node in cluster.broker if node.name == info.cluster.leader)


async def longest_wait(bots: Sequence[Bot], seconds: float) -> float:
    """The longest time in which one of the bots, casting all the while, had no cast carried out."""

    async def play(bot: Bot) -> float:
        last = time.monotonic()
        longest, end = 0.0, last + seconds
        while time.monotonic() < end:
            with contextlib.suppress(Refused):
                await bot.cast("poke", "post")
                longest, last = max(longest, time.monotonic() - last), time.monotonic()
            await asyncio.sleep(0.1)
        return max(longest, time.monotonic() - last)

    return max(await asyncio.gather(*map(play, bots)))


async def join_bots(cluster: Rig, stack: contextlib.AsyncExitStack) -> list[Bot]:
    bots = []
    for zone in WORLD["zones"]:
        token = cluster.key.sign({"sub": f"in-{zone}", "zone": zone}, 3600)
        bots.append(await stack.enter_async_context(Bot(cluster.gateways[0].url, token=token)))
        await bots[-1].join()
    return bots


async def _run(folder: Path, starts: int, losses: int) -> bool:
    async with rig(folder, WORLD) as cluster, contextlib.AsyncExitStack() as stack:
        await cluster.start(workers=2, gateways=1, nodes=3)
        failures = await first_starts(cluster.broker_urls, starts)
        print(f"{len(failures)} of {3 * starts} first starts failed", *failures, sep="\n")
        bots, waits = await join_bots(cluster, stack), [0.0]
        for turn in range(losses):
            node, how = await leader_of_leases(cluster), (signal.SIGKILL, signal.SIGSTOP)[turn % 2]
            node.process.send_signal(how)
            waits.append(await longest_wait(bots, 18))
            print(f"{how.name} to {node.name}: the longest wait was {waits[-1]:.2f} s", flush=True)
            node.kill()
            node.start()
            waits.append(await longest_wait(bots, 10))
        lapses = sum(part.log.read_text().count("had lapsed") for part in cluster.workers)
        print(f"{lapses} leases lapsed; the longest wait of all was {max(waits):.2f} s")
        return not failures and not lapses and max(waits) < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=30, help="new clusters; default: 30")
    parser.add_argument("--losses", type=int, default=6, help="nodes to lose in turn; default: 6")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        return 0 if uvloop.run(_run(Path(folder), args.starts, args.losses)) else 1


if __name__ == "__main__":
    sys.exit(main())
