"""The bots that keep the demo busy, and that go into the tomb with a player who has no party."""

import asyncio
import itertools
from collections.abc import Callable
from pathlib import Path

from actors.tracing.trace import TraceEvent
from aggro.bots.runner import BotRun, BotRunner, Script, load_script
from aggro.client.bot import Bot
from aggro.demo import DUNGEON, PARTY, WARDENS, dungeon

_CASTS = (
    PARTY,
    dict.fromkeys(("knight", "wizard", "thief", "priest"), DUNGEON),
    dict.fromkeys(("warden", "cleric", "sage", "hunter"), WARDENS),
)
# Time for the player to look around before the tank rushes in.
_ESCORT_WAIT_SECONDS = 3
_MAX_ESCORTS = 8


class DemoPopulation:
    def __init__(self, url: str, complain: Callable[[str], None]) -> None:
        self._url = url
        self._complain = complain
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
            for number in itertools.count(1):
                loner = await self._loners.get()
                escorts = {name: task for name, task in escorts.items() if not task.done()}
                if loner not in escorts and len(escorts) < _MAX_ESCORTS:
                    escorts[loner] = group.create_task(self._escort(loner, number))

    async def _play_for_ever(self, cast: dict[str, Path]) -> None:
        while True:
            # Loaded afresh, so that each round of the dungeon gets a new instance.
            scripts = {path: load_script(path) for path in cast.values()}
            await self._play({name: scripts[path] for name, path in cast.items()})
            await asyncio.sleep(1)

    async def _escort(self, instance: str, number: int) -> None:
        async def main(bot: Bot) -> None:
            await bot.join(unit=dungeon.ROLES[bot.index], zone="tomb", instance=instance)
            await bot.move((3, 2 * bot.index - 3))
            await asyncio.sleep(_ESCORT_WAIT_SECONDS)
            await dungeon.fight(bot)

        await self._play({f"{role}-{number}": Script(DUNGEON, main) for role in dungeon.ROLES})

    async def _play(self, scripts: dict[str, Script]) -> None:
        bots = [Bot(self._url, name=name, index=index) for index, name in enumerate(scripts)]
        runner = BotRunner([BotRun(scripts[bot.name], bot) for bot in bots])
        await runner.run()
        for line in runner.failures():
            self._complain(line)
