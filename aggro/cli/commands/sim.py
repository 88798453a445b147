"""`aggro sim`."""

from pathlib import Path

from actors.explain.text import why_text
from actors.explain.why import why_named
from actors.tracing.trace import TraceEvent
from actors.world.world import World
from aggro.cli.common import (
    FAILED,
    SUCCESS,
    UsageError,
    json_line,
    note,
    seed_number,
    warn,
    whole_number,
)
from aggro.cli.options import (
    Args,
    argument,
    at_most_one,
    command,
    encoding_option,
    extend_option,
    option,
    section,
)
from aggro.cli.output.timeline import is_routine, timeline_line
from aggro.content.compile.extensions import load_extensions
from aggro.content.source.problems import ContentError, in_order
from aggro.sim.runner import Runner
from aggro.sim.scenario import Scenario, load_scenario
from combat.ticks import to_seconds
from protocol.errors import Refusal

_DEFAULT_RUNS = 100
_MAX_RUNS = 100_000
_MAX_JOBS = 1024


@command(
    "sim",
    "run scenarios on a virtual clock",
    argument("scenarios", Path, nargs=-1, required=True, metavar="SCENARIO..."),
    option("--seed", "N", seed_number, default=0, help="default: 0"),
    option("--content", "PATH", Path, help="use this in place of the scenario's content"),
    extend_option(),
    encoding_option(),
    option(
        "--why", "NAME", multiple=True, help="at the end, explain this unit's target, hate and hits"
    ),
    option("--about", "TOPIC", help="for --why: target, hate, hits, a stat or another unit"),
    option("--json", help="print every event as a line of JSON, or with --runs the figures"),
    option("--quiet", help="print no timeline, only the results"),
    *section(
        "Balance: one scenario over many seeds",
        option(
            "--runs",
            "N",
            whole_number(1, _MAX_RUNS),
            help=f"play N seeds from --seed on; {_DEFAULT_RUNS} with --report or --compare",
        ),
        option("--report", "FILE.html", Path, help="write a report with plots"),
        option(
            "--compare",
            "PATH",
            Path,
            help="also play the same seeds with this content, or this other scenario",
        ),
        option("--jobs", "N", whole_number(1, _MAX_JOBS), help="default: all usable cores"),
    ),
)
def sim(args: Args) -> int:
    at_most_one(args, "json", "quiet")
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


def _run_each(args: Args) -> int:
    def show(event: TraceEvent) -> None:
        if args.json:
            print(json_line(event))
        elif not args.quiet and not is_routine(event):
            print(timeline_line(event))

    scenarios = _load_all(args)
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
            scenario.roster.is_encounter(name)
        if about is not None:
            scenario.roster.require_subject(about, scenario.stats)
    except Refusal as refusal:
        raise UsageError(f"--why in {scenario.document.source}: {refusal.message}") from None


def _answer(world: World, name: str, about: str | None, *, as_json: bool, apart: bool) -> None:
    answer = why_named(world, name, about)
    if as_json:
        print(json_line({"ev": "why", "t": to_seconds(world.tick), **answer}))
    else:
        print("\n" * apart + why_text(answer))


def _load_all(args: Args) -> list[Scenario]:
    extensions = load_extensions(args.extend)
    scenarios, problems = [], []
    for path in args.scenarios:
        try:
            scenarios.append(load_scenario(path, extensions, args.content, args.encoding))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(problems)
    warn(in_order(each for scenario in scenarios for each in scenario.document.warnings()))
    return scenarios
