"""Runs the fault simulator: .venv/bin/python -m scripts.faults [--seed N] [--runs N]"""

import argparse
import sys
import time
import traceback
from collections import Counter
from collections.abc import Sequence

from tqdm import tqdm

from aggro.cli.common import FAILED, SUCCESS, note, seed_number, whole_number
from aggro.cli.output.timeline import timeline_line

from .run import ACTIONS_PER_RUN, Run

COMMAND = ".venv/bin/python -m scripts.faults"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog=COMMAND, description="Random play with injected faults.")
    parser.add_argument("--seed", type=seed_number, default=1, help="the first run's; default: 1")
    parser.add_argument(
        "--runs",
        type=whole_number(1, 10**9),
        default=10,
        help=f"of {ACTIONS_PER_RUN} actions each, on one seed after another; default: 10",
    )
    parser.add_argument("--trace", action="store_true", help="print every event and letter")
    args = parser.parse_args(argv)

    started, actions, totals = time.monotonic(), Counter[str](), Counter[str]()
    seeds = range(args.seed, args.seed + args.runs)
    for seed in tqdm(seeds, unit="run", disable=args.trace or None, leave=False):
        run = Run(seed)
        if args.trace:
            run.world.trace.listeners.append(lambda event: print(timeline_line(event)))
        try:
            run.play()
        except Exception:
            traceback.print_exc()
            note(f"Seed {seed} failed at tick {run.world.tick}, action {run.counts.total()}.")
            note(f"To repeat it: {COMMAND} --seed {seed} --runs 1 --trace")
            return FAILED
        actions += run.counts
        world = run.world
        totals.update(ticks=world.tick, messages=world.runtime.handled, crashes=world.crashes)
        totals.update(deaths=run.kills)
    seconds = time.monotonic() - started
    print(f"Seeds {seeds[0]} to {seeds[-1]} passed: {actions.total():,} actions in {seconds:.0f} s")
    for counts in (actions, totals):
        print(", ".join(f"{what} {count:,}" for what, count in counts.most_common()))
    return SUCCESS


if __name__ == "__main__":
    sys.exit(main())
