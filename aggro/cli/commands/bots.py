"""`aggro bots`."""

import asyncio
import contextlib
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from aggro.bots.runner import BotRun, BotRunner, SelfSigningBot, load_script
from aggro.cli import keys
from aggro.cli.common import (
    BAD_INPUT,
    FAILED,
    INTERRUPTED,
    SUCCESS,
    UsageError,
    duration,
    note,
    whole_number,
)
from aggro.cli.options import (
    Args,
    argument,
    command,
    option,
)
from aggro.client.bot import DEFAULT_RECONNECT_SECONDS, DEFAULT_URL, Bot
from aggro.client.connection import tls_context
from aggro.demo import BRAWLER
from net.process import system
from net.process.open_files import allow_many_sockets


def _bot_maker(args: Args) -> Callable[..., Bot]:
    options = {"url": args.url, "ca": args.ca, "reconnect_seconds": args.reconnect_seconds}
    try:
        if args.ca is not None:
            tls_context(args.ca)
        if not args.sign_in:
            return partial(Bot, **options)
        # A secret that was made here and now could not be the server's.
        if not args.token_key and not (args.data / keys.TOKEN_SECRET_NAME).exists():
            raise ValueError(
                f"{args.data} has no {keys.TOKEN_SECRET_NAME}; give the server's --data"
            )
        key = keys.token_key(args)
        # A public key cannot sign, and it is better said once than by every bot.
        key.sign({"sub": "bot"}, 1)
    except ValueError as error:
        raise UsageError(str(error)) from None
    return partial(SelfSigningBot, key, **options)


@command(
    "bots",
    "run bots against a server",
    argument(
        "scripts",
        Path,
        nargs=-1,
        metavar="[SCRIPT]...",
        help="a file with `async def main(bot)`; default: fight what is in view for 15 s",
    ),
    option("--url", "URL", default=DEFAULT_URL, help=f"default: {DEFAULT_URL}"),
    option(
        "--count", "N", whole_number(1, 50_000), default=1, help="bots for each script; default: 1"
    ),
    option("--prefix", "PREFIX", default="", help="put before every bot's name"),
    option("--seconds", "N", duration, help="stop the bots that still run after this long"),
    option(
        "--reconnect-seconds",
        "N",
        whole_number(0, 86_400),
        default=DEFAULT_RECONNECT_SECONDS,
        help=f"how long a bot tries to return; 0 is never; default: {DEFAULT_RECONNECT_SECONDS:g}",
    ),
    option("--ca", "FILE", Path, help="for wss://, a private CA in PEM"),
    option("--sign-in", help="join with tokens signed by the server's secret"),
    keys.DATA_OPTION,
    *keys.KEY_OPTIONS,
)
def bots(args: Args) -> int:
    runs, numbers, make_bot = [], Counter[str](), _bot_maker(args)
    for path in args.scripts or [BRAWLER]:
        script = load_script(path)
        for index in range(args.count):
            numbers[path.stem] += 1
            name = f"{args.prefix}{path.stem}-{numbers[path.stem]}"
            runs.append(BotRun(script, make_bot(name=name, index=index)))
    allow_many_sockets()
    return system.run(_supervise(BotRunner(runs), args.seconds))


async def _supervise(runner: BotRunner, seconds: float | None) -> int:
    loop = asyncio.get_running_loop()
    started, playing = loop.time(), asyncio.create_task(runner.run())
    interrupted = False

    def interrupt() -> None:
        nonlocal interrupted
        interrupted = True
        playing.cancel()

    system.on_signals(["SIGINT", "SIGTERM", "SIGBREAK"], interrupt)
    if seconds is not None:
        loop.call_later(seconds, playing.cancel)
    while not (await asyncio.wait([playing], timeout=1))[0]:
        _show_progress(runner, loop.time() - started)
    with contextlib.suppress(asyncio.CancelledError):
        playing.result()
    _show_progress(runner, loop.time() - started, last=True)
    _summarise(runner, loop.time() - started)

    counts = runner.counts()
    if interrupted:
        return INTERRUPTED
    never_in = counts["unconnected"] + counts["connecting"]
    if never_in == len(runner.runs):
        return BAD_INPUT
    return FAILED if counts["failed"] or never_in else SUCCESS


def _show_progress(runner: BotRunner, elapsed: float, *, last: bool = False) -> None:
    counts = ", ".join(f"{count} {status}" for status, count in sorted(runner.counts().items()))
    commands = sum(run.bot.commands_sent for run in runner.runs)
    line = f"{elapsed:4.0f} s  {counts}; {commands} commands"
    if sys.stderr.isatty():
        print(f"\r{line:79}", end="\n" if last else "", file=sys.stderr, flush=True)
    else:
        note(line)


def _summarise(runner: BotRunner, elapsed: float) -> None:
    for line in runner.failures():
        note(line)
    counts, bots = runner.counts(), [run.bot for run in runner.runs]
    failed = len(bots) - counts["finished"] - counts["running"]
    stopped = f", {counts['running']} stopped" if counts["running"] else ""
    print(
        f"{len(bots)} bot{'s' * (len(bots) > 1)} in {elapsed:.1f} s: {counts['finished']} finished",
        end="",
    )
    print(f"{stopped}, {failed} failed")
    refusals = sum((bot.refusals for bot in bots), Counter[str]())
    codes = ", ".join(f"{code} {count}" for code, count in refusals.most_common())
    commands = sum(bot.commands_sent for bot in bots)
    print(f"{commands} commands, {refusals.total()} refused{f' ({codes})' if codes else ''}")
    if reconnects := sum(bot.reconnects for bot in bots):
        print(f"{reconnects} reconnection{'s' * (reconnects > 1)}")
    if refusals["unauthorized"] and not isinstance(bots[0], SelfSigningBot):
        note("for a server that takes no guests, add --sign-in")
