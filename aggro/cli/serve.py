"""`aggro serve`."""

import argparse
import asyncio
import contextlib
import gc
import logging
import resource
import secrets
import signal
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path

import uvloop
import watchfiles

from actors.world import World
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    DEFAULT_DATA,
    SUCCESS,
    Subcommands,
    UsageError,
    add_extend_option,
    seed_number,
    warn,
    whole_number,
)
from aggro.content.loader import Loaded, collector_paused, is_content_file, load
from aggro.demo import DEMO_WORLD
from aggro.extensions import load_extensions
from combat.definitions import Content
from net.bot import DEFAULT_PORT
from net.server import Server, serve
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

_OPEN_FILES = 65_536
# How long the files must be left alone before they are read, so that a save is complete.
_QUIET_MILLISECONDS = 200


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("serve", help="run the server")
    parser.add_argument(
        "content",
        nargs="?",
        type=Path,
        default=DEMO_WORLD,
        metavar="CONTENT",
        help="a file or a folder; default: the demo world",
    )
    parser.add_argument("--guests", action="store_true", help="let anybody join under any name")
    parser.add_argument("--watch", action="store_true", help="reload the content when it is saved")
    add_extend_option(parser)
    add_server_options(parser)
    parser.set_defaults(run=_run)


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: %(default)s")
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=DEFAULT_PORT,
        metavar="N",
        help="0 picks a free one; default: %(default)s",
    )
    parser.add_argument(
        "--admin-socket", type=Path, metavar="PATH", help=f"default: {ADMIN_SOCKET_NAME} in --data"
    )
    parser.add_argument(
        "--data",
        type=Path,
        default=DEFAULT_DATA,
        metavar="DIR",
        help="the server's own folder; default: %(default)s",
    )
    parser.add_argument("--seed", type=seed_number, metavar="N", help="default: a random one")


def _run(args: argparse.Namespace) -> int:
    async def run() -> None:
        source = partial(load, args.content, load_extensions(args.extend))
        async with running_server(args, source, guests=args.guests) as (server, stopping):
            logger.info("serving %s with seed %d", server.url, server.world.seed)
            logger.info("admin socket: %s", server.admin_path)
            if not args.guests:
                logger.warning("no player can join without --guests")
            if args.watch:
                await _reload_on_change(args.content, server, stopping)
            await stopping.wait()
        logger.info("stopped")

    uvloop.run(run())
    return SUCCESS


@contextlib.asynccontextmanager
async def running_server(
    args: argparse.Namespace, source: Callable[[], Loaded], *, guests: bool
) -> AsyncIterator[tuple[Server, asyncio.Event]]:
    """The server, and an event that is set when a signal asks it to stop."""

    def read() -> tuple[Content, list[str]]:
        content, warnings, _ = source()
        return content, [str(warning) for warning in warnings]

    content, warnings = read()
    warn(warnings)
    world = World(content, secrets.randbits(32) if args.seed is None else args.seed)
    # Free what loading has left behind, so that the monsters can use its memory.
    gc.collect()
    with collector_paused():
        world.populate()
        # The world lives as long as the process, so the collector need never walk it.
        gc.freeze()
    allow_many_sockets()
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with serve(
        world,
        host=args.host,
        port=args.port,
        admin_path=_admin_path(args),
        guests=guests,
        load=read,
    ) as server:
        yield server, stopping


async def _reload_on_change(content: Path, server: Server, stopping: asyncio.Event) -> None:
    content = content.resolve()
    # Even for one file, its folder is watched: editors save by putting a new file in its place.
    whole_folder = content.is_dir()

    def matters(_: watchfiles.Change, changed: str) -> bool:
        path = Path(changed)
        return is_content_file(path.relative_to(content)) if whole_folder else path == content

    watching = watchfiles.awatch(
        content if whole_folder else content.parent,
        watch_filter=matters,
        recursive=whole_folder,
        step=_QUIET_MILLISECONDS,
        stop_event=stopping,
    )
    try:
        async for _ in watching:
            # The reloader has logged why.
            with contextlib.suppress(Refusal):
                await server.reloader.reload()
    except (OSError, RuntimeError) as error:
        logger.error("cannot watch %s, so use `aggro admin reload`: %s", content, error)


def allow_many_sockets() -> None:
    """The usual soft limit on open files is 256 or 1,024, and each player takes one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _admin_path(args: argparse.Namespace) -> Path:
    path: Path | None = args.admin_socket
    data: Path = args.data
    if path is not None:
        return path
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the data folder {data}: {error.strerror}") from None
    return data / ADMIN_SOCKET_NAME
