"""A bot that kills the nearest wolf. With the server running: aggro bots bot.py"""

from contextlib import suppress

from aggro import Bot, Refused


async def main(bot: Bot) -> None:
    me = await bot.join(unit="hero")
    wolf = (await bot.wait_until(bot.enemies, timeout=30))[0]
    await bot.attack(wolf, chase=True)

    def can_strike() -> bool:
        return bot.ready("strike") and me.distance_to(wolf) <= bot.skills["strike"]["range"]

    while wolf.alive:
        await bot.wait_until(lambda: can_strike() or not wolf.alive)
        # The wolf can die between the look and the command.
        with suppress(Refused):
            await bot.cast("strike", wolf)
    print(f"{me.name} saw {wolf.name} die, and has {me.hp} health left")
