"""Finds or makes a cluster's JetStream streams, and brings older ones up to this format.

A key-value bucket is a stream too. Each stream's description states its format:

    1  the first release's
    2  a character may have any further field, saves are numbered, and each worker writes its
       kills on a subject of its own

All that format 2 adds has a default, so an upgrade rewrites no value. The new description keeps
out older processes, which would drop the fields that they do not know.
"""

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import nats.errors
from nats.js import JetStreamContext
from nats.js import errors as js_errors
from nats.js.api import StreamConfig

from net.cluster.errors import Unreachable
from net.errors import StartError

# Of what is kept in the streams, and of what the processes say to each other.
FORMAT = 2
DESCRIPTION = f"aggro, format {FORMAT}"

# JetStream's codes for what passes by itself: too few nodes are up yet (10005, 10023), they are
# electing a leader (10008, 10009, 10118), or another process is making the same stream.
_PASSING = (10005, 10023, 10008, 10009, 10118, 10058)
_SUBJECTS_OVERLAP = 10065
_PATIENCE_SECONDS = 30
_RACE_SECONDS = 0.5
_RETRY_SECONDS = 0.1

T = TypeVar("T")


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try a step of starting up again, for as long as its failure is one that may pass."""
    began = time.monotonic()
    while True:
        try:
            return await attempt()
        except (nats.errors.Error, Unreachable) as error:
            if time.monotonic() - began >= _patience_for(error):
                raise
        await asyncio.sleep(_RETRY_SECONDS)


def _patience_for(error: Exception) -> float:
    # A stream that was just made is not found until every node has heard of it.
    if isinstance(error, Unreachable | nats.errors.TimeoutError | js_errors.NotFoundError):
        return _PATIENCE_SECONDS
    code = error.err_code if isinstance(error, js_errors.APIError) else None
    if code in _PASSING:
        return _PATIENCE_SECONDS
    # The loser of a race to make a stream can be told this, but so is one that has a real clash.
    return _RACE_SECONDS if code == _SUBJECTS_OVERLAP else 0


async def find_or_make(
    jetstream: JetStreamContext, name: str, make: Callable[[], Awaitable[object]]
) -> StreamConfig:
    """Raises StartError if the stream is another program's, or a newer aggro's."""

    async def attempt() -> StreamConfig:
        with contextlib.suppress(js_errors.NotFoundError):
            return (await jetstream.stream_info(name)).config
        await make()
        return (await jetstream.stream_info(name)).config

    config = await patiently(attempt)
    if (found := format_of(config)) > FORMAT:
        raise StartError(
            f"a newer aggro wrote the stream {name}, in format {found}; this one knows {FORMAT}"
        )
    return config


def format_of(config: StreamConfig) -> int:
    stated = re.fullmatch(r"aggro, format (\d+)", config.description or "")
    if stated is None:
        raise StartError(
            f"the stream {config.name} is another program's; choose another name with --cluster"
        )
    return int(stated[1])


async def update(jetstream: JetStreamContext, config: StreamConfig, **changes: Any) -> None:
    """Give a stream these settings and the present format, unless it has them."""
    wanted = config.evolve(description=DESCRIPTION, **changes)
    if wanted != config:
        await patiently(lambda: jetstream.update_stream(wanted))
