"""The kill feed's two ends, whichever store lies between them."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from actors.units.kill_credit import Kill
from net.process.kill_ids import new_kill_id
from protocol.admin import Kills
from protocol.errors import Refusal

logger = logging.getLogger("aggro.store")

# From a cursor and a limit, the kills that follow and the last cursor that there is.
ReadKills = Callable[[int, int], Awaitable[tuple[list[Kill], int]]]

_MAX_UNSAVED = 100_000
_POLL_SECONDS = 0.1


class UnsavedKills:
    def __init__(self) -> None:
        # Each hears of every id that is given.
        self.id_listeners: list[Callable[[str], None]] = []
        self._kills: list[Kill] = []
        self._dropping = False

    def __len__(self) -> int:
        return len(self._kills)

    def add(self, kill: Kill) -> None:
        full = len(self._kills) >= _MAX_UNSAVED
        if not full:
            kill_id = new_kill_id(now := round(time.time(), 3))
            self._kills.append({"id": kill_id, "time": now, **kill})
            for listener in self.id_listeners:
                listener(kill_id)
        elif not self._dropping:
            logger.error("%d kills are waiting for the store; further ones are lost", _MAX_UNSAVED)
        self._dropping = full

    def peek(self, most: int | None = None) -> list[Kill]:
        return self._kills[:most]

    def drop(self, count: int) -> None:
        del self._kills[:count]


async def read_feed(read: ReadKills, request: Kills) -> dict[str, object]:
    """Only kills that are stored are shown, so that a cursor outlives a restart."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + request.wait
    while True:
        kills, last = await read(request.after, request.limit)
        if not kills and request.after > last:
            cause = f"the feed ends at {last}, so the cursor {request.after} is another store's"
            raise Refusal("bad_value", cause)
        if kills or loop.time() >= deadline:
            return {"kills": kills, "cursor": kills[-1]["cursor"] if kills else request.after}
        await asyncio.sleep(_POLL_SECONDS)
