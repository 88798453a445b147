"""Four bots fight the boss of the demo world's tomb. Three have no healer, and wipe.

aggro bots scripts/dungeon.py --count 4
"""

import asyncio
import secrets
from contextlib import suppress

from aggro import BadTarget, Bot, CannotAct, OnCooldown, OutOfRange, UnitView

ROLES = ("tank", "mage", "rogue", "healer")
# Every four bots are a party, with an instance that no other run shares. Their names are new too,
# or they would take over the last run's heroes, who linger for a while where they fought.
RUN = secrets.token_hex(2)


async def main(bot: Bot) -> None:
    party, seat = divmod(bot.index, len(ROLES))
    await bot.join(f"{bot.name}-{RUN}", ROLES[seat], zone="tomb", instance=f"{RUN}-{party + 1}")
    await fight(bot)


async def fight(bot: Bot) -> None:
    me, role = bot.me, bot.me.unit
    king = await bot.wait_until(lambda: bot.find("king"))
    await asyncio.sleep(1)
    if role == "tank":
        await bot.cast("rush", king)
        await bot.attack(king)
    elif role == "rogue":
        await bot.cast("stealth")
        # Behind the king, out of his cleave.
        await bot.move((24, 0))
    else:
        await bot.move((8, 4 if role == "mage" else -4))
    await bot.wait_until(lambda: king.state == "combat" and not me.moving)
    if role == "tank":
        # The rush ends under the king's feet. From here he faces away from the rogue.
        await bot.move((king.at[0] - 3.5, king.at[1]))

    play = {"tank": tank, "mage": mage, "rogue": rogue, "healer": healer}[role]
    while king.state == "combat":
        adds = [unit for unit in bot.enemies() if unit is not king]
        # The fight moves on between the look and the command.
        with suppress(BadTarget, CannotAct, OnCooldown, OutOfRange):
            if me.alive and not me.casting:
                await play(bot, king, adds)
        await asyncio.sleep(0.1)
    assert not king.alive, "the party wiped"


async def tank(bot: Bot, king: UnitView, adds: list[UnitView]) -> None:
    me = bot.me
    loose = [unit for unit in (king, *adds) if unit.target != me.id]
    if me.hp < me.max_hp / 3 and bot.ready("shield_wall"):
        await bot.cast("shield_wall")
    elif loose and bot.ready("taunt"):
        await bot.cast("taunt", loose[0])
    elif adds and me.distance_to(adds[0]) < 8 and bot.ready("thunder_clap"):
        await bot.cast("thunder_clap")
    elif me.distance_to(king) > 5:
        await bot.attack(king, chase=True)
    elif bot.ready("sunder"):
        await bot.cast("sunder", king)


async def mage(bot: Bot, king: UnitView, adds: list[UnitView]) -> None:
    if any(unit.target == bot.me.id for unit in (king, *adds)) and bot.ready("fade"):
        await bot.cast("fade")
    elif len(adds) > 1 and not adds[0].moving and bot.ready("blizzard"):
        await bot.cast("blizzard", at=adds[0].at)
    elif bot.ready("ice_lance"):
        await bot.cast("ice_lance", king)
    elif bot.ready("firebolt"):
        await bot.cast("firebolt", adds[0] if adds else king)


async def rogue(bot: Bot, king: UnitView, _adds: list[UnitView]) -> None:
    tanks = [ally for ally in bot.allies() if ally.unit == "tank"]
    if tanks and bot.ready("tricks"):
        await bot.cast("tricks", tanks[0])
    elif bot.me.target != king.id:
        await bot.attack(king, chase=True)
    elif king.casting == "hex" and bot.ready("kick"):
        await bot.cast("kick", king)
    elif bot.ready("stab") and bot.me.distance_to(king) <= 3:
        await bot.cast("stab", king)


async def healer(bot: Bot, _king: UnitView, _adds: list[UnitView]) -> None:
    party = bot.allies()
    weakest = min(party, key=lambda ally: ally.hp / ally.max_hp)
    hurt = [ally for ally in party if ally.max_hp - ally.hp >= 200]
    hexed = [ally for ally in party if "hexed" in ally.buffs]
    fallen = [unit for unit in bot.units.values() if unit.kind == "player" and not unit.alive]
    if len(hurt) >= 3 and bot.ready("hymn"):
        await bot.cast("hymn")
    elif weakest in hurt and bot.ready("mend"):
        await bot.cast("mend", weakest)
    elif fallen and bot.ready("raise"):
        await bot.cast("raise", fallen[0])
    elif hexed and bot.ready("cleanse"):
        await bot.cast("cleanse", hexed[0])
    elif weakest.hp < weakest.max_hp and "renewing" not in weakest.buffs and bot.ready("renew"):
        await bot.cast("renew", weakest)
