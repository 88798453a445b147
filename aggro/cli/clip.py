"""`aggro admin clip`: fetches the last part of a server's recording."""

import asyncio
import base64
import os
from functools import partial
from pathlib import Path
from typing import Any

from aggro.cli.common import UsageError, json_line
from aggro.cli.options import Args
from aggro.client.admin import AdminClient
from combat.ticks import to_seconds
from net.errors import cause_of

_PAGE_SECONDS = 120


async def save_clips(client: AdminClient, page: dict[str, Any], args: Args) -> None:
    """`page` is the first answer. In a cluster each worker has a world and a clip of its own."""
    others = page.pop("other_workers", [])
    await _save(client, page, args, several=bool(others))
    for worker in others:
        page = await client.request("clip", seconds=args.seconds, worker=worker)
        await _save(client, page, args, several=True)


async def _save(client: AdminClient, page: dict[str, Any], args: Args, *, several: bool) -> None:
    path = Path(f"{args.file}.{page['worker']}") if several else args.file
    which = {key: page[key] for key in ("clip", "worker") if key in page}
    data = bytearray(base64.b64decode(page["data"]))
    while len(data) < page["bytes"]:
        async with asyncio.timeout(_PAGE_SECONDS):
            more = await client.request("clip", offset=len(data), **which)
        data += base64.b64decode(more["data"])
    try:
        with open(path, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {cause_of(error)}") from None
    first, last = page["first_tick"], page["last_tick"]
    seconds = to_seconds(last - first)
    if args.json:
        about = {key: page[key] for key in page if key not in ("clip", "data")}
        print(json_line({"file": str(path), "seconds": seconds, **about}))
    else:
        short = "; the recording holds no more" if seconds < args.seconds else ""
        print(f"saved {seconds:g} s, ticks {first} to {last}, as {path}{short}")
