"""Writes to the store behind the event loop's back, and keeps what it cannot write yet."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from actors.units.kill_credit import Kill
from net.auth.admission import Saved
from net.storage.kill_feed import UnsavedKills
from net.storage.sqlite import Store, is_damage
from protocol.errors import Refusal

logger = logging.getLogger("aggro.store")

T = TypeVar("T")

_RETRY_SECONDS = 1
_READ_SECONDS = 5
_CHECK_SECONDS = 60
_STUCK_SECONDS = 5
_LAST_WRITE_SECONDS = 3


class WriteBehind:
    def __init__(self, store: Store, max_kills: int) -> None:
        self._store = store
        self._max_kills = max_kills
        self._thread = ThreadPoolExecutor(1, "aggro-store")
        self._characters: dict[str, Saved] = {}
        self._kills = UnsavedKills()
        self.kill_id_listeners = self._kills.id_listeners
        self._wanted = asyncio.Event()
        self._attempted = asyncio.Event()
        self._error: str | None = None
        self._read_error: str | None = None
        # It is reported until a restart, since the next read may be of a sound page.
        self._damage: str | None = None
        self._writing_since: float | None = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with contextlib.suppress(Refusal):
            await self._read(self._store.check, seconds=_CHECK_SECONDS)
        writer = asyncio.create_task(self._keep_writing())
        try:
            yield
        finally:
            saved = await self.flush(_LAST_WRITE_SECONDS)
            writer.cancel()
            if not saved:
                counts = len(self._characters), len(self._kills)
                logger.error("%d characters and %d kills could not be saved", *counts)
            closed = self._thread.submit(self._store.close)
            if saved:
                await asyncio.wait([asyncio.wrap_future(closed)], timeout=_RETRY_SECONDS)
            self._thread.shutdown(wait=False)

    def problem(self) -> str | None:
        since = self._writing_since
        if since is not None and asyncio.get_running_loop().time() - since > _STUCK_SECONDS:
            return f"a write to {self._store.path} has not returned"
        return self._damage or self._error or self._read_error

    def save(self, saved: Saved) -> None:
        self._characters[saved.character.name] = saved
        self._wanted.set()

    def add_kill(self, kill: Kill) -> None:
        self._kills.add(kill)
        self._wanted.set()

    async def flush(self, seconds: float) -> bool:
        """Whether all that was unsaved at the call is on the disk within this time."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                # A write that is under way may have begun before the call.
                for _ in range(1 if self._writing_since is None else 2):
                    if self._characters or self._kills:
                        self._wanted.set()
                        await self._attempted.wait()
                return self._error is None
        return False

    async def load(self, name: str) -> Saved | None:
        return self._characters.get(name) or await self._read(self._store.load, name)

    async def kills(self, after: int, limit: int) -> tuple[list[Kill], int]:
        return await self._read(self._store.kills, after, limit)

    async def _read(
        self, read: Callable[..., T], *arguments: Any, seconds: float = _READ_SECONDS
    ) -> T:
        path = self._store.path
        try:
            async with asyncio.timeout(seconds):
                loop = asyncio.get_running_loop()
                found = await loop.run_in_executor(self._thread, read, *arguments)
        except (sqlite3.Error, TimeoutError, ValueError) as error:
            if is_damage(error):
                self._damage = f"{path} is damaged; restore it from a backup: {error}"
                logger.error("%s", self._damage)
                raise Refusal("busy", "the store is damaged, and must be restored") from None
            self._read_error = f"cannot read {path}: {str(error) or 'no answer'}"
            logger.error("%s", self._read_error)
            raise Refusal("busy", "the store cannot be read; try again") from None
        self._read_error = None
        return found

    async def _keep_writing(self) -> None:
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            await self._write()
            self._attempted.set()
            self._attempted.clear()
            if self._error is not None:
                await asyncio.sleep(_RETRY_SECONDS)
                self._wanted.set()

    async def _write(self) -> None:
        characters, kills = list(self._characters.values()), self._kills.peek()
        loop, store = asyncio.get_running_loop(), self._store
        self._writing_since = loop.time()
        try:
            await loop.run_in_executor(
                self._thread, store.write, characters, kills, self._max_kills
            )
        except Exception as error:
            if self._error is None:
                logger.error("cannot write %s, and will keep trying: %s", store.path, error)
            self._error = f"cannot write {store.path}: {error}"
            return
        finally:
            self._writing_since = None
        if self._error is not None:
            logger.info("%s can be written again", store.path)
        self._error = self._read_error = None
        self._kills.drop(len(kills))
        for saved in characters:
            if self._characters[saved.character.name] is saved:
                del self._characters[saved.character.name]
