"""`aggro serve`."""

import asyncio
import contextlib
import gc
import logging
import secrets
from collections.abc import AsyncIterator

from actors.world.world import World
from aggro.cli import server_options
from aggro.cli.cluster_options import lease_option
from aggro.cli.common import SUCCESS, whole_number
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
from aggro.content.bundle import ContentFiles
from aggro.content.loader import collector_paused
from net import server as single_process
from net.process import system
from net.server import Server
from net.storage.sqlite import STORE_NAME

logger = logging.getLogger("aggro.server")


@command(
    "serve",
    "run the server",
    *server_options.CONTENT_OPTIONS,
    *server_options.GUESTS_AND_WATCH,
    *server_options.gateway_options(),
    *server_options.WORLD_OPTIONS,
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
        return await supervise(args)
    files = process.content_files(args, with_source=args.record is not None)
    async with running_server(args, files, guests=args.guests) as (server, stopping):
        process.announce(server, f"with seed {server.world.seed}")
        if args.watch:
            await process.reload_on_change(files, server.reloader, stopping)
        await stopping.wait()
    return SUCCESS


@contextlib.asynccontextmanager
async def running_server(
    args: Args, files: ContentFiles, *, guests: bool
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
        world = World(bundle.content, secrets.randbits(32) if args.seed is None else args.seed)
        with collector_paused():
            world.populate()
            # The world lives as long as the process, so the collector need never walk it.
            gc.freeze()
        stopping = process.stop_on_signal()
        process.renew_certificate_on_signal(settings.tls, args)
        async with single_process.serve(
            world,
            settings,
            store_path=data_folder(args.data) / STORE_NAME,
            load=files.load,
            save_seconds=args.save_seconds,
            record=process.record_from(args, bundle),
            health=health,
        ) as server:
            yield server, stopping
        logger.info("stopped")
