"""What every long-running process does: its signals and its content."""

import asyncio
import contextlib
import logging
import math
import os
import signal
import ssl
import threading
from functools import partial

from aggro.cli.common import FAILED, UsageError
from aggro.cli.options import (
    Args,
)
from aggro.cli.server_options import load_certificate
from aggro.content.bundle import ContentFiles, digests
from aggro.content.compile.extensions import load_extensions
from aggro.content.source.folder import changes
from combat.ticks import TICKS_PER_SECOND
from net.hosting.reloader import ContentBundle, Reloader
from net.listeners import Listeners
from net.process import system
from net.replay.file_writer import Retention
from net.replay.recorder import recording
from net.server import StartRecording
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

_EXIT_SECONDS = 4.7


def stop_on_signal(extra_seconds: float = 0) -> asyncio.Event:
    """Set by a signal to stop. The process then ends within 5 s, even if a tick or a disk hangs."""
    stopping = asyncio.Event()

    def start_countdown() -> None:
        last_resort = threading.Timer(_EXIT_SECONDS + extra_seconds, os._exit, [FAILED])
        last_resort.daemon = True
        last_resort.start()

    system.on_signals(["SIGINT", "SIGTERM", "SIGBREAK"], stopping.set, start_countdown)
    # A closed terminal must not lose what is unsaved, nor stop a server that is under nohup.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        system.on_signals(["SIGHUP"], stopping.set, start_countdown)
    return stopping


def renew_certificate_on_signal(tls: ssl.SSLContext | None, args: Args) -> None:
    def renew(context: ssl.SSLContext) -> None:
        try:
            load_certificate(context, args)
            logger.info("read %s again", args.tls_cert)
        except UsageError as error:
            logger.error("%s; the old certificate stays", error)

    if tls is not None:
        system.on_signals(["SIGHUP"], partial(renew, tls))


def record_from(args: Args, bundle: ContentBundle) -> StartRecording | None:
    megabytes, hours = args.record_max_mb, args.record_max_hours
    if args.record is None:
        if megabytes or hours:
            raise UsageError(f"--record-max-{'mb' if megabytes else 'hours'} needs --record")
        return None
    return partial(
        recording,
        path=args.record,
        source=bundle.source,
        extensions=digests(getattr(args, "extend", ())),
        checkpoint_seconds=args.checkpoint_seconds,
        retention=Retention(
            max_bytes=(megabytes or math.inf) * 10**6,
            max_ticks=(hours or math.inf) * 3600 * TICKS_PER_SECOND,
        ),
    )


def announce(listeners: Listeners, detail: str) -> None:
    settings = listeners.gateway.settings
    logger.info("serving %s %s", listeners.url, detail)
    logger.info("play at %s", listeners.page_url)
    logger.info("admin socket: %s", listeners.admin_path)
    if listeners.console_url is not None:
        logger.info("admin port and console: %s", listeners.console_url)
    if not settings.guests:
        logger.info("players need a token, as from `aggro token`; --guests lets anybody in")


def content_files(args: Args, *, with_source: bool) -> ContentFiles:
    return ContentFiles(args.content, load_extensions(args.extend), args.encoding, with_source)


async def reload_on_change(
    files: ContentFiles, reloader: Reloader, stopping: asyncio.Event
) -> None:
    async for _ in changes(files.stamp, stopping):
        # The reloader has logged why.
        with contextlib.suppress(Refusal):
            await reloader.reload()
