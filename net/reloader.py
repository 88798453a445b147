"""Reloads content: read and checked off the event loop, and swapped in on a tick."""

import asyncio
import logging
from collections.abc import Callable

from actors.reload import reload
from combat.definitions import Content
from net.ticker import Ticker
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

# Returns the content and its warnings, or raises ValueError with all that is wrong.
Loader = Callable[[], tuple[Content, list[str]]]


class Reloader:
    def __init__(self, ticker: Ticker, load: Loader) -> None:
        self._ticker = ticker
        self._load = load
        self._one_at_a_time = asyncio.Lock()

    async def reload(self) -> dict[str, object]:
        ticker = self._ticker
        async with self._one_at_a_time:
            try:
                content, warnings = await asyncio.to_thread(self._load)
                changes = await ticker.on_next_tick(lambda: reload(ticker.world, content))
            except (ValueError, Refusal) as error:
                message = f"the reload failed, and nothing has changed:\n{error}"
                logger.error("%s", message)
                raise Refusal("bad_content", message) from None
        for warning in warnings:
            logger.warning("%s", warning)
        logger.info("reloaded; monsters: %d added, %d removed, %d deferred", *changes)
        return {**changes._asdict(), "warnings": warnings}
