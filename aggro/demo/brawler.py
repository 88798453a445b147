"""What `aggro bots` runs without a script: fight whatever is in view, in any world."""

import asyncio
from contextlib import suppress

from aggro import Bot, Refused

FIGHT_SECONDS = 15
THINK_SECONDS = 0.25


async def main(bot: Bot) -> None:
    await bot.join()
    clock = asyncio.get_running_loop().time
    deadline = clock() + FIGHT_SECONDS
    while clock() < deadline:
        # The target can die or run between the look and the command.
        with suppress(Refused):
            await act(bot)
        await asyncio.sleep(THINK_SECONDS)


async def act(bot: Bot) -> None:
    me = bot.me
    if not me.alive:
        await bot.revive()
    elif await bot.dodge():
        return
    elif me.target is None or me.target not in bot.units:
        if enemies := bot.enemies()[:4]:
            await bot.attack(enemies[me.id % len(enemies)], chase=True)
    else:
        target = bot.units[me.target]
        for skill, details in bot.skills.items():
            in_range = me.distance_to(target) <= details["range"]
            if details["targets"] == "enemy" and in_range and bot.ready(skill):
                await bot.cast(skill, target)
                return
