"""Runs the soak: .venv/bin/python -m scripts.soak [--seconds N] [--bots N]. Linux only."""

import argparse
import asyncio
import math
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import uvloop

from aggro.cli.common import FAILED, SUCCESS, note, whole_number
from aggro.client.admin import AdminClient, connect_admin
from net.process.open_files import allow_many_sockets
from scripts.server_process import ServerProcess, serving

from . import clients, world

MAX_P99_MS = 100
# Over the second half, since bounded stores such as the names of departed units fill in the first.
MAX_GROWTH_PERCENT = 3

_PERIODS = 10
_FLAT_PERIODS = 6
_CALM_SECONDS = 45
_COUNTED = ("connections", "players", "monsters", "npcs", "zones", "in_combat", "links", "backlog")


class Verdict(NamedTuple):
    what: str
    figure: object
    met: bool


def percentile(counts: Counter[int], percent: float) -> int:
    left = math.ceil(counts.total() * percent / 100)
    for value in sorted(counts):
        left -= counts[value]
        if left <= 0:
            return value
    return 0


async def soak(server: ServerProcess, bots: int, seconds: int) -> list[Verdict]:
    tally = clients.Tally()
    async with connect_admin(server.admin_path) as admin:
        before = await admin.request("stats")
        async with asyncio.TaskGroup() as group:
            players = (clients.come_and_go(server, number, tally) for number in range(bots))
            everyone = (*players, clients.stall(server, tally), clients.flood(server, tally))
            tasks = [group.create_task(client) for client in everyone]
            memory = await _observe(server, admin, tally, seconds)
            for task in tasks:
                task.cancel()
        leaks = await _leaks(admin, before)
        after = await admin.request("stats")
    print(", ".join(f"{count:,} {what}" for what, count in sorted(tally.events.items())))
    delays = tally.delays
    print(
        f"{delays.total():,} commands: median {percentile(delays, 50)} ms, "
        f"longest {max(delays, default=0)} ms; {after['late_ticks']} late ticks"
    )
    growth, p99 = 100 * (memory[-1] / memory[-_FLAT_PERIODS] - 1), percentile(delays, 99)
    stalls, floods = (
        tally.events[f"cut-offs of the {who}"] for who in ("stalled client", "flooder")
    )
    errors = server.log.read_text().count("Traceback")
    return [
        Verdict(f"p99 under {MAX_P99_MS} ms", f"{p99} ms", 0 < p99 < MAX_P99_MS),
        Verdict(
            f"memory grows under {MAX_GROWTH_PERCENT}% over the last {_FLAT_PERIODS} lines",
            f"{growth:+.1f}%",
            growth < MAX_GROWTH_PERCENT,
        ),
        Verdict("no actor, link, zone or connection is left", leaks or "none", not leaks),
        Verdict("no honest player is failed", dict(tally.failures) or "none", not tally.failures),
        Verdict(
            "both abusers are cut off", f"{stalls} and {floods} times", bool(stalls and floods)
        ),
        Verdict("no exception is logged", errors, not errors and not after["crashes"]),
    ]


async def _observe(
    server: ServerProcess, admin: AdminClient, tally: clients.Tally, seconds: int
) -> list[float]:
    """Prints a line for each tenth of the run. Returns the median memory of each."""
    print("seconds     MiB  players  in combat  p99 ms  server CPU  clients' CPU")
    medians, period = [], seconds / _PERIODS
    for number in range(1, _PERIODS + 1):
        earlier, samples = tally.delays.copy(), []
        server_cpu, own_cpu = server.cpu_seconds(), time.process_time()
        for _ in range(10):
            await asyncio.sleep(period / 10)
            samples.append(server.memory_mib())
        medians.append(median(samples))
        stats = await admin.request("stats")
        print(
            f"{number * period:7.0f} {medians[-1]:7.1f} {stats['players']:8} "
            f"{stats['in_combat']:10} {percentile(tally.delays - earlier, 99):7} "
            f"{(server.cpu_seconds() - server_cpu) / period:11.0%} "
            f"{(time.process_time() - own_cpu) / period:13.0%}",
            flush=True,
        )
    return medians


async def _leaks(admin: AdminClient, before: dict[str, Any]) -> dict[str, int]:
    """Once everybody has gone, how the world differs from the one that they came to."""
    leaks: dict[str, int] = {}
    for _ in range(_CALM_SECONDS):
        await asyncio.sleep(1)
        stats = await admin.request("stats")
        leaks = {key: stats[key] - before[key] for key in _COUNTED if stats[key] != before[key]}
        if not leaks:
            break
    return leaks


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.soak", description="Soaks a server.")
    parser.add_argument(
        "--seconds", type=whole_number(40, 86_400), default=600, help="default: 600"
    )
    parser.add_argument("--bots", type=whole_number(1, 4000), default=300, help="default: 300")
    args = parser.parse_args()
    allow_many_sockets()
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        content = Path(folder, "world.yaml")
        content.write_text(world.content(math.ceil(args.bots / world.BOTS_PER_CAMP)))
        with serving(Path(folder), content, "--seed", 1) as server:
            try:
                verdicts = uvloop.run(soak(server, args.bots, args.seconds))
            finally:
                note("The end of the server's log:\n" + server.log.read_text()[-2000:])
    for what, figure, met in verdicts:
        print(f"{'ok    ' if met else 'MISSED'} {what}: {figure}")
    return SUCCESS if all(verdict.met for verdict in verdicts) else FAILED


if __name__ == "__main__":
    sys.exit(main())
