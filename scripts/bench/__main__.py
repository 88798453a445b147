"""Prints a table of figures. Exits with 1 if a target is missed, and 2 if it cannot measure."""

import argparse
import gc
import sys

from tabulate import tabulate

from scripts.bench.admin import admin
from scripts.bench.brawl import brawl
from scripts.bench.idle import idle
from scripts.bench.players import aggressive, checkpoints, crowd, field, joins, pillars, scale
from scripts.bench.recording import hour, resting
from scripts.bench.result import CannotMeasure, Result
from scripts.bench.sim import sim
from scripts.bench.skills import auras, fields
from scripts.bench.terrain import lengths, loading, routes, rush

WORKLOADS = {
    each.__name__: each
    for each in (
        *(field, scale, crowd, aggressive, joins, brawl, fields, auras, idle, admin, sim),
        *(routes, lengths, loading, pillars, rush),
        *(hour, checkpoints, resting),
    )
}
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(WORKLOADS)}; default all")
    names = parser.parse_args().workloads or list(WORKLOADS)
    if strangers := [name for name in names if name not in WORKLOADS]:
        parser.error(f"no workload is called {strangers[0]!r}; there are {', '.join(WORKLOADS)}")
    if sys.platform != "linux":
        parser.error("this reads /proc, and so needs Linux")
    results: list[Result] = []
    status = 0
    for name in names:
        print(f"Measuring {name} ...", file=sys.stderr)
        # Or this workload would pay for collecting the last one's worlds.
        gc.collect()
        try:
            results += WORKLOADS[name]()
        except CannotMeasure as error:
            print(f"Cannot measure {name}: {error}", file=sys.stderr)
            status = 2
    if results:
        rows = [(*result[:3], _VERDICTS[result.met]) for result in results]
        print(tabulate(rows, ["what", "measured", "target", ""], "github", disable_numparse=True))
    return status or any(result.met is False for result in results)


sys.exit(main())
