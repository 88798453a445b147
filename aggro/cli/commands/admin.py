"""`aggro admin`."""

import asyncio
import contextlib
import itertools
import os
import ssl
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from aggro.cli.clip import save_clips
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    DEFAULT_DATA,
    SUCCESS,
    UsageError,
    duration,
    json_line,
    note,
    real_number,
    whole_number,
)
from aggro.cli.keys import ADMIN_TOKEN_NAME, read_admin_token
from aggro.cli.loadout_options import json_value, loadout_options
from aggro.cli.options import (
    Args,
    Group,
    argument,
    command,
    one_of,
    option,
)
from aggro.cli.output.admin import kill_line, render
from aggro.cli.output.timeline import is_routine, timeline_line
from aggro.client.admin import AdminClient, connect_admin
from aggro.client.errors import Refused
from combat.rounding import MAX_AMOUNT
from net.errors import cause_of
from net.process import system
from protocol.values import MAX_REF

_ANSWER_SECONDS = 120
# These are taken both before and after the request.
_SHARED = [
    option("--data", "DIR", Path, help=f"the server's own folder; default: {DEFAULT_DATA}"),
    option("--socket", "PATH", Path, help=f"default: {ADMIN_SOCKET_NAME} in --data"),
    option("--url", "URL", help="an admin port in place of the socket: tcp://H:N or tls://H:N"),
    option("--token-file", "FILE", Path, help=f"its token; default: {ADMIN_TOKEN_NAME} in --data"),
    option("--ca", "FILE", Path, help="the certificate that a tls:// port's is checked against"),
    option("--json", help="print JSON, not tables"),
]
_NOT_SENT = ("op", "count", "follow", "file", "x", "y", *(each.name for each in _SHARED))

admin = Group(
    "admin",
    help="Observe and steer a running server.",
    short_help="observe and steer a running server",
    params=[*_SHARED],
    subcommand_metavar="REQUEST [ARGS]...",
)


def _request(name: str, summary: str, *params: click.Parameter) -> None:
    """Adds a subcommand that sends the request of that name, with its values as the fields."""

    @command(name, summary, *params, *_SHARED)
    def send(args: Args) -> int:
        before = click.get_current_context().parent
        assert before is not None
        for shared, value in before.params.items():
            setattr(args, shared, getattr(args, shared) or value)
        args.op = name.replace("-", "_")
        return _run(args)

    admin.add_command(send)


def _text(text: str) -> str:
    # A name may hold more than `isprintable` allows, so the rest is left to the server.
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise ValueError(f"{text!r} is not printable text")
    return text


def _texts(*flags: str) -> list[click.Option]:
    return [option(flag, flag.removeprefix("--").upper(), _text) for flag in flags]


def _position(*, required: bool) -> list[click.Argument]:
    return [argument(axis, real_number, required=required) for axis in "xy"]


_NAME = argument("name", _text, help="NAME or ZONE/NAME")

_request("stats", "load and head counts")
_request("metrics", "the same for Prometheus")
_request("zones", "the open zones and instances")
_request("encounters", "list the encounters", *_texts("--zone"))
_request(
    "units",
    "list the units",
    *_texts("--zone"),
    option("--kind", "player|monster|npc", one_of(["player", "monster", "npc"])),
    option(
        "--state", "idle|combat|returning|dead", one_of(["idle", "combat", "returning", "dead"])
    ),
)
_request("inspect", "one unit's tables, stats and mailbox", _NAME)
_request(
    "why",
    "why it attacks whom it does, or who keeps it in combat",
    _NAME,
    argument("about", _text, required=False, help="target, hate, hits, a stat or a unit"),
)
_request(
    "watch",
    "stream events and mailbox messages",
    option(
        "--unit", "NAME", _text, dest="units", multiple=True, help="only this unit; may be repeated"
    ),
    option(
        "--kind", "KIND", _text, dest="kinds", multiple=True, help="only this kind; may be repeated"
    ),
    option("--count", "N", whole_number(1, 10**9), help="stop after N"),
)
_request(
    "spawn",
    "add a monster or an NPC",
    argument("unit", _text, help="a unit's id in the content"),
    *_position(required=True),
    *_texts("--zone", "--name", "--team"),
)
_request("open", "open a door", argument("door", _text), *_texts("--zone"))
_request("close", "shut a door", argument("door", _text), *_texts("--zone"))
_request("kill", "kill a unit", _NAME)
_request(
    "teleport",
    "move a unit to a position, an entry or another zone",
    _NAME,
    *_position(required=False),
    *_texts("--zone", "--instance", "--entry"),
)
_request("kick", "log a player out and close its connection", _NAME)
_request(
    "set-hate",
    "set a monster's hate for a unit; 0 removes the entry",
    _NAME,
    argument("target", _text),
    argument("value", whole_number(0, MAX_AMOUNT)),
)
_request("reload", "load the content again, if it is sound")
_request("reset", "make a monster drop its table and go home, or wipe an encounter", _NAME)
_request("character", "a player's character, in the world or not", _NAME)
_request(
    "set-character",
    "set a player's level, equipment, skills, label or party",
    _NAME,
    *loadout_options(),
)
_KEY = option("--key", "KEY", _text, help="a request whose key has been used does nothing")
_request(
    "cast",
    "have a unit cast any skill",
    _NAME,
    argument("skill", _text),
    argument("target", _text, required=False),
    _KEY,
)
_request("buff", "give a unit a buff", _NAME, argument("buff", _text), _KEY)
_request("unbuff", "take a buff from a unit", _NAME, argument("buff", _text), _KEY)
_request(
    "revive",
    "raise a dead unit in place",
    _NAME,
    option("--percent", "N", real_number, help="of its health and mana; default: 100"),
    _KEY,
)
_request(
    "send",
    "send a message to players",
    argument("type", _text),
    argument("payload", json_value, required=False, help="the message's data"),
    *_texts("--to", "--zone", "--party", "--near"),
    option("--radius", "METRES", real_number, help="for --near; default: the zone's view"),
)
_request(
    "messages",
    "stream the messages that clients send",
    option("--count", "N", whole_number(1, 10**9), help="stop after N"),
)
_request(
    "drain",
    "have a worker give its zones away, and stop",
    argument("worker", _text, help="its name or its pid"),
    option("--seconds", "N", real_number, help="how long fights may go on; default: 600"),
)
_request(
    "clip",
    "save the last seconds of the server's recording, to replay alone",
    argument("file", Path),
    option("--seconds", "N", duration, default=60, help="at least this many; default: 60"),
    option("--zone", "ZONE", _text, help="in a cluster: only from the worker that has it"),
)
_request(
    "kills",
    "read the kill feed",
    option("--after", "CURSOR", whole_number(0, MAX_REF)),
    option("--limit", "N", whole_number(1, 10_000), help="default: 1000"),
    option("--follow", help="go on, a kill a line"),
)


def _path_in(variable: str, default: Path) -> Path:
    """The server's own variables, so that one environment suits both."""
    return Path(os.environ.get(variable) or default)


def _run(args: Args) -> int:
    fields = {k: v for k, v in vars(args).items() if k not in _NOT_SENT and v not in (None, ())}
    if "payload" in fields:
        # `--data` is the server's folder.
        fields["data"] = fields.pop("payload")
    if getattr(args, "x", None) is not None:
        if args.y is None:
            raise UsageError("a position needs both X and Y")
        fields["at" if args.op == "spawn" else "to"] = [args.x, args.y]
    data = args.data or _path_in("AGGRO_DATA", DEFAULT_DATA)
    args.socket = args.socket or _path_in("AGGRO_ADMIN_SOCKET", data / ADMIN_SOCKET_NAME)
    args.token_file = args.token_file or _path_in("AGGRO_ADMIN_TOKEN_FILE", data / ADMIN_TOKEN_NAME)
    where = args.url or args.socket
    try:
        system.run(_converse(args, fields))
    except Refused as refused:
        raise UsageError(refused.message) from None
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


async def _converse(args: Args, fields: dict[str, Any]) -> None:
    async with contextlib.AsyncExitStack() as stack:
        async with asyncio.timeout(_ANSWER_SECONDS):
            client = await stack.enter_async_context(_connection(args))
            result = await client.request(args.op, **fields)
        if args.op == "watch":
            await _watch(client, args)
        elif args.op == "messages":
            await _print_messages(client, args.count)
        elif args.op == "clip":
            await save_clips(client, result, args)
        elif getattr(args, "follow", False):
            await _follow(client, result, args)
        else:
            print(json_line(result) if args.json else render(args.op, result))


def _connection(args: Args) -> contextlib.AbstractAsyncContextManager[AdminClient]:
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


async def _follow(client: AdminClient, page: dict[str, Any], args: Args) -> None:
    while True:
        for kill in page["kills"]:
            print(json_line(kill) if args.json else kill_line(kill), flush=True)
        page = await client.request("kills", after=page["cursor"], wait=30)


async def _watch(client: AdminClient, args: Args) -> None:
    note("watching; Ctrl-C stops")
    shown = 0
    while shown != args.count:
        event = await client.next_line()
        if args.json or args.kinds or not is_routine(event):
            print(json_line(event) if args.json else timeline_line(event), flush=True)
            shown += 1


async def _print_messages(client: AdminClient, count: int | None) -> None:
    note("listening; Ctrl-C stops")
    for _ in itertools.islice(itertools.count(), count):
        print(json_line(await client.next_line()), flush=True)
