"""Real clients on real sockets, against aggro and against Colyseus. Node drives both."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from scripts.bench.result import CannotMeasure, Result

NODE_VERSION = 22
PAIRS = 3
_CAMP_UNITS = 15

Run = dict[str, Any]


def field() -> Iterator[Result]:
    pairs = [(_run("aggro", 500), _run("camps", 500)) for _ in range(PAIRS)]
    ratio = median(ours["usPerPlayerSecond"] / peer["usPerPlayerSecond"] for ours, peer in pairs)
    yield Result("field 500: CPU against Colyseus", f"{ratio:.2f}", "at most 0.90", ratio <= 0.9)
    for key, what in (
        ("usPerPlayerSecond", "µs per player-second"),
        ("kernelUs", "of which in the kernel"),
        ("bytes", "bytes per player-second"),
        ("p50Ms", "median ms from cast to answer"),
        ("p99Ms", "p99 ms from cast to answer"),
    ):
        ours, peer = (median(run[key] for run in runs) for runs in zip(*pairs, strict=True))
        yield Result(f"field 500: {what}", f"{ours:,.0f} (Colyseus {peer:,.0f})")


def scale() -> Iterator[Result]:
    few, many, peer = _run("aggro", 100), _run("aggro", 1000), _run("camps", 1000, "nodecode")
    late = f"{many['lateTicks']} (the longest took {many['tickMsMax']:.0f} ms)"
    yield Result("field 1,000: late ticks", late, "0", many["lateTicks"] == 0)
    yield _latency("field 1,000", many)
    ours, theirs = many["rssMiB"], peer["rssMiB"]
    yield Result("field 1,000: MiB", f"{ours:.0f}", f"below Colyseus, {theirs:.0f}", ours < theirs)
    small, large = few["usPerPlayerSecond"], many["usPerPlayerSecond"]
    cost = f"{large:,.0f} (Colyseus {peer['usPerPlayerSecond']:,.0f})"
    target = f"at most as at 100, {small:,.0f}"
    yield Result("field 1,000: µs per player-second", cost, target, large <= small)


def crowd() -> Iterator[Result]:
    run = _run("crowd", 200)
    yield _latency("crowd 200", run)
    yield Result("crowd 200: bytes per player-second", f"{run['bytes']:,.0f}")
    yield Result("crowd 200: % of a core", f"{run['serverPct']:.0f}")


def aggressive() -> Iterator[Result]:
    """The field, with monsters that watch every step and all join in."""
    cost = _run("aggressive", 500)["usPerPlayerSecond"]
    yield Result("aggressive 500: µs per player-second", f"{cost:,.0f}")


def _latency(workload: str, run: Run) -> Result:
    what = f"{workload}: p99 ms from cast to answer"
    return Result(what, f"{run['p99Ms']:.0f}", "at most 100", run["p99Ms"] <= 100)


def _run(variant: str, players: int, *options: str) -> Run:
    command = ["taskset", "-c", "1", "node", "drive.js", variant, str(players), *options]
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(command, cwd=_driver(), env=environment, capture_output=True, text=True)
    if done.returncode:
        raise CannotMeasure(f"{variant} with {players} players failed:\n{done.stderr}")
    print(done.stdout.strip(), file=sys.stderr)
    run: Run = json.loads(done.stdout)
    in_view = players + 1 if variant == "crowd" else _CAMP_UNITS
    if run["refused"] or run["unanswered"] or run["closed"] or run["unitsSeen"] != [in_view]:
        raise CannotMeasure(f"{variant} with {players} players did not do all of the work")
    return run | {"kernelUs": run["serverSysPct"] * 1e4 / players}


@cache
def _driver() -> Path:
    """A copy of the driver inside the virtual environment, with its packages."""
    if not all(map(shutil.which, ("node", "npm", "taskset"))) or _node_version() < NODE_VERSION:
        raise CannotMeasure(f"this needs taskset, and Node {NODE_VERSION} or later with npm")
    if not {0, 1} <= os.sched_getaffinity(0):
        raise CannotMeasure("this needs cores 0 and 1: one for the server, one for the driver")
    folder = Path(sys.prefix, "bench-driver")
    shutil.copytree(Path(__file__).with_name("driver"), folder, dirs_exist_ok=True)
    wanted, stamp = (folder / "package.json").read_text(), folder / "installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing Colyseus into {folder} ...", file=sys.stderr)
        install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]
        if subprocess.run(install, cwd=folder, stdout=sys.stderr).returncode:
            raise CannotMeasure("npm could not install the driver's packages")
        stamp.write_text(wanted)
    return folder


def _node_version() -> int:
    return int(subprocess.check_output(["node", "--version"], text=True)[1:].split(".")[0])
