"""Bots hop between zones while workers, gateways and the broker are killed, paused or cut off.

Exits with 1 if a character is lost, rolled back or doubled, or a failover takes over 10 s.
"""

import argparse
import asyncio
import contextlib
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import uvloop

from aggro import Refused
from scripts.cluster.hopper import WORLD, Hopper
from scripts.cluster.network import Loopback, Namespaces, hub_namespace
from scripts.cluster.rig import Part, Rig, rig

FAULTS = (
    *("kill worker", "pause worker", "stall worker", "drain worker"),
    *("kill gateway", "pause gateway", "kill broker", "pause broker"),
)
PARTITIONS = ("cut worker", "cut gateway")
_FAILOVER_SECONDS = 10
_SAVE_SECONDS = 1


class Trial:
    def __init__(self, cluster: Rig, args: argparse.Namespace) -> None:
        self.violations: list[str] = []
        self.hoppers = [Hopper(cluster, index, self.violations) for index in range(args.bots)]
        self.faults: Counter[str] = Counter()
        self.failovers: list[float] = []
        self.censuses = 0
        self._cluster = cluster
        self._args = args
        self._victims_zones: set[str] = set()
        self._rng = random.Random(args.seed)

    def total(self, count: str) -> int:
        return sum(getattr(hopper, count) for hopper in self.hoppers)

    async def run(self) -> None:
        args, hoppers = self._args, self.hoppers
        async with asyncio.TaskGroup() as group:
            clients = [group.create_task(hopper.stay_connected()) for hopper in hoppers]
            await _until(lambda: all(hopper.ready for hopper in hoppers))
            await asyncio.sleep(2 * _SAVE_SECONDS)
            hops = [group.create_task(hopper.keep_hopping(args.pause)) for hopper in hoppers]
            census = group.create_task(self._keep_counting())
            while not self.faults or self.total("hand_offs") < args.hand_offs:
                for fault in self._rng.sample(args.faults, len(args.faults)):
                    await self._everybody_hops()
                    await self._inflict(fault)
            await self._everybody_hops()
            for task in hops:
                task.cancel()
            await asyncio.sleep(2)
            census.cancel()
            await self._check_all_here()
            for task in clients:
                task.cancel()
        while (await self._cluster.gateways[0].ask("stats"))["players"]:
            await asyncio.sleep(0.2)
        await asyncio.sleep(0.2)
        for hopper in hoppers:
            await hopper.check_stored()
        for part in self._cluster.parts:
            if "Traceback" in (log := part.log.read_text()):
                self.violations.append(f"{part.name}: {log[log.index('Traceback') :][:3000]}")

    async def _everybody_hops(self) -> None:
        """A character that was lost would never hop again."""
        before = [(hopper, hopper.hop) for hopper in self.hoppers]
        await _until(lambda: all(hopper.hop > hop for hopper, hop in before))

    async def _inflict(self, fault: str) -> None:
        cluster, lease = self._cluster, self._args.lease_seconds
        action, kind = fault.split()
        part = await self._victim(kind)
        print(f"{self.total('hand_offs'):6} hand-offs; {action} {part.name}", file=sys.stderr)
        self.faults[fault] += 1
        if action == "kill":
            part.kill()
            await (self._time_failover(part) if kind == "worker" else asyncio.sleep(1))
            part.start()
        elif action == "drain":
            await cluster.gateways[0].ask("drain", worker=str(part.process.pid), seconds=1)
            await _until(lambda: part.process.poll() is not None)
            part.start()
        elif action == "cut":
            assert isinstance(cluster.network, Namespaces)
            with cluster.network.partition(part.name, "broker"):
                await asyncio.sleep(2.5 * lease)
        else:
            # A stall ends about when the lease does, which is where two owners could overlap.
            await part.pause(lease * (self._rng.uniform(0.7, 1.1) if action == "stall" else 1.6))
        await cluster.wait_until_whole()

    async def _victim(self, kind: str) -> Part:
        cluster = self._cluster
        if kind != "worker":
            return self._rng.choice(cluster.gateways if kind == "gateway" else cluster.broker)
        workers = (await cluster.gateways[0].ask("stats"))["workers"]
        busiest = max(workers, key=lambda worker: worker["players"])
        self._victims_zones = set(busiest["zones"])
        return next(each for each in cluster.workers if each.process.pid == busiest["pid"])

    async def _time_failover(self, killed: Part) -> None:
        """Until every client that was in one of its zones has been shown a zone again."""
        began = time.monotonic()
        await asyncio.sleep(0.5)
        stranded = [each for each in self.hoppers if each.zone in self._victims_zones]
        await _until(lambda: all(each.arrived_at > began + 0.5 for each in stranded))
        self.failovers.append(seconds := time.monotonic() - began)
        if seconds > _FAILOVER_SECONDS:
            self.violations.append(f"the failover from {killed.name} took {seconds:.1f} s")

    async def _keep_counting(self) -> None:
        """Workers are not asked at one instant, so a double has to show in two counts running."""
        suspects: set[tuple[str, frozenset[str]]] = set()
        while True:
            await asyncio.sleep(0 if suspects else 0.1)
            with contextlib.suppress(OSError, Refused):
                gateway, places = self._rng.choice(self._cluster.gateways), defaultdict(set)
                for unit in await gateway.ask("units"):
                    places[unit["zone"]].add(unit["worker"])
                    if unit["kind"] == "player":
                        places[unit["name"]].add(f"{unit['worker']} {unit['zone']}")
                doubled = {(name, frozenset(at)) for name, at in places.items() if len(at) > 1}
                self.violations += [f"{name} is in {set(at)}" for name, at in doubled & suspects]
                suspects, self.censuses = doubled, self.censuses + 1

    async def _check_all_here(self) -> None:
        units = await self._cluster.gateways[0].ask("units", kind="player")
        found = sorted((unit["name"], unit["zone"]) for unit in units)
        if found != sorted((hopper.name, hopper.zone) for hopper in self.hoppers):
            self.violations.append(f"at the end the workers have {found}")


async def _until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(45):
        while not condition():
            await asyncio.sleep(0.02)


async def _run(args: argparse.Namespace) -> int:
    network = Namespaces(args.hub) if args.hub else Loopback()
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        async with rig(Path(folder), WORLD, network) as cluster:
            flags = ["--lease-seconds", args.lease_seconds]
            await cluster.start(args.workers, 2, flags, ["--save-seconds", _SAVE_SECONDS])
            trial, began = Trial(cluster, args), time.monotonic()
            try:
                async with asyncio.timeout(args.limit):
                    await trial.run()
            except* TimeoutError:
                trial.violations.append("it did not recover, or ran out of time")
            if trial.violations:
                for part in cluster.parts:
                    print(f"--- {part.name}\n{part.log.read_text()[-1500:]}", file=sys.stderr)
    failovers = ", ".join(f"{seconds:.1f}" for seconds in trial.failovers)
    print(
        f"{trial.total('hand_offs')} hand-offs and {trial.faults.total()} faults in "
        f"{time.monotonic() - began:.0f} s; {trial.total('fresh_views')} fresh views, "
        f"{trial.censuses} counts of all zones; failovers took {failovers or 'no'} s"
    )
    print("\n".join(trial.violations[:20]) or "no character was lost, rolled back or doubled")
    return 1 if trial.violations else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.cluster.faults", description=__doc__)
    add = parser.add_argument
    add("--hand-offs", type=int, default=1000, help="rounds of all faults go on until this many")
    add("--bots", type=int, default=40)
    add("--workers", type=int, default=3)
    add("--pause", type=float, default=0.5, help="the mean seconds between one bot's hops")
    add("--lease-seconds", type=float, default=5)
    add("--seed", type=int, default=0)
    add("--limit", type=float, default=900, help="give up after this many seconds")
    add("--faults", nargs="+", choices=[*FAULTS, *PARTITIONS], metavar="FAULT")
    add("--namespaces", action="store_true", help="a network each, and partitions; needs root")
    add("--hub", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.namespaces and not args.hub:
        with hub_namespace() as hub:
            again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--hub", hub]
            return subprocess.call(["ip", "netns", "exec", hub, *again])
    if not args.hub and set(args.faults or ()) & set(PARTITIONS):
        parser.error("a cut needs --namespaces")
    args.faults = args.faults or [*FAULTS, *(PARTITIONS if args.hub else ())]
    return uvloop.run(_run(args))


if __name__ == "__main__":
    sys.exit(main())
