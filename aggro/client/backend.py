"""Admin: what a game's backend uses to follow a server and to change its players."""

import asyncio
import contextlib
import weakref
from collections.abc import AsyncIterator, Generator, Sequence
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from aggro.client.admin import AdminClient, connect_admin
from aggro.client.connection import tls_context
from aggro.client.errors import Disconnected, Refused, refusal

Json = dict[str, Any]

_MAX_CONNECTIONS = 8
_ANSWER_SECONDS = 120
_WAIT_SECONDS = 30
_RETRY_SECONDS = 0.25
_MESSAGES_KEPT = 10_000
_SECURE, _PLAIN = ("tls", "https", "wss"), ("tcp", "http", "ws")


class Admin:
    """Use as `async with Admin(socket=path) as admin`, or with `url` and `token`.

    A request returns its result. It raises a kind of Refused, or Disconnected if the server cannot
    be reached or goes before it has answered. The next request connects again.
    """

    def __init__(
        self,
        *,
        socket: str | Path | None = None,
        url: str | None = None,
        token: str | None = None,
        ca: str | Path | None = None,
    ) -> None:
        if (socket is None) == (url is None):
            raise ValueError("give either socket= or url=")
        self._where: Path | tuple[str, int] = Path(socket or "")
        self._name, self._token, self._tls = str(socket or url), token, None
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in (*_SECURE, *_PLAIN) or not parts.hostname or not parts.port:
                raise ValueError(f"{url!r} is not like tcp://HOST:PORT or tls://HOST:PORT")
            if token is None:
                raise ValueError("an admin port needs token=")
            self._where, self._token = (parts.hostname, parts.port), token.strip()
            self._tls = tls_context(Path(ca) if ca else None) if parts.scheme in _SECURE else None
        self._idle: list[tuple[AdminClient, contextlib.AsyncExitStack]] = []
        self._turns = asyncio.Semaphore(_MAX_CONNECTIONS)
        self._listening: set[asyncio.Task[None]] = set()
        self._closed = False

    async def __aenter__(self) -> Self:
        self._closed = False
        self._idle.append(await self._connect())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._closed = True
        for task in self._listening:
            task.cancel()
        await asyncio.gather(*self._listening, return_exceptions=True)
        while self._idle:
            await self._idle.pop()[1].aclose()

    # Requests

    async def request(self, op: str, /, **fields: object) -> Any:
        """Any request of the admin protocol. Fields that are None are left out."""
        async with self._turns:
            return await self._request(op, fields)

    async def character(self, name: str) -> Json:
        return await self._json("character", name=name)

    async def set_character(self, name: str, **changes: object) -> Json:
        """`level`, `equipment`, `skills`, `skill_levels`, `label`, `meta` or `party`."""
        return await self._json("set_character", name=name, **changes)

    async def cast(
        self,
        name: str,
        skill: str,
        target: str | None = None,
        *,
        at: Sequence[float] | None = None,
        key: str | None = None,
    ) -> Json:
        return await self._json("cast", name=name, skill=skill, target=target, at=at, key=key)

    async def buff(self, name: str, buff: str, *, key: str | None = None) -> Json:
        return await self._json("buff", name=name, buff=buff, key=key)

    async def unbuff(self, name: str, buff: str, *, key: str | None = None) -> Json:
        return await self._json("unbuff", name=name, buff=buff, key=key)

    async def revive(
        self, name: str, *, percent: float | None = None, key: str | None = None
    ) -> Json:
        return await self._json("revive", name=name, percent=percent, key=key)

    async def send(self, type: str, data: object = None, **whom: object) -> Json:
        """Send a message to the players that `to`, `zone`, `party` or `near` names."""
        return await self._json("send", type=type, data=data, **whom)

    # Streams

    async def kills(self, after: int = 0) -> AsyncIterator[Json]:
        """Each kill after this cursor, and then each new one. It waits while the server is away."""
        while not self._closed:
            try:
                page = await self._request("kills", {"after": after, "wait": _WAIT_SECONDS})
            except (Disconnected, Refused) as error:
                _raise_unless_passing(error)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            for kill in page["kills"]:
                yield kill
            after = page["cursor"]

    def messages(self) -> "Messages":
        """Clients' messages from now on, across the server's restarts. Use it in `async for`."""
        stream = Messages()
        task = asyncio.create_task(self._listen(stream.queue, stream.listening))
        self._listening.add(task)
        task.add_done_callback(self._listening.discard)
        stream.follow(task)
        return stream

    async def _listen(self, queue: asyncio.Queue[Json], listening: asyncio.Future[None]) -> None:
        while True:
            try:
                client, closing = await self._connect()
                async with closing:
                    await client.request("messages")
                    if not listening.done():
                        listening.set_result(None)
                    while True:
                        await queue.put(await client.next_line())
            except (OSError, Refused) as error:
                _raise_unless_passing(error)
                await asyncio.sleep(_RETRY_SECONDS)

    # Connections

    async def _json(self, op: str, /, **fields: object) -> Json:
        result: Json = await self.request(op, **fields)
        return result

    async def _request(self, op: str, fields: Json) -> Any:
        """Each request in flight has a connection to itself, which is then kept for another."""
        while self._idle and self._idle[-1][0].ended:
            await self._idle.pop()[1].aclose()
        client, closing = self._idle.pop() if self._idle else await self._connect()
        given = {name: value for name, value in fields.items() if value is not None}
        async with closing:
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    result = await client.request(op, **given)
            except Refused as refused:
                self._keep(client, closing)
                raise refusal(refused.code, refused.message) from None
            except OSError as error:
                cause = str(error) or "it took too long"
                raise Disconnected(f"{self._name} did not answer {op}: {cause}") from None
            self._keep(client, closing)
        return result

    def _keep(self, client: AdminClient, closing: contextlib.AsyncExitStack) -> None:
        if not self._closed:
            self._idle.append((client, closing.pop_all()))

    async def _connect(self) -> tuple[AdminClient, contextlib.AsyncExitStack]:
        closing = contextlib.AsyncExitStack()
        connecting = connect_admin(self._where, token=self._token, tls=self._tls)
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await closing.enter_async_context(connecting), closing
        except OSError as error:
            raise Disconnected(f"cannot reach {self._name}: {error.strerror or error}") from None


class Messages:
    """An async iterator. Awaiting it waits until the server knows that somebody is listening."""

    def __init__(self) -> None:
        self.queue: asyncio.Queue[Json] = asyncio.Queue(_MESSAGES_KEPT)
        self.listening: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def follow(self, listener: asyncio.Task[None]) -> None:
        self._listener = listener
        # So that clients are refused again after a `break`, and their messages are not lost.
        weakref.finalize(self, listener.cancel).atexit = False

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._unless_ended(self.listening).__await__()
        return self

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Json:
        getting = asyncio.create_task(self.queue.get())
        try:
            await self._unless_ended(getting)
        finally:
            getting.cancel()
        return getting.result()

    async def aclose(self) -> None:
        self._listener.cancel()
        await asyncio.wait([self._listener])

    async def _unless_ended(self, awaited: asyncio.Future[Any]) -> None:
        await asyncio.wait([awaited, self._listener], return_when=asyncio.FIRST_COMPLETED)
        if not awaited.done():
            error = None if self._listener.cancelled() else self._listener.exception()
            raise error or StopAsyncIteration


def _raise_unless_passing(error: Exception) -> None:
    if isinstance(error, Refused) and error.code != "busy":
        raise error
