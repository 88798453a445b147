"""Runs the fault simulator: .venv/bin/python -m scripts.faults [--seed N] [--runs N]"""

import argparse
import sys
import time
import traceback
from collections import Counter
from collections.abc import Sequence

import yaml
from tqdm import tqdm

from aggro.cli.common import FAILED, SUCCESS, note, seed_number, whole_number
from aggro.cli.output.timeline import timeline_line

from .run import ACTIONS_PER_RUN, Run, check_restores_change_nothing

COMMAND = ".venv/bin/python -m scripts.faults"


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog=COMMAND, description="Random play with injected faults.")
    add, count = parser.add_argument, whole_number(1, 10**9)
    add("--seed", type=seed_number, default=1, help="the first run's; default: 1")
    add("--runs", type=count, default=10, help="on one seed after another; default: 10")
    add("--actions", type=count, default=ACTIONS_PER_RUN, help="in a run; default: %(default)s")
    add("--trace", action="store_true", help="print every event and letter")
    add("--content", action="store_true", help="print each run's content, as it was at the end")
    add("--restores", action="store_true", help="also compare runs with and without checkpoints")
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    args = _arguments(argv)
    started, actions, totals = time.monotonic(), Counter[str](), Counter[str]()
    seeds = range(args.seed, args.seed + args.runs)
    for seed in tqdm(seeds, unit="run", disable=args.trace or args.content or None, leave=False):
        run = Run(seed)
        if args.trace:
            run.world.trace.listeners.insert(0, lambda event: print(timeline_line(event)))
        try:
            run.play(args.actions)
            if args.restores:
                check_restores_change_nothing(seed, args.actions)
        except Exception:
            traceback.print_exc()
            note(f"Seed {seed} failed at tick {run.world.tick}, action {run.counts.total()}.")
            again = f"--seed {seed} --runs 1 --actions {args.actions}"
            again += " --restores" if args.restores else ""
            note(f"To repeat it: {COMMAND} {again} --trace --content")
            return FAILED
        finally:
            if args.content:
                print(yaml.safe_dump(run.stage.sections, default_flow_style=None, sort_keys=False))
        actions += run.counts
        world = run.world
        totals.update(ticks=world.tick, messages=world.runtime.handled, crashes=world.crashes)
        totals.update(deaths=run.stage.kills)
    seconds = time.monotonic() - started
    print(f"Seeds {seeds[0]} to {seeds[-1]} passed: {actions.total():,} actions in {seconds:.0f} s")
    for counts in (actions, totals):
        print(", ".join(f"{what} {count:,}" for what, count in counts.most_common()))
    return SUCCESS


if __name__ == "__main__":
    sys.exit(main())
