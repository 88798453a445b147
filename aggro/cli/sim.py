"""`aggro sim`."""

import argparse
from pathlib import Path

from actors.trace import TraceEvent
from aggro.cli.common import (
    FAILED,
    SUCCESS,
    Subcommands,
    add_extend_option,
    json_line,
    note,
    seed_number,
    warn,
)
from aggro.cli.timeline import is_routine, timeline_line
from aggro.content.problems import ContentError, in_order
from aggro.extensions import Extensions, load_extensions
from aggro.sim.runner import Runner
from aggro.sim.scenario import Scenario, load_scenario


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("sim", help="run scenarios on a virtual clock")
    parser.add_argument("scenarios", nargs="+", type=Path, metavar="SCENARIO")
    parser.add_argument("--seed", type=seed_number, default=0, metavar="N", help="default: 0")
    add_extend_option(parser)
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="print every event as a line of JSON")
    style.add_argument("--quiet", action="store_true", help="print no timeline, only the results")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    def show(event: TraceEvent) -> None:
        if args.json:
            print(json_line(event))
        elif not args.quiet and not is_routine(event):
            print(timeline_line(event))

    scenarios, results, failures = _load_all(args.scenarios, load_extensions(args.extend)), [], 0
    for scenario in scenarios:
        file = scenario.document.source
        if len(scenarios) > 1:
            show({"ev": "scenario", "t": 0.0, "file": file.encode(errors="replace").decode()})
        # Printed between ticks, or a closed pipe would be the crash of whichever actor spoke.
        events: list[TraceEvent] = []
        runner = Runner(scenario, args.seed, events.append)
        for _ in runner.play():
            for event in events:
                show(event)
            events.clear()
        complaints = [str(miss) for miss in runner.misses]
        if runner.world.crashes:
            complaints.append(f"{file}: an actor crashed, which is a bug in aggro")
        failures += bool(complaints)
        results += [*complaints, f"{'FAILED' if complaints else 'passed'} {file}"]
    print(end="", flush=True)
    note("\n".join(results))
    if len(scenarios) > 1:
        note(f"{len(scenarios) - failures} of {len(scenarios)} scenarios passed")
    return FAILED if failures else SUCCESS


def _load_all(paths: list[Path], extensions: Extensions) -> list[Scenario]:
    scenarios, problems = [], []
    for path in paths:
        try:
            scenarios.append(load_scenario(path, extensions))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(problems)
    warn(in_order(each for scenario in scenarios for each in scenario.document.warnings()))
    return scenarios
