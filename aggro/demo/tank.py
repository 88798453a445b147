"""Pulls the demo world's wolf camp and keeps every wolf on itself.

aggro bots scripts/tank.py scripts/healer.py scripts/damage.py
"""

import asyncio
from contextlib import suppress

from aggro import BadTarget, Bot, OnCooldown, OutOfRange, UnitView


async def main(bot: Bot) -> None:
    me = await bot.join(unit="tank", entry="camp_road")
    await bot.wait_until(lambda: {"healer", "mage"} <= {ally.unit for ally in bot.allies()})
    await bot.wait_until(lambda: camp_is_whole(bot), timeout=60)

    while wolves := bot.enemies():
        assert me.alive, "the tank died"
        # A wolf can die or run between the look and the command.
        with suppress(BadTarget, OutOfRange, OnCooldown):
            await hold(bot, wolves)
        await asyncio.sleep(0.1)


def camp_is_whole(bot: Bot) -> bool:
    wolves = [unit for unit in bot.units.values() if unit.unit == "wolf"]
    return bool(wolves) and all(wolf.alive for wolf in wolves)


async def hold(bot: Bot, wolves: list[UnitView]) -> None:
    me = bot.me
    if me.target is None:
        await bot.attack(wolves[0], chase=True)

    may_leave_anchor = [wolf for wolf in wolves if wolf.target not in (None, me.id)]
    if may_leave_anchor and bot.ready("taunt"):
        await bot.cast("taunt", may_leave_anchor[0])

    # Sunder the wolf that hates the tank least: one left alone for 10 s would drop it (H18).
    in_reach = [wolf for wolf in wolves if me.distance_to(wolf) <= bot.skills["sunder"]["range"]]
    if in_reach and bot.ready("sunder"):
        await bot.cast("sunder", min(in_reach, key=lambda wolf: wolf.hate))
