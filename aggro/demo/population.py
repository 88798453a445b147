"""The bots that keep the demo busy, and that go into the tomb with a player who has no party."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from actors.tracing.trace import TraceEvent
from aggro.bots.runner import BotRun, BotRunner, Script, load_script
from aggro.client.bot import Bot
from aggro.demo import DUNGEON, HARPOONER, PARTY, WARDENS, dungeon

_CASTS = (
    PARTY,
    dict.fromkeys(("warden", "cleric", "sage", "hunter"), WARDENS),
    {"whaler": HARPOONER},
)
# Longer than the world's `linger_seconds`, so that each round has fresh heroes.
_REST_SECONDS = 11
_MAX_ESCORTS = 8


class DemoPopulation:
    def __init__(self, url: str, complain: Callable[[str], None]) -> None:
        self._url = url
        self._complain = complain
        self._parties = itertools.count(1)
        self._loners: asyncio.Queue[str] = asyncio.Queue()
        self._escorts: dict[str, asyncio.Task[None]] = {}

    def hear(self, event: TraceEvent) -> None:
        if event["ev"] not in ("spawn", "zone", "leave"):
            return
        # A player who names no party gets the instance of their own name.
        if event.get("zone") == f"tomb:{event['who']}":
            self._loners.put_nowait(event["who"])
        elif escort := self._escorts.pop(event["who"], None):
            escort.cancel()

    async def run(self) -> None:
        """Until it is cancelled."""
        async with asyncio.TaskGroup() as group:
            for cast in _CASTS:
                group.create_task(self._play_for_ever(cast))
            group.create_task(self._raid_for_ever())
            while True:
                loner = await self._loners.get()
                if loner not in self._escorts and len(self._escorts) < _MAX_ESCORTS:
                    self._escorts[loner] = group.create_task(self._escort(loner))

    async def _play_for_ever(self, cast: dict[str, Path]) -> None:
        scripts = {name: load_script(path) for name, path in cast.items()}
        while True:
            await self._play(scripts)
            await asyncio.sleep(_REST_SECONDS)

    async def _raid_for_ever(self) -> None:
        async def main(bot: Bot) -> None:
            await bot.join(unit=dungeon.ROLES[bot.index], entry="barrow", party=f"bots-{number}")
            await dungeon.descend(bot)
            await dungeon.explore(bot)
            await dungeon.fight(bot)

        while True:
            number = next(self._parties)
            await self._play(_party(number, main))
            await asyncio.sleep(_REST_SECONDS)

    async def _escort(self, player: str) -> None:
        """They follow the player, and after a wipe wait at the stairs to go again."""

        async def main(bot: Bot) -> None:
            await bot.join(unit=dungeon.ROLES[bot.index], zone="tomb", instance=player)
            while True:
                await bot.move((dungeon.STAIRS[0] + 2, dungeon.STAIRS[1] + 1.5 * bot.index - 2.25))
                await bot.wait_until(lambda: _is_up(bot, player), timeout=None)
                await dungeon.explore(bot, player)
                if await dungeon.fight(bot):
                    return
                if not bot.me.alive:
                    await bot.revive()

        await self._play(_party(next(self._parties), main))

    async def _play(self, scripts: dict[str, Script]) -> None:
        bots = [Bot(self._url, name=name, index=index) for index, name in enumerate(scripts)]
        runner = BotRunner([BotRun(scripts[bot.name], bot) for bot in bots])
        await runner.run()
        for line in runner.failures():
            self._complain(line)


def _party(number: int, main: Callable[[Bot], Coroutine[Any, Any, None]]) -> dict[str, Script]:
    return {f"{role}-{number}": Script(DUNGEON, main) for role in dungeon.ROLES}


def _is_up(bot: Bot, player: str) -> bool:
    return not bot.me.moving and any(ally.name == player for ally in bot.allies())
