"""`aggro serve`."""

import asyncio
import contextlib
import gc
import logging
import secrets
from collections.abc import AsyncIterator
from functools import partial

from actors.runtime.collector import collector_paused
from actors.world.world import World
from aggro.cli import server_options
from aggro.cli.cluster_options import lease_option
from aggro.cli.common import SUCCESS, UsageError, whole_number
from aggro.cli.keys import data_folder
from aggro.cli.options import (
    Args,
    command,
    section,
    setting,
)
from aggro.cli.supervision import process
from aggro.cli.supervision.logs import server_logs
from aggro.cli.supervision.supervisor import supervise
from aggro.content.bundle import ContentFiles, build
from combat.definitions import Content
from net import server as single_process
from net.hosting.kept_fights import FILE_NAME, KeptFights
from net.process import system
from net.server import Server
from net.storage.sqlite import STORE_NAME

logger = logging.getLogger("aggro.server")

# How much longer a stop may take for writing the world.
_KEEPING_SECONDS = 25


@command(
    "serve",
    "run the server",
    *server_options.CONTENT_OPTIONS,
    *server_options.GUESTS_AND_WATCH,
    *server_options.gateway_options(),
    *server_options.WORLD_OPTIONS,
    setting("--keep-fights", help="after a clean stop, go on with the same fights"),
    *server_options.PROCESS_OPTIONS,
    *section(
        "More than one process",
        setting("--workers", "N", whole_number(1, 256), help="spread the zones over N workers"),
        lease_option(),
    ),
    epilog=server_options.ENVIRONMENT_NOTE,
)
def serve(args: Args) -> int:
    return system.run(_run(args))


async def _run(args: Args) -> int:
    if args.workers is not None:
        if args.keep_fights:
            raise UsageError("--keep-fights is for one process; drain workers one by one instead")
        return await supervise(args)
    files = process.content_files(args, with_source=args.record is not None or args.keep_fights)
    running = running_server(args, files, guests=args.guests, keep_fights=args.keep_fights)
    async with running as (server, stopping):
        process.announce(server, f"with seed {server.world.seed}")
        if args.watch:
            await process.reload_on_change(files, server.reloader, stopping)
        await stopping.wait()
    return SUCCESS


@contextlib.asynccontextmanager
async def running_server(
    args: Args, files: ContentFiles, *, guests: bool, keep_fights: bool = False
) -> AsyncIterator[tuple[Server, asyncio.Event]]:
    """The server, and an event that is set when a signal asks it to stop."""
    with collector_paused():
        bundle = files.load()
        # Free what loading has left behind, so that the monsters can use its memory.
        gc.collect()
    settings = server_options.settings_from(args, guests=guests)
    with server_logs(args.log_format) as health:
        for warning in bundle.warnings:
            logger.warning("%s", warning)
        folder, fights = data_folder(args.data), None
        if keep_fights:
            earlier = partial(build, origin=FILE_NAME, extensions=files.extensions)
            fights = KeptFights(folder, bundle, earlier)
        stopping = process.stop_on_signal(_KEEPING_SECONDS if keep_fights else 0)
        process.renew_certificate_on_signal(settings.tls, args)
        async with single_process.serve(
            partial(_new_world, bundle.content, args.seed),
            settings,
            store_path=folder / STORE_NAME,
            load=files.load,
            save_seconds=args.save_seconds,
            record=process.record_from(args, bundle),
            fights=fights,
            health=health,
        ) as server:
            # A restored world lives as long as the process too.
            gc.freeze()
            yield server, stopping
        logger.info("stopped")


def _new_world(content: Content, seed: int | None) -> World:
    world = World(content, secrets.randbits(32) if seed is None else seed)
    with collector_paused():
        world.populate()
        # The world lives as long as the process, so the collector need never walk it.
        gc.freeze()
    return world
