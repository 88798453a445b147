"""`aggro admin`."""

import argparse
import asyncio
import contextlib
import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import uvloop

from aggro.cli.commands.keys import ADMIN_TOKEN_NAME, id_list, read_admin_token
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    DEFAULT_DATA,
    SUCCESS,
    Subcommands,
    UsageError,
    json_line,
    note,
    real_number,
    whole_number,
)
from aggro.cli.output import admin
from aggro.cli.output.timeline import is_routine, timeline_line
from aggro.client.admin import AdminClient, connect_admin
from combat.rounding import MAX_AMOUNT
from net.errors import cause_of
from protocol.errors import Refusal
from protocol.values import MAX_REF

_ANSWER_SECONDS = 120
_WHERE = ("data", "socket", "url", "token_file", "ca")
_NOT_SENT = ("run", "op", "json", "count", "follow", "x", "y", *_WHERE)


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("admin", help="observe and steer a running server")
    _add_shared_options(parser)
    parser.set_defaults(run=_run, json=False, **dict.fromkeys(_WHERE))
    requests = parser.add_subparsers(title="requests", metavar="REQUEST", required=True)

    def add(command: str, summary: str, *, named: bool = True) -> argparse.ArgumentParser:
        request = requests.add_parser(command, help=summary, description=summary)
        request.set_defaults(op=command.replace("-", "_"))
        _add_shared_options(request)
        if named:
            request.add_argument("name", type=_text, metavar="NAME", help="NAME or ZONE/NAME")
        return request

    add("stats", "load and head counts", named=False)

    add("metrics", "the same for Prometheus", named=False)

    add("zones", "the open zones and instances", named=False)

    units = add("units", "list the units", named=False)
    units.add_argument("--zone", type=_text)
    units.add_argument("--kind", choices=["player", "monster", "npc"])
    units.add_argument("--state", choices=["idle", "combat", "returning", "dead"])

    add("inspect", "one unit's tables, stats and mailbox")

    why = add("why", "why it attacks whom it does, or who keeps it in combat")
    why.add_argument(
        "about", nargs="?", type=_text, metavar="ABOUT", help="target, hate, hits, a stat or a unit"
    )

    watch = add("watch", "stream events and mailbox messages", named=False)
    for option, example in (("unit", "NAME"), ("kind", "KIND")):
        watch.add_argument(
            f"--{option}",
            dest=f"{option}s",
            action="append",
            type=_text,
            metavar=example,
            help=f"only this {option}; may be repeated",
        )
    watch.add_argument("--count", type=whole_number(1, 10**9), metavar="N", help="stop after N")

    spawn = add("spawn", "add a monster or an NPC", named=False)
    spawn.add_argument("unit", type=_text, metavar="UNIT", help="a unit's id in the content")
    _add_position(spawn, optional=False)
    for option in ("--zone", "--name", "--team"):
        spawn.add_argument(option, type=_text)

    add("kill", "kill a unit")

    teleport = add("teleport", "move a unit to a position, an entry or another zone")
    _add_position(teleport, optional=True)
    for option in ("--zone", "--instance", "--entry"):
        teleport.add_argument(option, type=_text)

    add("kick", "log a player out and close its connection")

    set_hate = add("set-hate", "set a monster's hate for a unit; 0 removes the entry")
    set_hate.add_argument("target", type=_text, metavar="TARGET")
    set_hate.add_argument("value", type=whole_number(0, MAX_AMOUNT), metavar="VALUE")

    add("reload", "load the content again, if it is sound", named=False)

    add("reset", "make a monster drop its table and go home")

    add("character", "a player's character, in the world or not")

    character = add("set-character", "set a player's level, equipment or skills")
    character.add_argument("--level", type=whole_number(1, 10_000), metavar="N")
    for option in ("--equipment", "--skills"):
        character.add_argument(option, type=id_list, metavar="ID,ID")

    drain = add("drain", "have a worker give its zones away, and stop", named=False)
    drain.add_argument("worker", type=_text, metavar="WORKER", help="its name or its pid")
    drain.add_argument(
        "--seconds", type=real_number, metavar="N", help="how long fights may go on; default: 600"
    )

    kills = add("kills", "read the kill feed", named=False)
    kills.add_argument("--after", type=whole_number(0, MAX_REF), metavar="CURSOR")
    kills.add_argument("--limit", type=whole_number(1, 10_000), metavar="N", help="default: 1000")
    kills.add_argument("--follow", action="store_true", help="go on, a kill a line")


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    """These are taken both before and after the request."""
    for option, kind, example, meaning in (
        ("--data", Path, "DIR", f"the server's own folder; default: {DEFAULT_DATA}"),
        ("--socket", Path, "PATH", f"default: {ADMIN_SOCKET_NAME} in --data"),
        ("--url", str, "URL", "an admin port in place of the socket: tcp://H:N or tls://H:N"),
        ("--token-file", Path, "FILE", f"its token; default: {ADMIN_TOKEN_NAME} in --data"),
        ("--ca", Path, "FILE", "the certificate that a tls:// port's is checked against"),
    ):
        parser.add_argument(
            option, type=kind, default=argparse.SUPPRESS, metavar=example, help=meaning
        )
    parser.add_argument(
        "--json", action="store_true", default=argparse.SUPPRESS, help="print JSON, not tables"
    )


def _add_position(parser: argparse.ArgumentParser, *, optional: bool) -> None:
    for axis in "xy":
        parser.add_argument(
            axis, type=real_number, metavar=axis.upper(), nargs="?" if optional else None
        )


def _text(argument: str) -> str:
    if not argument.isprintable():
        raise argparse.ArgumentTypeError(f"{argument!r} is not printable text")
    return argument


def _path_in(variable: str, default: Path) -> Path:
    """The server's own variables, so that one environment suits both."""
    return Path(os.environ.get(variable) or default)


def _run(args: argparse.Namespace) -> int:
    fields = {k: v for k, v in vars(args).items() if k not in _NOT_SENT and v is not None}
    if getattr(args, "x", None) is not None:
        if args.y is None:
            raise UsageError("a position needs both X and Y")
        fields["at" if args.op == "spawn" else "to"] = [args.x, args.y]
    data = args.data or _path_in("AGGRO_DATA", DEFAULT_DATA)
    args.socket = args.socket or _path_in("AGGRO_ADMIN_SOCKET", data / ADMIN_SOCKET_NAME)
    args.token_file = args.token_file or _path_in("AGGRO_ADMIN_TOKEN_FILE", data / ADMIN_TOKEN_NAME)
    where = args.url or args.socket
    try:
        uvloop.run(_converse(args, fields))
    except Refusal as refusal:
        raise UsageError(refusal.message) from None
    except TimeoutError:
        raise UsageError(f"the server gave no answer within {_ANSWER_SECONDS} s") from None
    except (FileNotFoundError, ConnectionRefusedError):
        message = f"no server is listening at {where}; start one, or give --data, --socket or --url"
        raise UsageError(message) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"{where}: {cause_of(error)}") from None
    return SUCCESS


async def _converse(args: argparse.Namespace, fields: dict[str, Any]) -> None:
    async with contextlib.AsyncExitStack() as stack:
        async with asyncio.timeout(_ANSWER_SECONDS):
            client = await stack.enter_async_context(_connection(args))
            result = await client.request(args.op, **fields)
        if args.op == "watch":
            await _watch(client, args)
        elif getattr(args, "follow", False):
            await _follow(client, result, args)
        else:
            print(json_line(result) if args.json else admin.render(args.op, result))


def _connection(args: argparse.Namespace) -> contextlib.AbstractAsyncContextManager[AdminClient]:
    if args.url is None:
        return connect_admin(args.socket)
    try:
        url = urlsplit(args.url)
        if url.scheme not in ("tcp", "tls", "http", "https") or not url.hostname or not url.port:
            raise ValueError
    except ValueError:
        raise UsageError(f"{args.url!r} is not like tcp://HOST:PORT or tls://HOST:PORT") from None
    try:
        secure = url.scheme in ("tls", "https")
        tls = ssl.create_default_context(cafile=args.ca) if secure else None
    except OSError as error:
        raise UsageError(f"cannot use {args.ca}: {cause_of(error)}") from None
    return connect_admin((url.hostname, url.port), token=read_admin_token(args.token_file), tls=tls)


async def _follow(client: AdminClient, page: dict[str, Any], args: argparse.Namespace) -> None:
    while True:
        for kill in page["kills"]:
            print(json_line(kill) if args.json else admin.kill_line(kill), flush=True)
        page = await client.request("kills", after=page["cursor"], wait=30)


async def _watch(client: AdminClient, args: argparse.Namespace) -> None:
    note("watching; Ctrl-C stops")
    shown = 0
    while shown != args.count:
        event = await client.next_line()
        if args.json or args.kinds or not is_routine(event):
            print(json_line(event) if args.json else timeline_line(event), flush=True)
            shown += 1
