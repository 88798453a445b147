"""`aggro gateway` and `aggro worker`."""

import argparse
import asyncio
import gc
import logging
import secrets
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from typing import Any

import uvloop

from aggro.cli import server_options
from aggro.cli.cluster_options import add_broker_options, broker_settings
from aggro.cli.common import BAD_INPUT, SUCCESS, Subcommands, UsageError, whole_number
from aggro.cli.environment import allow_environment
from aggro.cli.supervision import process
from aggro.cli.supervision.logs import server_logs
from aggro.content.bundle import build, digests, load_bundle
from aggro.content.compile.extensions import load_extensions
from net.errors import cause_of
from net.hosting.reloader import ContentBundle, Loader
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")


def register(subcommands: Subcommands) -> None:
    gateway = subcommands.add_parser("gateway", help="hold a cluster's game and admin connections")
    add_gateway_flags(gateway)
    gateway.set_defaults(run=partial(_run, _gateway))
    worker = subcommands.add_parser("worker", help="run some of a cluster's zones")
    add_worker_flags(worker)
    worker.set_defaults(run=partial(_run, _worker))
    for parser in (gateway, worker):
        add_broker_options(parser)
        # For `serve --workers`: its children wait for each other, and one that is restarted takes
        # the content that is running, even if the files have been edited since.
        hidden = argparse.SUPPRESS
        parser.add_argument("--expect-workers", type=whole_number(0, 999), default=0, help=hidden)
        parser.add_argument("--running-content", type=Path, help=hidden)
        allow_environment(parser)


def add_gateway_flags(parser: argparse.ArgumentParser) -> None:
    server_options.add_content_options(parser)
    server_options.add_guests_and_watch(parser)
    server_options.add_gateway_options(parser)
    server_options.add_process_options(parser)


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    server_options.add_content_options(parser)
    server_options.add_world_options(parser)
    server_options.add_process_options(parser)


def keep_running_content(path: Path, edition: ContentBundle) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(edition.source, encoding="utf-8")
    draft.replace(path)


def _run(
    part: Callable[[argparse.Namespace], Coroutine[Any, Any, int]], args: argparse.Namespace
) -> int:
    try:
        return uvloop.run(part(args))
    except Refusal as refusal:
        raise UsageError(refusal.message) from None


def _content(args: argparse.Namespace) -> tuple[ContentBundle, Loader]:
    extensions = load_extensions(args.extend)
    load = partial(load_bundle, args.content, extensions, with_source=True)
    if args.running_content is None:
        edition = load()
    else:
        source = args.running_content.read_text(encoding="utf-8")
        edition = ContentBundle(build(source, str(args.content), extensions), [], source)
    gc.collect()
    gc.freeze()
    return edition, load


async def _first_of(*events: asyncio.Event) -> None:
    waits = [asyncio.create_task(event.wait()) for event in events]
    await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    for wait in waits:
        wait.cancel()


async def _gateway(args: argparse.Namespace) -> int:
    broker = broker_settings(args)
    from net.cluster.gateway.main import run_gateway
    from net.cluster.worker.main import process_name

    def on_reload(new: ContentBundle) -> None:
        try:
            if args.running_content is not None:
                keep_running_content(args.running_content, new)
        except OSError as error:
            logger.error("cannot write %s: %s", args.running_content, cause_of(error))

    (edition, load), name = _content(args), process_name("gateway")
    settings = server_options.settings_from(args, guests=args.guests)
    process.allow_many_sockets()
    with server_logs(args.log_format, name) as health:
        for warning in edition.warnings:
            logger.warning("%s", warning)
        async with run_gateway(
            broker,
            edition,
            settings,
            name=name,
            load=load,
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
                    group.create_task(
                        process.reload_on_change(args.content, gateway.reloader, stopping)
                    )
                await _first_of(stopping, gateway.refused)
                stopping.set()
    return BAD_INPUT if gateway.refused.is_set() else SUCCESS


async def _worker(args: argparse.Namespace) -> int:
    broker = broker_settings(args)
    from net.cluster.worker.main import process_name, run_worker

    (edition, load), name = _content(args), process_name("worker")
    with server_logs(args.log_format, name) as health:
        async with run_worker(
            broker,
            edition,
            name=name,
            load=load,
            extensions=list(digests(args.extend).values()),
            seed=secrets.randbits(32) if args.seed is None else args.seed,
            limits=server_options.limits_from(args),
            save_seconds=args.save_seconds,
            health=health,
            record=process.record_from(args, edition),
            expected_workers=args.expect_workers,
        ) as worker:
            stopping = process.stop_on_signal()
            if not args.expect_workers:
                logger.info("in the cluster %s, with seed %d", args.cluster, worker.world.seed)
            await _first_of(stopping, worker.drained, worker.refused)
        if not stopping.is_set():
            logger.info("its zones have gone to others, so it stops")
    return BAD_INPUT if worker.refused.is_set() else SUCCESS
