"""Four bots walk into the demo world's tomb, and fight their way to its boss. Three have no
healer, and wipe.

aggro bots scripts/dungeon.py --count 4
"""

import asyncio
import math
import secrets
from collections.abc import Sequence
from contextlib import suppress

from aggro import Bot, Refused, UnitView

ROLES = ("tank", "mage", "rogue", "healer")
# Every four bots are a party, with an instance that no other run shares. Their names are new too,
# or they would take over the last run's heroes, who linger for a while where they fought.
RUN = secrets.token_hex(2)

PORTAL, STAIRS, HALL = (-2, 13), (7, 15), (41, 9)
# The x beyond which one is inside the gate.
HALL_BEGINS = 38.5


async def main(bot: Bot) -> None:
    party, seat = divmod(bot.index, len(ROLES))
    await bot.join(f"{bot.name}-{RUN}", ROLES[seat], entry="barrow", party=f"{RUN}-{party + 1}")
    await descend(bot)
    await explore(bot)
    assert await fight(bot), "the party wiped"


async def descend(bot: Bot) -> None:
    """From the meadow, through the portal."""
    await bot.move(PORTAL)
    await bot.wait_until(lambda: bot.zone.startswith("tomb"))
    # Time for the others to follow.
    await asyncio.sleep(1)


async def explore(bot: Bot, guide: str | None = None) -> None:
    """Follow the guide, or else the tank, and fight what comes, as far as the king's hall."""
    me = bot.me
    while True:
        party = [ally for ally in bot.allies() if ally.kind == "player"]
        leaders = [
            each for each in party if each.name == guide or (not guide and each.unit == "tank")
        ]
        foes = [enemy for enemy in bot.enemies() if enemy.state == "combat"]
        if bot.encounters.get("bone_king") == "on":
            return
        if not foes and leaders and all(each.at[0] > HALL_BEGINS for each in party):
            return
        # The fight moves on between the look and the command.
        with suppress(Refused):
            if not me.alive:
                await bot.revive()
            elif foes:
                await act(bot, foes[0], foes[1:])
            elif not leaders or leaders[0] is me or leaders[0].at[0] > HALL_BEGINS:
                await bot.move(HALL)
            elif me.distance_to(leaders[0]) > 2 + ROLES.index(me.unit) * 0.7:
                await bot.move(leaders[0].at)
            elif me.moving:
                await bot.stop()
        await asyncio.sleep(0.2)


async def fight(bot: Bot) -> bool:
    """Whether the king dies."""
    me, role = bot.me, bot.me.unit
    await asyncio.sleep(1)
    if king := bot.find("king"):
        with suppress(Refused, TimeoutError):
            await take_place(bot, king, role)
    while bot.encounters.get("bone_king") == "on":
        adds = [unit for unit in bot.enemies() if unit is not king]
        with suppress(Refused):
            if king and me.alive:
                await act(bot, king, adds)
        await asyncio.sleep(0.1)
    return bot.encounters.get("bone_king") == "won"


async def take_place(bot: Bot, king: UnitView, role: str) -> None:
    x, y = king.at
    if role == "tank":
        await bot.cast("rush", king)
        await bot.attack(king)
    elif role == "rogue":
        await bot.cast("stealth")
        # Behind the king, out of his cleave.
        await bot.move((x + 2, y))
    else:
        await bot.move((x - 12, y + (4 if role == "mage" else -4)))
    await bot.wait_until(lambda: king.state == "combat" and not bot.me.moving)
    if role == "tank":
        # The rush ends under the king's feet. From here he faces away from the rogue.
        await bot.move((king.at[0] - 3.5, king.at[1]))


async def act(bot: Bot, enemy: UnitView, adds: list[UnitView]) -> None:
    play = {"tank": tank, "mage": mage, "rogue": rogue, "healer": healer}[bot.me.unit]
    try:
        # Out of the puddles and the cleave first, even at the cost of a cast.
        if not await bot.dodge() and not bot.me.casting:
            await play(bot, enemy, adds)
    except Refused as refused:
        if refused.code in ("out_of_range", "no_line_of_sight"):
            await close_in(bot, enemy)


async def close_in(bot: Bot, enemy: UnitView) -> None:
    """Walk up to it, unless every way leads through a hazard. A chase would go straight in."""
    (x, y), hazards = enemy.at, bot.hazards()
    around = [(x + 2 * math.cos(angle), y + 2 * math.sin(angle)) for angle in range(6)]
    for spot in sorted(around, key=bot.me.distance_to):
        way = [_between(bot.me.at, spot, step / 8) for step in range(1, 9)]
        if not any(hazard.covers(point, 0.6) for hazard in hazards for point in way):
            await bot.move(spot)
            return


def _between(start: Sequence[float], end: Sequence[float], share: float) -> list[float]:
    return [a + (b - a) * share for a, b in zip(start, end, strict=True)]


async def tank(bot: Bot, king: UnitView, adds: list[UnitView]) -> None:
    me = bot.me
    loose = [unit for unit in (king, *adds) if unit.target != me.id]
    if me.hp < me.max_hp / 3 and bot.ready("shield_wall"):
        await bot.cast("shield_wall")
    elif loose and bot.ready("taunt"):
        await bot.cast("taunt", loose[0])
    elif adds and me.distance_to(adds[0]) < 8 and bot.ready("thunder_clap"):
        await bot.cast("thunder_clap")
    elif me.target != king.id:
        await bot.attack(king)
    elif me.distance_to(king) > 5:
        await close_in(bot, king)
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
        await bot.attack(king)
    elif bot.me.distance_to(king) > 3:
        await close_in(bot, king)
    elif king.casting == "hex" and bot.ready("kick"):
        await bot.cast("kick", king)
    elif bot.ready("stab"):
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
