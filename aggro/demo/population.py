"""The bots that keep the demo busy, and that go into the tomb with a player who has no party."""

import asyncio
import itertools
from collections.abc import Callable
from pathlib import Path

from actors.tracing.trace import TraceEvent
from aggro.bots.runner import BotRun, BotRunner, Script, load_script
from aggro.client.bot import Bot
from aggro.demo import DUNGEON, PARTY, WARDENS, dungeon

_CASTS = (PARTY, dict.fromkeys(("warden", "cleric", "sage", "hunter"), WARDENS))
# Longer than the world's `linger_seconds`, so that each round has fresh heroes.
_REST_SECONDS = 11
# Time for the player to look around before the tank rushes in.
_ESCORT_WAIT_SECONDS = 3
_MAX_ESCORTS = 8


class DemoPopulation:
    def __init__(self, url: str, complain: Callable[[str], None]) -> None:
        self._url = url
        self._complain = complain
        self._parties = itertools.count(1)
        self._loners: asyncio.Queue[str] = asyncio.Queue()

    def hear(self, event: TraceEvent) -> None:
        # A player who names no party gets the instance of their own name.
        if event["ev"] == "spawn" and event["zone"] == f"tomb:{event['who']}":
            self._loners.put_nowait(event["who"])

    async def run(self) -> None:
        """Until it is cancelled."""
        escorts: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            for cast in _CASTS:
                group.create_task(self._play_for_ever(cast))
            group.create_task(self._raid_for_ever())
            while True:
                loner = await self._loners.get()
                escorts = {name: task for name, task in escorts.items() if not task.done()}
                if loner not in escorts and len(escorts) < _MAX_ESCORTS:
                    escorts[loner] = group.create_task(self._raid(loner, _ESCORT_WAIT_SECONDS))

    async def _play_for_ever(self, cast: dict[str, Path]) -> None:
        scripts = {name: load_script(path) for name, path in cast.items()}
        while True:
            await self._play(scripts)
            await asyncio.sleep(_REST_SECONDS)

    async def _raid_for_ever(self) -> None:
        while True:
            await self._raid(None, 0)
            await asyncio.sleep(_REST_SECONDS)

    async def _raid(self, instance: str | None, wait_seconds: float) -> None:
        number = next(self._parties)

        async def main(bot: Bot) -> None:
            key = instance or f"bots-{number}"
            await bot.join(unit=dungeon.ROLES[bot.index], zone="tomb", instance=key)
            await bot.move((3, 2 * bot.index - 3))
            await asyncio.sleep(wait_seconds)
            await dungeon.fight(bot)

        await self._play({f"{role}-{number}": Script(DUNGEON, main) for role in dungeon.ROLES})

    async def _play(self, scripts: dict[str, Script]) -> None:
        bots = [Bot(self._url, name=name, index=index) for index, name in enumerate(scripts)]
        runner = BotRunner([BotRun(scripts[bot.name], bot) for bot in bots])
        await runner.run()
        for line in runner.failures():
            self._complain(line)
