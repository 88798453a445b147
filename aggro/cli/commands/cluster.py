"""`aggro gateway` and `aggro worker`."""

import asyncio
import gc
import json
import logging
import os
import secrets
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import click

from aggro.cli import server_options
from aggro.cli.cluster_options import BROKER_OPTIONS, broker_settings
from aggro.cli.common import BAD_INPUT, FAILED, SUCCESS, UsageError, whole_number
from aggro.cli.options import (
    Args,
    command,
    setting,
)
from aggro.cli.supervision import process
from aggro.cli.supervision.logs import server_logs
from aggro.content.bundle import ContentFiles, build, digests
from net.cluster.process import process_name
from net.errors import cause_of
from net.hosting.reloader import ContentBundle
from net.process import system
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")


def _inherit(ctx: click.Context, _: click.Parameter, values: object) -> None:
    if isinstance(values, dict):
        ctx.default_map = values


# For the children of `serve --workers`. They take its settings as their defaults and wait for each
# other. One that is restarted takes the running content, even if the files have been edited since.
_CHILD_OPTIONS = [
    setting("--inherit", "JSON", json.loads, hidden=True, is_eager=True, callback=_inherit),
    setting("--expect-workers", "N", whole_number(0, 999), default=0, hidden=True),
    setting("--running-content", "FILE", Path, hidden=True),
]


@command(
    "gateway",
    "hold a cluster's game and admin connections",
    *server_options.CONTENT_OPTIONS,
    *server_options.GUESTS_AND_WATCH,
    *server_options.gateway_options(),
    *server_options.PROCESS_OPTIONS,
    *BROKER_OPTIONS,
    *_CHILD_OPTIONS,
    epilog=server_options.ENVIRONMENT_NOTE,
)
def gateway(args: Args) -> int:
    return _run(_gateway, args)


@command(
    "worker",
    "run some of a cluster's zones",
    *server_options.CONTENT_OPTIONS,
    *server_options.WORLD_OPTIONS,
    *server_options.PROCESS_OPTIONS,
    *BROKER_OPTIONS,
    *_CHILD_OPTIONS,
    epilog="Each option can also be set in the environment: --nats as AGGRO_NATS.",
)
def worker(args: Args) -> int:
    return _run(_worker, args)


def keep_running_content(path: Path, bundle: ContentBundle) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(bundle.source, encoding="utf-8")
    draft.replace(path)


def _run(part: Callable[[Args], Coroutine[Any, Any, int]], args: Args) -> int:
    try:
        return system.run(part(args))
    except Refusal as refusal:
        raise UsageError(refusal.message) from None


def _content(args: Args) -> tuple[ContentBundle, ContentFiles]:
    files = process.content_files(args, with_source=True)
    if args.running_content is None:
        bundle = files.load()
    else:
        source = args.running_content.read_text(encoding="utf-8")
        bundle = ContentBundle(build(source, str(args.content), files.extensions), [], source)
    gc.collect()
    gc.freeze()
    return bundle, files


def _exit_at_once() -> None:
    """From any thread, with only a moment for the log to be written."""
    time.sleep(0.2)
    os._exit(FAILED)


async def _first_of(*events: asyncio.Event) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    for wait in waits:
        wait.cancel()


async def _gateway(args: Args) -> int:
    broker = broker_settings(args)
    from net.cluster.gateway.main import run_gateway

    def on_reload(new: ContentBundle) -> None:
        try:
            if args.running_content is not None:
                keep_running_content(args.running_content, new)
        except OSError as error:
            logger.error("cannot write %s: %s", args.running_content, cause_of(error))

    (bundle, files), name = _content(args), process_name("gateway")
    settings = server_options.settings_from(args, guests=args.guests)
    with server_logs(args.log_format, name) as health:
        for warning in bundle.warnings:
            logger.warning("%s", warning)
        async with run_gateway(
            broker,
            bundle,
            settings,
            name=name,
            load=files.load,
            extensions=list(digests(args.extend).values()),
            health=health,
            expected_workers=args.expect_workers,
            on_reload=on_reload,
        ) as gateway:
            stopping = process.stop_on_signal()
            process.renew_certificate_on_signal(settings.tls, args)
            process.announce(gateway, f"for the cluster {args.cluster}")
            async with asyncio.TaskGroup() as group:
                if args.watch:
                    group.create_task(process.reload_on_change(files, gateway.reloader, stopping))
                await _first_of(stopping, gateway.refused)
                stopping.set()
    return BAD_INPUT if gateway.refused.is_set() else SUCCESS


async def _worker(args: Args) -> int:
    broker = broker_settings(args)
    from net.cluster.worker.main import run_worker

    (bundle, files), name = _content(args), process_name("worker")
    with server_logs(args.log_format, name) as health:
        async with run_worker(
            broker,
            bundle,
            name=name,
            load=files.load,
            extensions=list(digests(args.extend).values()),
            seed=secrets.randbits(32) if args.seed is None else args.seed,
            limits=server_options.limits_from(args),
            save_seconds=args.save_seconds,
            health=health,
            record=process.record_from(args, bundle),
            expected_workers=args.expect_workers,
            give_up=_exit_at_once,
        ) as worker:
            stopping = process.stop_on_signal()
            if not args.expect_workers:
                logger.info("in the cluster %s, with seed %d", args.cluster, worker.world.seed)
            await _first_of(stopping, worker.drained, worker.refused)
        if not stopping.is_set():
            logger.info("its zones have gone to others, so it stops")
    return BAD_INPUT if worker.refused.is_set() else SUCCESS
