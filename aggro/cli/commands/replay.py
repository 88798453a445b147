"""`aggro replay`."""

import contextlib
from importlib.metadata import version
from pathlib import Path

from actors.explain.snapshot import inspect
from actors.explain.text import why_text
from actors.explain.why import why
from aggro.cli.common import (
    FAILED,
    SUCCESS,
    UsageError,
    json_line,
    note,
    whole_number,
)
from aggro.cli.options import (
    Args,
    argument,
    command,
    extend_option,
    option,
)
from aggro.cli.output import admin
from aggro.content.bundle import build, digests
from aggro.content.compile.extensions import load_extensions
from combat.definitions import Content
from combat.ticks import to_seconds
from net.process import system
from net.replay import moments
from net.replay.recording import CutInHeader, Header, Recording, RecordingError, open_recording
from net.replay.replay import EARLIER_VERSION, Replay, Replayer
from protocol.errors import Refusal


def _replayer(recording: Recording, args: Args) -> Replayer:
    """Code is never taken from a recording, so the game's extensions have to be named again."""
    extensions = load_extensions(args.extend)
    _compare_tools(recording.header, args.extend)

    def recorded(source: str) -> Content:
        try:
            return build(source, str(args.file), extensions)
        except (ValueError, TypeError) as error:
            raise RecordingError(f"the content in {args.file} does not load:\n{error}") from None

    return Replayer(recording, recorded)


def _compare_tools(header: Header, extend: list[Path]) -> None:
    if header.engine != version("aggro"):
        note(f"recorded by aggro {header.engine}; this is {version('aggro')}")
    if header.extensions and not extend:
        names = ", ".join(map(repr, header.extensions))
        raise UsageError(f"it was recorded with extensions; give --extend for {names}")
    if list(digests(extend).values()) != list(header.extensions.values()):
        note("the extensions are not the ones that it was recorded with")


@command(
    "replay",
    "run a recording again, and confirm it",
    argument("file", Path),
    option("--tick", "N", whole_number(0, 2**53), help="stop at the end of this tick"),
    option("--at", "MOMENT", help="stop at a time, such as 21:34:05, or at a kill's id"),
    option("--inspect", "NAME", help="show this unit where the replay stops"),
    option("--why", "NAME", help="explain this unit where the replay stops"),
    option("--about", "WHAT", help="with --why: target, hate, hits, a stat or another unit"),
    option("--json", help="print JSON"),
    option("--console", help="open it in the console, paused at --tick or --at"),
    option(
        "--admin-port",
        "N",
        whole_number(0, 65535),
        help="with --console: its port on this machine; default: a free one",
    ),
    extend_option(),
)
def replay(args: Args) -> int:
    if args.about is not None and args.why is None:
        raise UsageError("--about needs --why")
    if args.admin_port is not None and not args.console:
        raise UsageError("--admin-port needs --console")
    if args.console and (args.inspect or args.why or args.json):
        raise UsageError("--console does not go with --inspect, --why or --json")
    if args.tick is not None and args.at is not None:
        raise UsageError("give --tick or --at, not both")
    try:
        with contextlib.closing(open_recording(args.file)) as recording:
            replayer, goal = _replayer(recording, args), _goal(recording, args)
            if args.console:
                # Only here, since a server's modules take a good part of a seek to import.
                from aggro.cli.console import serve_console

                system.run(serve_console(replayer, goal or 0, args.admin_port or 0))
                return SUCCESS
            return _run(replayer, goal, args)
    except CutInHeader as cut:
        verdict = {"matches": True, "cut_off": True, "tick": 0, "checksums": 0, "inputs": 0}
        print(json_line(verdict) if args.json else f"{cut}, so there is nothing to replay")
        return SUCCESS
    except RecordingError as error:
        raise UsageError(str(error)) from None


def _goal(recording: Recording, args: Args) -> int | None:
    if args.at is not None:
        try:
            return moments.tick_of(recording, args.at)
        except Refusal as refusal:
            raise UsageError(f"{args.file}: {refusal.message}") from None
    if args.tick is not None and args.tick < recording.first_tick:
        raise UsageError(f"{args.file} begins at tick {recording.first_tick}, after {args.tick}")
    tick: int | None = args.tick
    return tick


def _run(replayer: Replayer, goal: int | None, args: Args) -> int:
    """With no goal, all of it is confirmed. A goal is reached from the checkpoint before it."""
    replay = replayer.start((goal or 0) - 1)
    while replay.world.tick != goal and not replay.difference and replay.step():
        pass
    try:
        _show(replay, goal, args, earlier=replayer.made_by_earlier_version())
    except Refusal as refusal:
        raise UsageError(f"at tick {replay.world.tick}: {refusal.message}") from None
    return FAILED if replay.difference else SUCCESS


def _show(replay: Replay, goal: int | None, args: Args, *, earlier: bool) -> None:
    world, difference = replay.world, replay.difference
    at_end = world.tick != goal and not difference
    cut_off = at_end and not replay.complete
    if goal is not None and at_end:
        note(f"the recording ends before tick {goal}")
    if not args.json:
        print(_verdict(replay, cut_off=cut_off, earlier=earlier))
    unit = args.inspect and inspect(world.find(args.inspect))
    reasons = args.why and why(world.find(args.why), args.about)
    if args.json:
        result = {
            "matches": difference is None,
            "cut_off": cut_off,
            "tick": world.tick,
            "from_tick": replay.first_tick or None,
            "time": replay.time and moments.iso_text(replay.time) if goal is not None else None,
            "checksums": replay.checksums_matched,
            "inputs": replay.inputs_applied,
            "difference": difference and difference.what,
            "earlier_version": EARLIER_VERSION if difference and earlier else None,
            "unit": unit,
            "why": reasons,
        }
        print(json_line({key: value for key, value in result.items() if value is not None}))
        return
    if unit:
        print(f"\n{admin.render('inspect', unit)}")
    if reasons:
        print(f"\n{why_text(reasons)}")


def _verdict(replay: Replay, *, cut_off: bool, earlier: bool) -> str:
    tick = replay.world.tick
    clock = "" if replay.time is None else f", {moments.clock_text(replay.time)}"
    when = f"tick {tick} ({to_seconds(tick):.2f} s{clock})"
    if replay.difference:
        lines = [
            f"the replay first differs at {when}: {replay.difference.what}",
            f"the last checksum that matched is that of tick {replay.last_match_tick}",
        ]
        return "\n".join([*lines, EARLIER_VERSION] if earlier else lines)
    since = f" from tick {replay.first_tick}" if replay.first_tick else ""
    counts = f"{replay.inputs_applied} inputs, {replay.checksums_matched} checksums"
    cut = "\nthe recording is cut off there: its server was killed, or is still running"
    return f"the replay matches{since} up to {when}: {counts}{cut if cut_off else ''}"
