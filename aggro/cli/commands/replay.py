"""`aggro replay`."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from functools import partial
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
from aggro.cli.server_options import LOOPBACK
from aggro.cli.supervision import process
from aggro.content.bundle import build, digests
from aggro.content.compile.extensions import load_extensions
from aggro.web.pages import console_page
from combat.definitions import Content
from combat.ticks import to_seconds
from net.admin.playback import Playback
from net.admin.tcp import admin_port
from net.gateway.settings import AdminPortSettings
from net.limits import Limits
from net.process import system
from net.process.health import Health
from net.replay.replay import CutInHeader, Header, RecordingError, Replay, last_tick, read_header
from protocol.errors import Refusal


def _opener(args: Args) -> Callable[[], Replay]:
    """Code is never taken from a recording, so the game's extensions have to be named again."""
    extensions = load_extensions(args.extend)
    _compare_tools(read_header(args.file), args.extend)

    def recorded(source: str) -> Content:
        try:
            return build(source, str(args.file), extensions)
        except (ValueError, TypeError) as error:
            raise RecordingError(f"the content in {args.file} does not load:\n{error}") from None

    return partial(Replay, args.file, recorded)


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
    option("--inspect", "NAME", help="show this unit where the replay stops"),
    option("--why", "NAME", help="explain this unit where the replay stops"),
    option("--about", "WHAT", help="with --why: target, hate, hits, a stat or another unit"),
    option("--json", help="print JSON"),
    option("--console", help="open it in the console, paused at --tick"),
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
    try:
        if args.console:
            return system.run(_serve_console(args))
        with contextlib.closing(_opener(args)()) as replay:
            while replay.world.tick != args.tick and not replay.difference and replay.step():
                pass
            _show(replay, args)
    except CutInHeader as cut:
        verdict = {"matches": True, "cut_off": True, "tick": 0, "checksums": 0, "inputs": 0}
        print(json_line(verdict) if args.json else f"{cut}, so there is nothing to replay")
        return SUCCESS
    except RecordingError as error:
        raise UsageError(str(error)) from None
    except Refusal as refusal:
        raise UsageError(f"at tick {replay.world.tick}: {refusal.message}") from None
    return FAILED if replay.difference else SUCCESS


async def _serve_console(args: Args) -> int:
    reopen = _opener(args)
    playback = Playback(reopen(), reopen, last_tick(args.file), args.tick or 0)
    settings = AdminPortSettings(
        host=LOOPBACK, port=args.admin_port or 0, token=secrets.token_urlsafe(), pages=console_page
    )
    stopping = process.stop_on_signal()
    async with (
        admin_port(playback, settings, Limits(), Health()) as address,
        asyncio.TaskGroup() as group,
    ):
        playing = group.create_task(playback.run())
        print(f"Console: http://{address}/#token={settings.token}", flush=True)
        note("Ctrl-C stops it.")
        await stopping.wait()
        playing.cancel()
    return SUCCESS


def _show(replay: Replay, args: Args) -> None:
    world, difference = replay.world, replay.difference
    at_end = world.tick != args.tick and not difference
    cut_off = at_end and not replay.complete
    if args.tick is not None and at_end:
        note(f"the recording ends before tick {args.tick}")
    if not args.json:
        print(_verdict(replay, cut_off=cut_off))
    unit = args.inspect and inspect(world.find(args.inspect))
    reasons = args.why and why(world.find(args.why), args.about)
    if args.json:
        result = {
            "matches": difference is None,
            "cut_off": cut_off,
            "tick": world.tick,
            "checksums": replay.checksums_matched,
            "inputs": replay.inputs_applied,
            "difference": difference and difference.what,
            "unit": unit,
            "why": reasons,
        }
        print(json_line({key: value for key, value in result.items() if value is not None}))
        return
    if unit:
        print(f"\n{admin.render('inspect', unit)}")
    if reasons:
        print(f"\n{why_text(reasons)}")


def _verdict(replay: Replay, *, cut_off: bool) -> str:
    tick = replay.world.tick
    when = f"tick {tick} ({to_seconds(tick):.2f} s)"
    if replay.difference:
        return (
            f"the replay first differs at {when}: {replay.difference.what}\n"
            f"the last checksum that matched is that of tick {replay.last_match_tick}"
        )
    counts = f"{replay.inputs_applied} inputs, {replay.checksums_matched} checksums"
    cut = "\nthe recording is cut off there: its server was killed, or is still running"
    return f"the replay matches up to {when}: {counts}{cut if cut_off else ''}"
