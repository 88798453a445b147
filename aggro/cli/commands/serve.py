"""`aggro serve`."""

import argparse
import asyncio
import contextlib
import gc
import logging
import secrets
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

import uvloop

from actors.world.world import World
from aggro.cli import server_options
from aggro.cli.cluster_options import add_lease_option
from aggro.cli.commands.keys import data_folder
from aggro.cli.common import SUCCESS, Subcommands, whole_number
from aggro.cli.environment import allow_environment
from aggro.cli.supervision import process
from aggro.cli.supervision.logs import server_logs
from aggro.cli.supervision.private_broker import FOLDER_NAME
from aggro.cli.supervision.supervisor import supervise
from aggro.content.bundle import load_bundle
from aggro.content.compile.extensions import load_extensions
from aggro.content.loader import collector_paused
from net.server import Server, serve
from net.storage.sqlite import STORE_NAME

logger = logging.getLogger("aggro.server")


def register(subcommands: Subcommands) -> None:
    parser = subcommands.add_parser("serve", help="run the server")
    server_options.add_content_options(parser)
    server_options.add_guests_and_watch(parser)
    server_options.add_server_options(parser)
    group = parser.add_argument_group("more than one process")
    group.add_argument(
        "--workers", type=whole_number(1, 256), metavar="N", help="spread the zones over N workers"
    )
    add_lease_option(group)
    allow_environment(parser)
    parser.set_defaults(run=lambda args: uvloop.run(_run(args)))


async def _run(args: argparse.Namespace) -> int:
    if args.workers is not None:
        return await supervise(args)
    async with running_server(args, args.content, guests=args.guests) as (server, stopping):
        process.announce(server, f"with seed {server.world.seed}")
        if (args.data / FOLDER_NAME).exists():
            logger.warning("what was saved here under --workers is not seen by a single process")
        if args.watch:
            await process.reload_on_change(args.content, server.reloader, stopping)
        await stopping.wait()
    return SUCCESS


@contextlib.asynccontextmanager
async def running_server(
    args: argparse.Namespace, content: Path, *, guests: bool
) -> AsyncIterator[tuple[Server, asyncio.Event]]:
    """The server, and an event that is set when a signal asks it to stop."""
    extensions = load_extensions(getattr(args, "extend", ()))
    load = partial(load_bundle, content, extensions, with_source=args.record is not None)
    with collector_paused():
        edition = load()
        # Free what loading has left behind, so that the monsters can use its memory.
        gc.collect()
    settings = server_options.settings_from(args, guests=guests)
    with server_logs(args.log_format) as health:
        for warning in edition.warnings:
            logger.warning("%s", warning)
        world = World(edition.content, secrets.randbits(32) if args.seed is None else args.seed)
        with collector_paused():
            world.populate()
            # The world lives as long as the process, so the collector need never walk it.
            gc.freeze()
        process.allow_many_sockets()
        stopping = process.stop_on_signal()
        process.renew_certificate_on_signal(settings.tls, args)
        async with serve(
            world,
            settings,
            store_path=data_folder(args.data) / STORE_NAME,
            load=load,
            save_seconds=args.save_seconds,
            record=process.record_from(args, edition),
            health=health,
        ) as server:
            yield server, stopping
        logger.info("stopped")
