"""How long an admin request, or a reload of unchanged files, holds up a server of many units."""

import asyncio
import time
from collections.abc import Iterator
from typing import Any

import orjson

from scripts.bench.idle import MONSTERS, Server, serving
from scripts.bench.result import Result

_TARGET_MS = 50
_REQUESTS: tuple[dict[str, Any], ...] = (
    {"op": "stats"},
    {"op": "metrics"},
    {"op": "zones"},
    {"op": "units"},
    {"op": "units", "find": "nobody"},
    {"op": "map"},
    {"op": "map", "limit": 2000},
    {"op": "inspect", "name": "wolf-99999"},
    {"op": "inspect", "name": "misspelt"},
    {"op": "why", "name": "wolf-99999"},
    {"op": "reload"},
)


def admin() -> Iterator[Result]:
    with serving(MONSTERS) as server:
        for request in _REQUESTS:
            held = 1000 * asyncio.run(_longest_wait(server, orjson.dumps(request)))
            what = f"{MONSTERS:,} units, {' '.join(map(str, request.values()))}: ms held up"
            yield Result(what, f"{held:.0f}", f"at most {_TARGET_MS}", held <= _TARGET_MS)


async def _longest_wait(server: Server, request: bytes) -> float:
    """Of a second client, which asks something trivial all the while. A tick would wait as long."""

    async def ask(line: bytes) -> None:
        reader, writer = await asyncio.open_unix_connection(server.admin)
        writer.write(line + b"\n")
        # The answer is not parsed, which would hold up this process instead.
        while not (await reader.read(2**16)).endswith(b"\n"):
            pass
        writer.close()

    asking, longest = asyncio.create_task(ask(request)), 0.0
    while not asking.done():
        began = time.perf_counter()
        await ask(b'{"op":"login","token":"none"}')
        longest = max(longest, time.perf_counter() - began)
    asking.result()
    return longest
