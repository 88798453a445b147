"""Reloads content: read and checked off the event loop, and swapped in on a tick."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from actors.monsters.monster import Monster
from actors.world.reload import Changes
from actors.world.world import World
from combat.definitions import Content
from net.process.slices import in_slices
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")


class ContentBundle(NamedTuple):
    content: Content
    warnings: list[str]
    # The content as one text, where a recording or a cluster needs that.
    source: str = ""


# Raises ValueError with all that is wrong.
Loader = Callable[[], ContentBundle]


class Reloader:
    def __init__(self, load: Loader, adopt: Callable[[ContentBundle], Awaitable[Changes]]) -> None:
        self._load = load
        self._adopt = adopt
        self._one_at_a_time = asyncio.Lock()

    async def reload(self) -> dict[str, object]:
        async with self._one_at_a_time:
            try:
                bundle = await asyncio.to_thread(self._load)
                changes = await self._adopt(bundle)
            except (ValueError, Refusal) as error:
                message = f"the reload failed, and nothing has changed:\n{error}"
                logger.error("%s", message)
                raise Refusal("bad_content", message) from None
        for warning in bundle.warnings:
            logger.warning("%s", warning)
        logger.info("reloaded; monsters: %d added, %d removed, %d deferred", *changes)
        return {**changes._asdict(), "warnings": bundle.warnings}


async def would_change(world: World, content: Content) -> bool:
    """A reload of the running content does nothing, unless a spawn has lost its monster."""
    if content is not world.content:
        return True
    planned = 0
    async for units in in_slices(world.units.values()):
        planned += sum(isinstance(unit, Monster) and unit.planned is not None for unit in units)
    return planned < sum(len(zone.plan.spawns) for zone in world.zones.values())
