"""Runs bot scripts side by side, and keeps count of how each one ends."""

import asyncio
import inspect
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from aggro.client.bot import Bot
from aggro.client.connection import Token
from aggro.client.errors import Disconnected
from aggro.client.unit import UnitView
from aggro.content.compile.user_code import explain, run_file, unusable
from net.auth.tokens import TokenKey

# So that a thousand bots do not overrun the server's queue of connections.
_CONNECTING_AT_ONCE = 50
_TOKEN_SECONDS = 60


@dataclass(frozen=True)
class Script:
    path: Path
    main: Callable[[Bot], Awaitable[object]]


def load_script(path: Path) -> Script:
    main = run_file(path).get("main")
    if not inspect.iscoroutinefunction(main) or not inspect.signature(main).parameters:
        raise unusable(path, "a script needs an `async def main(bot)`")
    return Script(path, main)


class SelfSigningBot(Bot):
    """Stands in for a login service, so that a script written for guests runs signed in."""

    def __init__(self, key: TokenKey, url: str, **options: Any) -> None:
        super().__init__(url, **options)
        self._key = key

    async def join(
        self,
        name: str | None = None,
        unit: str | None = None,
        *,
        zone: str | None = None,
        instance: str | None = None,
        entry: str | None = None,
        party: str | None = None,
        token: Token | None = None,
    ) -> UnitView:
        claims = {"sub": self.name if name is None else name, "unit": unit}
        claims |= {"zone": zone, "instance": instance, "entry": entry, "party": party}
        return await super().join(token=token or (lambda: self._key.sign(claims, _TOKEN_SECONDS)))


@dataclass
class BotRun:
    """One bot playing one script, and how far it has got."""

    script: Script
    bot: Bot
    status: Literal["connecting", "running", "finished", "failed", "unconnected"] = "connecting"
    failure: str | None = None


class BotRunner:
    def __init__(self, runs: list[BotRun]) -> None:
        self.runs = runs
        self._gate = asyncio.Semaphore(_CONNECTING_AT_ONCE)

    async def run(self) -> None:
        """One bot's failure stops no other."""
        async with asyncio.TaskGroup() as group:
            for run in self.runs:
                group.create_task(self._play(run))

    def counts(self) -> Counter[str]:
        return Counter(run.status for run in self.runs)

    def failures(self) -> list[str]:
        """One line for each different failure, with the bots that had it."""
        names: dict[str, list[str]] = {}
        for run in self.runs:
            if run.failure is not None:
                names.setdefault(run.failure, []).append(run.bot.name)
        return [
            f"{first}{f' and {len(others)} more' if others else ''}: {failure}"
            for failure, (first, *others) in names.items()
        ]

    async def _play(self, run: BotRun) -> None:
        try:
            async with self._gate:
                await run.bot.connect()
        except Disconnected as error:
            run.status, run.failure = "unconnected", str(error)
            return
        run.status = "running"
        try:
            await run.script.main(run.bot)
            run.status = "finished"
        except (Exception, SystemExit) as error:
            if isinstance(error, SystemExit) and not error.code:
                run.status = "finished"
            else:
                run.status, run.failure = "failed", str(explain(error, run.script.path))
        finally:
            await run.bot.close()
