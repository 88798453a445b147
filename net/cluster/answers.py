"""A worker's answer as it crosses the broker: compressed lines of JSON.

The first line is the answer. A long list, which is the result or one of its values, is left empty
there and follows in slices, as [key or null, rows]. So neither end is held up by all of it at once.
"""

import asyncio
import io
import zlib
from typing import Any

import orjson

from net.process.slices import in_slices, is_long

_SHORT_BYTES = 2**14


async def pack(answer: dict[str, Any]) -> bytes:
    result = answer.get("result")
    parts: dict[str | None, Any] = result if isinstance(result, dict) else {None: result}
    long = {key: rows for key, rows in parts.items() if is_long(rows)}
    if long:
        emptied = [] if None in long else {**parts, **{key: [] for key in long}}
        answer = {**answer, "result": emptied}
    packer = zlib.compressobj(1)
    packed = [packer.compress(orjson.dumps(answer))]
    for key, rows in long.items():
        async for some in in_slices(rows):
            packed.append(packer.compress(b"\n" + orjson.dumps([key, some])))
    return b"".join(packed) + packer.flush()


async def unpack(packed: bytes) -> Any:
    """Raises zlib.error if it is not whole."""
    short = len(packed) < _SHORT_BYTES
    text = zlib.decompress(packed) if short else await asyncio.to_thread(zlib.decompress, packed)
    lines = io.BytesIO(text)
    answer = orjson.loads(lines.readline())
    for key, rows in map(orjson.loads, lines):
        (answer["result"] if key is None else answer["result"][key]).extend(rows)
        await asyncio.sleep(0)
    return answer
