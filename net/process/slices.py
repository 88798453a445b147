"""Long jobs on the event loop, done a slice at a time so that ticks can run in between."""

import asyncio
import io
from collections.abc import AsyncIterator, Iterable
from typing import Any, TypeVar

import orjson

T = TypeVar("T")

# The dearest job, a unit's row on the map, takes about 5 ms for so many.
SLICE = 1000


async def in_slices(items: Iterable[T]) -> AsyncIterator[list[T]]:
    """The items as they are now. A job of one slice is not interrupted."""
    listed = list(items)
    for start in range(0, len(listed), SLICE):
        if start:
            await asyncio.sleep(0)
        yield listed[start : start + SLICE]


async def encode_in_slices(value: object) -> bytes:
    """JSON. Freeing a long list at once would take a tick too, so keep no reference to it."""
    text = io.BytesIO()
    writing = _write(value, text)
    del value
    await writing
    return text.getvalue()


async def _write(value: Any, text: io.BytesIO) -> None:
    if not _holds_long(value):
        text.write(orjson.dumps(value))
    elif isinstance(value, dict):
        value = dict(value)
        for index, key in enumerate(list(value)):
            text.write((b"," if index else b"{") + orjson.dumps(key) + b":")
            await _write(value.pop(key), text)
        text.write(b"}")
    else:
        value = list(value)
        for start in range(0, len(value), SLICE):
            text.write((b"," if start else b"[") + orjson.dumps(value[:SLICE])[1:-1])
            del value[:SLICE]
            await asyncio.sleep(0)
        text.write(b"]")


def _holds_long(value: object) -> bool:
    return is_long(value) or (isinstance(value, dict) and any(map(_holds_long, value.values())))


def is_long(value: object) -> bool:
    return isinstance(value, list) and len(value) > SLICE
