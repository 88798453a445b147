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


async def pre_encoded(result: Any) -> object:
    """The same to orjson, but a long list, or one in a dict, is JSON already.

    Freeing all its rows at once would take a tick too, so this lets go of them as it goes.
    """
    if isinstance(result, dict) and any(map(is_long, result.values())):
        result = dict(result)
        return {key: await pre_encoded(result.pop(key)) for key in list(result)}
    if not is_long(result):
        return result
    result, text = list(result), io.BytesIO()
    while result:
        text.write(b"," if text.tell() else b"[")
        text.write(orjson.dumps(result[:SLICE])[1:-1])
        del result[:SLICE]
        await asyncio.sleep(0)
    text.write(b"]")
    return orjson.Fragment(text.getvalue())


def is_long(value: object) -> bool:
    return isinstance(value, list) and len(value) > SLICE
