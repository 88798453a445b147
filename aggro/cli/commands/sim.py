"""`aggro sim`."""

import argparse
from pathlib import Path

from actors.explain.text import why_text
from actors.explain.why import why
from actors.tracing.trace import TraceEvent
from actors.world.world import World
from aggro.cli.common import (
    FAILED,
    SUCCESS,
    Subcommands,
    UsageError,
    add_extend_option,
    json_line,
    note,
    seed_number,
    warn,
    whole_number,
)
from aggro.cli.output.timeline import is_routine, timeline_line
from aggro.content.compile.extensions import Extensions, load_extensions
from aggro.content.source.problems import ContentError, in_order
from aggro.sim.runner import Runner
from aggro.sim.scenario import Scenario, load_scenario
from combat.ticks import to_seconds
from protocol.errors import Refusal

_DEFAULT_RUNS = 100
_MAX_RUNS = 100_000
_MAX_JOBS = 1024


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("sim", help="run scenarios on a virtual clock")
    parser.add_argument("scenarios", nargs="+", type=Path, metavar="SCENARIO")
    parser.add_argument("--seed", type=seed_number, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--content", type=Path, metavar="PATH", help="use this in place of the scenario's content"
    )
    add_extend_option(parser)
    parser.add_argument(
        "--why",
        action="append",
        default=[],
        metavar="NAME",
        help="at the end, explain this unit's target, hate and hits",
    )
    parser.add_argument(
        "--about", metavar="TOPIC", help="for --why: target, hate, hits, a stat or another unit"
    )
    style = parser.add_mutually_exclusive_group()
    style.add_argument(
        "--json",
        action="store_true",
        help="print every event as a line of JSON, or with --runs the figures",
    )
    style.add_argument("--quiet", action="store_true", help="print no timeline, only the results")
    many = parser.add_argument_group("balance: one scenario over many seeds")
    many.add_argument(
        "--runs",
        type=whole_number(1, _MAX_RUNS),
        metavar="N",
        help=f"play N seeds, from --seed on (with --report or --compare, default: {_DEFAULT_RUNS})",
    )
    many.add_argument("--report", type=Path, metavar="FILE.html", help="write a report with plots")
    many.add_argument(
        "--compare",
        type=Path,
        metavar="PATH",
        help="also play the same seeds with this content, or this other scenario",
    )
    many.add_argument(
        "--jobs", type=whole_number(1, _MAX_JOBS), metavar="N", help="default: all usable cores"
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    if args.about is not None and not args.why:
        raise UsageError("--about goes with --why")
    if args.runs or args.report or args.compare:
        if args.why:
            raise UsageError("--why explains one run: give it a --seed in place of --runs")
        # Only now, so that no other command waits for its imports.
        from aggro.cli.commands.balance import run_many

        return run_many(args, args.runs or _DEFAULT_RUNS)
    if args.jobs:
        raise UsageError("--jobs goes with --runs")
    return _run_each(args)


def _run_each(args: argparse.Namespace) -> int:
    def show(event: TraceEvent) -> None:
        if args.json:
            print(json_line(event))
        elif not args.quiet and not is_routine(event):
            print(timeline_line(event))

    scenarios = _load_all(args.scenarios, load_extensions(args.extend), args.content)
    for scenario in scenarios:
        _check_questions(scenario, args.why, args.about)
    results, failures = [], 0
    for scenario in scenarios:
        file = scenario.document.source
        if len(scenarios) > 1:
            show({"ev": "scenario", "t": 0.0, "file": file.encode(errors="replace").decode()})
        # Printed between ticks, or a closed pipe would be the crash of whichever actor spoke.
        events: list[TraceEvent] = []
        runner = Runner(scenario, args.seed, None if args.quiet else events.append)
        for _ in runner.play():
            for event in events:
                show(event)
            events.clear()
        if scenario.terms.open_ended and (verdict := runner.referee.verdict):
            results.append(f"{verdict.outcome} at {to_seconds(verdict.tick):g} s: {verdict.reason}")
        complaints = [str(miss) for miss in runner.misses]
        if runner.world.crashes:
            complaints.append(f"{file}: an actor crashed, which is a bug in aggro")
        for name in args.why:
            try:
                _answer(runner.world, name, args.about, as_json=args.json, apart=not args.quiet)
            except Refusal as refusal:
                complaints.append(f"{file}: --why, at the end of the run: {refusal.message}")
        failures += bool(complaints)
        results += [*complaints, f"{'FAILED' if complaints else 'passed'} {file}"]
    print(end="", flush=True)
    note("\n".join(results))
    if len(scenarios) > 1:
        note(f"{len(scenarios) - failures} of {len(scenarios)} scenarios passed")
    return FAILED if failures else SUCCESS


def _check_questions(scenario: Scenario, names: list[str], about: str | None) -> None:
    try:
        for name in names:
            scenario.roster.require(name)
        if about is not None:
            scenario.roster.require_subject(about, scenario.stats)
    except Refusal as refusal:
        raise UsageError(f"--why in {scenario.document.source}: {refusal.message}") from None


def _answer(world: World, name: str, about: str | None, *, as_json: bool, apart: bool) -> None:
    answer = why(world.find(name), about)
    if as_json:
        print(json_line({"ev": "why", "t": to_seconds(world.tick), **answer}))
    else:
        print("\n" * apart + why_text(answer))


def _load_all(paths: list[Path], extensions: Extensions, content: Path | None) -> list[Scenario]:
    scenarios, problems = [], []
    for path in paths:
        try:
            scenarios.append(load_scenario(path, extensions, content))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(problems)
    warn(in_order(each for scenario in scenarios for each in scenario.document.warnings()))
    return scenarios
