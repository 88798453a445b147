"""Four bots hold the meadow's gate against the ogre, so that a newcomer arrives in a fight."""

import asyncio
from contextlib import suppress

from aggro import Bot, Refused, UnitView

# The tank brings the ogre to its post, and the others stand clear of his smash.
POSTS = {"tank": (4.5, 2), "healer": (-5, 3), "mage": (-1.5, 7), "fighter": (14, -1)}
THINK_SECONDS = 0.2
# Seldom enough that a player who tries can take the ogre away.
SUNDER_SECONDS = 3.0


async def main(bot: Bot) -> None:
    role = list(POSTS)[bot.index % len(POSTS)]
    me = await bot.join(unit=role)
    play = {"tank": tank, "healer": healer, "mage": mage, "fighter": fighter}[role]
    while True:
        ogre = next((unit for unit in bot.enemies() if unit.unit == "ogre"), None)
        # The others hold back until the tank has a lead.
        called = ogre is not None and (role == "tank" or ogre.hp < ogre.max_hp)
        # The fight moves on between the look and the command.
        with suppress(Refused):
            if not me.alive:
                await asyncio.sleep(3)
                await bot.revive()
            elif await bot.dodge():
                pass
            elif me.state == "idle" and me.target is None and me.distance_to(POSTS[role]) > 1:
                await bot.move(POSTS[role])
            elif ogre and called and not me.casting:
                await play(bot, ogre)
        await asyncio.sleep(THINK_SECONDS)


async def tank(bot: Bot, ogre: UnitView) -> None:
    if ogre.target != bot.me.id:
        if ogre.target is not None:
            # Long enough for whoever pulled him to notice.
            await asyncio.sleep(2)
        await bot.cast("taunt", ogre)
    elif not ogre.moving:
        await bot.attack(ogre, chase=True)
        await bot.cast("sunder", ogre)
        await asyncio.sleep(SUNDER_SECONDS)


async def healer(bot: Bot, _ogre: UnitView) -> None:
    near = [ally for ally in bot.allies() if bot.me.distance_to(ally) < bot.skills["mend"]["range"]]
    weakest = min(near, key=lambda ally: ally.hp / ally.max_hp)
    if weakest.max_hp - weakest.hp >= 220 and bot.ready("mend"):
        await bot.cast("mend", weakest)
    elif weakest.hp < weakest.max_hp and "renewing" not in weakest.buffs and bot.ready("renew"):
        await bot.cast("renew", weakest)


async def mage(bot: Bot, ogre: UnitView) -> None:
    if ogre.hate > 0.8 * ogre.top_hate and bot.ready("fade"):
        await bot.cast("fade")
    elif ogre.hate <= 0.75 * ogre.top_hate and bot.ready("firebolt"):
        await bot.cast("firebolt", ogre)


async def fighter(bot: Bot, ogre: UnitView) -> None:
    if bot.me.target != ogre.id and not ogre.moving:
        await bot.attack(ogre, chase=True)
    elif bot.ready("strike") and bot.me.distance_to(ogre) < bot.skills["strike"]["range"]:
        await bot.cast("strike", ogre)
