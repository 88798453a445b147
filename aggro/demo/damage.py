"""Burns down the demo world's wolf camp, and fades when a wolf turns on it.

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py
"""

import asyncio
from contextlib import suppress

from aggro import BadTarget, Bot, OnCooldown, OutOfRange


async def main(bot: Bot) -> None:
    me = await bot.join(unit="mage", entry="camp_road")
    await bot.move((103, -3))
    await bot.wait_until(lambda: any(wolf.target for wolf in bot.enemies()), timeout=75)

    while wolves := bot.enemies():
        assert me.alive, "the mage died"
        pulled = [wolf for wolf in wolves if wolf.target is not None]
        with suppress(BadTarget, OnCooldown, OutOfRange):
            if any(wolf.target == me.id for wolf in wolves) and bot.ready("fade"):
                await bot.cast("fade")
            elif pulled and bot.ready("firebolt"):
                await bot.cast("firebolt", min(pulled, key=lambda wolf: wolf.hp))
        await asyncio.sleep(0.1)
