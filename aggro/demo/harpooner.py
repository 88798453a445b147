"""Hunts the boars west of the demo world's gate, with skillshots and a pull, until it is stopped.

aggro bots scripts/harpooner.py --seconds 30
"""

import asyncio
from contextlib import suppress

from aggro import Bot, Refused, UnitView

POST = (-17, 2)
HARPOON_METRES, WHIRL_METRES = 15, 4
THINK_SECONDS = 0.2


async def main(bot: Bot) -> None:
    me = await bot.join(unit="harpooner")
    while True:
        # A boar that fights somebody else is theirs.
        prey = [
            unit
            for unit in bot.enemies()
            if unit.target in (None, me.id) and unit.distance_to(POST) < HARPOON_METRES
        ]
        # The boar can die or run between the look and the command.
        with suppress(Refused):
            if not me.alive:
                await bot.revive()
            elif await bot.dodge() or me.casting:
                pass
            elif me.distance_to(POST) > 1:
                await bot.move(POST)
            elif prey:
                await hunt(bot, prey[0])
        await asyncio.sleep(THINK_SECONDS)


async def hunt(bot: Bot, prey: UnitView) -> None:
    if bot.me.distance_to(prey) > WHIRL_METRES:
        if bot.ready("harpoon"):
            await bot.cast("harpoon", at=prey.at)
    elif bot.me.target != prey.id:
        await bot.attack(prey)
    elif bot.ready("whirl"):
        await bot.cast("whirl")
    elif bot.ready("spear"):
        await bot.cast("spear", at=prey.at)
