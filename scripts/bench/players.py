"""Real clients on real sockets, against aggro and against Colyseus. Node drives both."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

from scripts.bench.result import CannotMeasure, Result

NODE_VERSION = 22
PAIRS = 3
BOTH = ("immediate", "compact")
_CAMP_UNITS = 15

Run = dict[str, Any]


def field() -> Iterator[Result]:
    """Colyseus runs between the two kinds of client, so that each pairs with a run next to it."""
    rounds = [
        (_run("aggro", 500, *BOTH), _run("camps", 500), _run("aggro", 500)) for _ in range(PAIRS)
    ]
    both, peer, neither = zip(*rounds, strict=True)
    for kind, runs, key, what, most in (
        ("both options", both, "usPerPlayerSecond", "CPU", 0.85),
        ("both options", both, "bytes", "bytes", 1.0),
        ("no options", neither, "usPerPlayerSecond", "CPU", 0.75),
    ):
        ratio = median(ours[key] / theirs[key] for ours, theirs in zip(runs, peer, strict=True))
        name = f"field 500, {kind}: {what} against Colyseus"
        yield Result(name, f"{ratio:.2f}", f"at most {most:.2f}", ratio <= most)
    answer = _median(both, "p50Ms")
    name = "field 500, both options: median ms from cast to answer"
    yield Result(name, f"{answer:.1f}", "at most 3", answer <= 3)
    for key, what in (
        ("usPerPlayerSecond", "µs per player-second"),
        ("kernelUs", "of which in the kernel"),
        ("bytes", "bytes per player-second"),
        ("p50Ms", "median ms from cast to answer"),
        ("p99Ms", "p99 ms from cast to answer"),
    ):
        figures = (_median(runs, key) for runs in (both, neither, peer))
        shown = "{:,.0f} with both, {:,.0f} with none (Colyseus {:,.0f})".format(*figures)
        yield Result(f"field 500: {what}", shown)


def scale() -> Iterator[Result]:
    few, peer = _run("aggro", 100), _run("camps", 1000, "nodecode")
    rounds = [(_run("aggro", 1000, *BOTH), _run("aggro", 1000)) for _ in range(PAIRS)]
    both, neither = zip(*rounds, strict=True)
    for name, runs in (("field 1,000, both options", both), ("field 1,000, no options", neither)):
        late, longest = _median(runs, "lateTicks"), _median(runs, "tickMsMax")
        shown = f"{late:.0f} (the longest took {longest:.0f} ms)"
        yield Result(f"{name}: late ticks", shown, "0", not late)
        yield _latency(name, _median(runs, "p99Ms"))
    ours, theirs = _median(neither, "rssMiB"), peer["rssMiB"]
    yield Result("field 1,000: MiB", f"{ours:.0f}", f"below Colyseus, {theirs:.0f}", ours < theirs)
    small, large = few["usPerPlayerSecond"], _median(neither, "usPerPlayerSecond")
    cost = f"{large:,.0f} (Colyseus {peer['usPerPlayerSecond']:,.0f})"
    target = f"at most as at 100, {small:,.0f}"
    yield Result("field 1,000: µs per player-second", cost, target, large <= small)


def joins() -> Iterator[Result]:
    runs = [_drive("joins.js", "1000") for _ in range(PAIRS)]
    if any(run["error"] or run["closed"] for run in runs):
        raise CannotMeasure("some of the players did not get in")
    seconds = _median(runs, "seconds")
    yield Result("1,000 joins on one spot: seconds", f"{seconds:.1f}", "at most 12", seconds <= 12)


def crowd() -> Iterator[Result]:
    run = _run("crowd", 200)
    yield _latency("crowd 200", run["p99Ms"])
    yield Result("crowd 200: bytes per player-second", f"{run['bytes']:,.0f}")
    yield Result("crowd 200: % of a core", f"{run['serverPct']:.0f}")


def aggressive() -> Iterator[Result]:
    """The field, with monsters that watch every step and all join in."""
    cost = _run("aggressive", 500)["usPerPlayerSecond"]
    yield Result("aggressive 500: µs per player-second", f"{cost:,.0f}")


def pillars() -> Iterator[Result]:
    """The field, with four pillars in each camp: around the players' ground, and then inside it."""
    rounds = [[_run(each, 500) for each in ("pillars", "aggro", "thicket")] for _ in range(PAIRS)]
    around, open_ground, inside = zip(*rounds, strict=True)
    for name, runs in (("pillars", around), ("thicket", inside)):
        cost, work = (
            median(run[key] / base[key] for run, base in zip(runs, open_ground, strict=True))
            for key in ("usPerPlayerSecond", "damage")
        )
        shown = f"{cost:.2f} (with {work:.0%} of the hits)"
        yield Result(f"{name} 500: CPU against the open field", shown, "at most 1.3", cost <= 1.3)


def checkpoints() -> Iterator[Result]:
    """The field while it is recorded, with checkpoints close enough for several to be measured."""
    with mock.patch.dict(os.environ, AGGRO_RECORD="night.rec", AGGRO_CHECKPOINT_SECONDS="8"):
        longest = _run("aggro", 1000)["tickMsMax"]
    what = "field 1,000 with checkpoints: ms of the longest tick"
    yield Result(what, f"{longest:.0f}", "at most 100", longest <= 100)


def _latency(workload: str, p99: float) -> Result:
    return Result(
        f"{workload}: p99 ms from cast to answer", f"{p99:.0f}", "at most 100", p99 <= 100
    )


def _median(runs: Iterable[Run], key: str) -> float:
    return float(median(run[key] for run in runs))


def _drive(*arguments: str) -> Run:
    command = ["taskset", "-c", "1", "node", *arguments]
    environment = os.environ | {"PYTHON": sys.executable}
    done = subprocess.run(command, cwd=_driver(), env=environment, capture_output=True, text=True)
    if done.returncode:
        raise CannotMeasure(f"{' '.join(arguments)} failed:\n{done.stderr}")
    print(done.stdout.strip(), file=sys.stderr)
    run: Run = json.loads(done.stdout)
    return run


def _run(variant: str, players: int, *options: str) -> Run:
    run = _drive("drive.js", variant, str(players), *options)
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
