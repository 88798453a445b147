"""`aggro sim --runs`."""

import contextlib
import os
import sys
from concurrent.futures import BrokenExecutor
from pathlib import Path

from tqdm import tqdm

from aggro.balance.batch import Version, play_all, usable_cores
from aggro.balance.report import report
from aggro.balance.results import Json, Played, results
from aggro.balance.summary import summary
from aggro.balance.tally import Tally
from aggro.balance.wording import LETTERS
from aggro.cli.common import FAILED, SUCCESS, UsageError, json_line, note, seed_number, warn
from aggro.cli.options import (
    Args,
)
from aggro.content.source.problems import in_order
from aggro.sim.scenario import holds_scenario

# A bar in a log file is redrawn only this often.
_LOGGED_PROGRESS_SECONDS = 10


def run_many(args: Args, runs: int) -> int:
    if len(args.scenarios) > 1:
        raise UsageError("--runs takes one scenario; to set another beside it, use --compare")
    seeds = range(args.seed, args.seed + runs)
    try:
        seed_number(str(seeds[-1]))
    except ValueError as error:
        raise UsageError(f"the last seed is too large: {error}") from None
    if args.report is not None:
        _check_writable(args.report)
    versions = _versions(args)
    scenarios = [version.load() for version in versions]
    warn(in_order(each for scenario in scenarios for each in scenario.document.warnings()))

    played = [Played(v, s.terms, Tally()) for v, s in zip(versions, scenarios, strict=True)]
    try:
        _play(played, seeds, args.jobs or usable_cores(), quiet=args.quiet)
    except BrokenExecutor:
        note("aggro: a worker process died; it may have run out of memory, so try fewer --jobs")
        return FAILED
    document = results(played)
    if args.report is not None:
        _write(args.report, report(document))
    if not args.quiet:
        print(json_line(document) if args.json else summary(document), flush=True)
    _complain(document)
    if args.report is not None:
        note(f"wrote {args.report}")
    return FAILED if any(each["failed_runs"] for each in document["versions"]) else SUCCESS


def _versions(args: Args) -> list[Version]:
    first = Version(args.scenarios[0], args.content, tuple(args.extend), args.encoding)
    if args.compare is None:
        return [first]
    if holds_scenario(args.compare, args.encoding):
        return [first, first._replace(scenario=args.compare)]
    return [first, first._replace(content=args.compare)]


def _play(played: list[Played], seeds: range, jobs: int, *, quiet: bool) -> None:
    runs = play_all([each.version for each in played], seeds, jobs)
    interval = 0.1 if sys.stderr.isatty() else _LOGGED_PROGRESS_SECONDS
    # Its watchdog thread would take the Ctrl-C that is held back while workers start.
    tqdm.monitor_interval = 0
    total = len(seeds) * len(played)
    bar = tqdm(
        total=total, unit="run", disable=quiet, mininterval=interval, miniters=1, smoothing=0.05
    )
    with bar, contextlib.closing(runs):
        for index, run in runs:
            played[index].tally.add(run)
            bar.update()


def _complain(document: Json) -> None:
    runs, versions = document["runs"], document["versions"]
    for letter, version in zip(LETTERS, versions, strict=False):
        which = f"{letter}: " if len(versions) > 1 else ""
        for kind, word in (("warnings", "warning: "), ("failures", "")):
            for each in version[kind]:
                note(f"{which}{word}{each['message']}")
                note(f"  in {each['runs']} of {runs} runs, such as: {each['command']}")
        if version["failed_runs"]:
            note(f"{which}FAILED in {version['failed_runs']} of {runs} runs")


def _check_writable(path: Path) -> None:
    """Before the runs, which may take an hour."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"the report {path} should end in .html")
    if os.path.isdir(path):  # noqa: PTH112 (Path's own raises if the name is too long)
        raise UsageError(f"cannot write {path}: it is a folder")
    try:
        _draft(path).touch()
        _draft(path).unlink()
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _write(path: Path, text: str) -> None:
    """The last report stays until the new one is whole."""
    draft = _draft(path)
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}")
