"""`aggro serve --workers N`: a private broker, a gateway and workers, kept running."""

import asyncio
import contextlib
import json
import logging
import os
import signal
import sys
import time

from aggro.cli import server_options
from aggro.cli.cluster_options import require_extra
from aggro.cli.commands.cluster import keep_running_content
from aggro.cli.commands.import_store import import_folder
from aggro.cli.common import BAD_INPUT, SUCCESS
from aggro.cli.keys import data_folder
from aggro.cli.options import (
    Args,
)
from aggro.cli.supervision import process
from aggro.cli.supervision.children import Child, stop_children
from aggro.cli.supervision.logs import server_logs
from aggro.cli.supervision.private_broker import (
    PrivateBroker,
    free_port,
    private_broker,
    require_nats_server,
)
from net.storage.folder import locked
from net.storage.sqlite import STORE_NAME, Store

logger = logging.getLogger("aggro.server")

_POLL_SECONDS = 0.05
_START_SECONDS = 20
# With the broker's share, this stays within the 5 s that a stop may take.
_STOP_SECONDS = 3.6


async def supervise(args: Args) -> int:
    require_extra()
    program = require_nats_server()
    bundle = process.content_files(args, with_source=True).load()
    # The gateway would find these faults too, but only after everything else had started.
    server_options.settings_from(args, guests=args.guests)
    args.port = args.port or free_port(args.host)
    if args.admin_port == 0:
        args.admin_port = free_port(args.admin_host)
    with server_logs(args.log_format), locked(data_folder(args.data)):
        for warning in bundle.warnings:
            logger.warning("%s", warning)
        stopping = process.stop_on_signal()
        async with private_broker(program, args.data) as broker:
            await _prepare(broker, args)
            keep_running_content(broker.folder / "content.json", bundle)
            del bundle
            children: list[Child] = []
            try:
                children.append(_start("gateway", args, broker))
                for index in range(args.workers):
                    children.append(_start("worker", _nth(args, index), broker))
                if args.tls_cert is not None:
                    gateway, loop = children[0], asyncio.get_running_loop()
                    hang_up = signal.SIGHUP
                    loop.add_signal_handler(hang_up, lambda: gateway.process.send_signal(hang_up))
                status = await _keep_alive(children, broker.child, stopping)
            finally:
                await stop_children(children, _STOP_SECONDS)
        logger.info("stopped")
    return status


async def _prepare(private: PrivateBroker, args: Args) -> None:
    from net.cluster.broker import BrokerSettings, connect, forget_leases

    settings = BrokerSettings(urls=(private.url,), lease_seconds=args.lease_seconds)
    await forget_leases(settings)
    imported, path = private.folder / "imported", args.data / STORE_NAME
    if not path.exists():
        return
    if not imported.exists():
        async with connect(settings, "import") as broker:
            done = await import_folder(broker, args.data, args.max_kills_kept, logger.info)
        logger.info("%s", done)
        imported.touch()
        return
    # Version 0.1 let a single process play on from the store after it had been imported.
    with contextlib.closing(Store(path)) as store:
        if store.last_saved_at() > imported.stat().st_mtime:
            logger.warning(
                "%s has saves from after it was imported, which the cluster does not see. To go on "
                "from them, move %s away; to silence this, move the store away",
                *(path, private.folder),
            )


async def _keep_alive(children: list[Child], broker: Child, stopping: asyncio.Event) -> int:
    firsts, began = [child.process for child in children], time.monotonic()
    while not stopping.is_set():
        # One that cannot start has said why. The gateway opens its port only once zones are up.
        starting = firsts if time.monotonic() - began < _START_SECONDS else firsts[:1]
        if any(first.poll() == BAD_INPUT for first in starting):
            return BAD_INPUT
        for child in (broker, *children):
            child.keep_alive()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await stopping.wait()
    return SUCCESS


def _nth(args: Args, index: int) -> Args:
    own = Args(**vars(args))
    own.seed = None if args.seed is None else (args.seed + index) % 2**53
    own.record = args.record and args.record.with_name(f"{args.record.name}.worker{index + 1}")
    return own


def _start(role: str, args: Args, broker: PrivateBroker) -> Child:
    settings = {name: value for name, value in vars(args).items() if value is not None}
    settings["running_content"] = broker.folder / "content.json"
    # The password goes in the environment, which other users cannot read, unlike a command line.
    environment = {name: text for name, text in os.environ.items() if not name.startswith("AGGRO_")}
    environment["AGGRO_NATS"] = broker.url
    environment["AGGRO_INHERIT"] = json.dumps(settings, default=str)
    # -P keeps a game's own folder called `net` or `protocol` from being imported in our place.
    line = [sys.executable, "-P", "-m", "aggro", role]
    return Child(role, line, environment, at_first={"AGGRO_EXPECT_WORKERS": str(args.workers)})
