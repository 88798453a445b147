"""Keeps the party alive at the demo world's wolf camp. Every wolf hates it for that (H9).

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py
"""

import asyncio
from contextlib import suppress

from aggro import BadTarget, Bot, OnCooldown, OutOfRange


async def main(bot: Bot) -> None:
    me = await bot.join(unit="healer", entry="camp_road")
    await bot.move((103, 3))
    await bot.wait_until(lambda: any(wolf.target for wolf in bot.enemies()), timeout=75)

    while bot.enemies():
        assert me.alive, "the healer died"
        weakest = min(bot.allies(), key=lambda ally: ally.hp / ally.max_hp)
        missing = weakest.max_hp - weakest.hp
        with suppress(BadTarget, OnCooldown, OutOfRange):
            if missing and "renewing" not in weakest.buffs and bot.ready("renew"):
                await bot.cast("renew", weakest)
            elif missing >= 160 and bot.ready("mend"):
                await bot.cast("mend", weakest)
        await asyncio.sleep(0.1)
