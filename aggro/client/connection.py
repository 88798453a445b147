"""A bot's connection: commands out, frames in, and coming back after the socket drops."""

import asyncio
import contextlib
import functools
import inspect
import random
import ssl
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode

from aggro.client.errors import Disconnected, Refused, Unanswered, refusal
from aggro.client.frames import Event, FrameReader

# Takes the tick, the events other than answers, and whether there was an answer.
OnFrame = Callable[[int, list[Event], bool], None]
Token = str | Callable[[], str | Awaitable[str]]

ANSWER_SECONDS = 10
# A server paces its joins, so one of a crowd waits longer than any other command.
JOIN_SECONDS = 60

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.25, 5
# A guest's name stays taken for a while if the bot missed the welcome that had its key.
_WORTH_REJOINING = ("busy", "rate_limited", "name_taken")
_WORTH_RECONNECTING = (
    *(CloseCode.GOING_AWAY, CloseCode.INTERNAL_ERROR, CloseCode.SERVICE_RESTART),
    *(CloseCode.TRY_AGAIN_LATER, CloseCode.BAD_GATEWAY),
)


class _Dropped(Disconnected):
    """The socket has ended in a way that another attempt might mend."""


@functools.cache
def tls_context(ca: Path | None) -> ssl.SSLContext:
    """Shared, since loading certificates takes longer than a handshake does."""
    try:
        return ssl.create_default_context(cafile=ca)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise ValueError(f"cannot use {ca} as a CA file: {cause}") from None


class _Socket:
    """One WebSocket, from its opening to its end."""

    def __init__(self, websocket: ClientConnection, url: str, on_frame: OnFrame) -> None:
        self._websocket = websocket
        self._answers: dict[int, asyncio.Future[Event]] = {}
        # Its result is why the socket ended.
        self.reader = asyncio.create_task(self._read(url, on_frame))

    async def ask(self, command: Mapping[str, Any], seconds: float) -> None:
        """Raises Refused, TimeoutError, or why the socket ended."""
        data = orjson.dumps(command)
        answer = self._answers[command["ref"]] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(seconds):
                with contextlib.suppress(ConnectionClosed):
                    await self._websocket.send(data, text=True)
                await asyncio.wait([answer, self.reader], return_when=asyncio.FIRST_COMPLETED)
        except TimeoutError:
            raise TimeoutError(f"no answer to {command['op']} within {seconds} s") from None
        finally:
            del self._answers[command["ref"]]
        if not answer.done():
            raise type(self.reader.result())(str(self.reader.result()))
        if (event := answer.result())["ev"] == "error":
            raise refusal(event["code"], event["message"])

    async def close(self) -> None:
        await self._websocket.close()
        await asyncio.wait([self.reader])

    async def abort(self) -> None:
        self._websocket.transport.abort()
        await asyncio.wait([self.reader])

    async def _read(self, url: str, on_frame: OnFrame) -> Disconnected:
        reader = FrameReader()
        try:
            while True:
                tick, arrived = reader.read(orjson.loads(await self._websocket.recv(decode=False)))
                events = []
                for event in arrived:
                    answer = self._answers.get(event.get("ref", 0))
                    if answer is None or answer.done():
                        events.append(event)
                    else:
                        answer.set_result(event)
                on_frame(tick, events, len(events) < len(arrived))
        except ConnectionClosed as closed:
            heard = closed.rcvd
            kind = _Dropped if heard is None or heard.code in _WORTH_RECONNECTING else Disconnected
            return kind(f"the connection ended: {(heard and heard.reason) or 'no reason given'}")
        except (ValueError, LookupError, TypeError, AttributeError):
            self._websocket.transport.abort()
            return Disconnected(f"{url} does not speak aggro's protocol")


class Connection:
    """Outlives its sockets, by joining again when one drops. Only a join is ever sent twice."""

    def __init__(
        self,
        url: str,
        ca: Path | None,
        reconnect_seconds: float,
        on_frame: OnFrame,
        options: Mapping[str, object],
    ) -> None:
        """`options` are fields of `join` that the bot can do without, if the server is too old."""
        self.commands_sent = 0
        self.reconnects = 0
        self._url = url
        self._ca = ca
        self._reconnect_seconds = reconnect_seconds
        self._on_frame = on_frame
        self._options = {name: value for name, value in options.items() if value}
        self._socket: _Socket | None = None
        self._reconnector: asyncio.Task[None] | None = None
        self._end_reason: str | None = None
        self._join: tuple[Mapping[str, object], Token | None] | None = None
        # None until the first welcome.
        self._resume: str | None = None
        self._changed = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self._socket is not None and not self._socket.reader.done()

    def require_open(self) -> None:
        """Raises unless the connection is up, or may yet come back."""
        if self._reconnector is None or self._end_reason is not None:
            raise Disconnected(self._end_reason or "the bot is not connected")

    async def changed(self) -> None:
        """Wait for a frame, or for the connection to come back or end."""
        await self._changed.wait()

    async def open(self) -> None:
        if self._reconnector is None:
            self._socket = await self._dial()
            self._reconnector = asyncio.create_task(self._reconnect_after_drops(self._socket))

    async def close(self) -> None:
        if self._reconnector is not None:
            self._end("the connection ended: the bot closed it")
            self._reconnector.cancel()
            await asyncio.wait([self._reconnector])
        if self._socket is not None:
            await self._socket.close()

    async def wait_until_up(self) -> _Socket:
        while self._socket is None or not self.connected or self._end_reason:
            self.require_open()
            await self.changed()
        return self._socket

    async def command(self, op: str, fields: Mapping[str, object]) -> None:
        socket = await self.wait_until_up()
        try:
            await socket.ask(self._numbered(op, fields), ANSWER_SECONDS)
            return
        except (_Dropped, TimeoutError) as error:
            if not self._will_reconnect():
                raise _public(error) from None
        # A socket that answers nothing is half open, and as good as dropped.
        await socket.abort()
        # Only once it is back, so that the script can look at what became of the command.
        await self.wait_until_up()
        message = f"the connection dropped, so {op} may or may not have been carried out"
        raise Unanswered("unanswered", message)

    async def join(self, fields: Mapping[str, object], token: Token | None) -> None:
        if self._resume is not None:
            raise refusal("already_joined", "the bot has joined already")
        self._join = fields, token
        clock, pauses = asyncio.get_running_loop().time, _backoff()
        deadline = clock() + self._reconnect_seconds
        while True:
            try:
                return await self._send_join(await self.wait_until_up(), fields, token)
            except _Dropped as error:
                raise _public(error) from None
            except Refused as refused:
                if refused.code != "busy" or clock() + (pause := next(pauses)) > deadline:
                    raise
                await asyncio.sleep(pause)

    def _will_reconnect(self) -> bool:
        return self._resume is not None and self._reconnect_seconds > 0

    def _numbered(self, op: str, fields: Mapping[str, object]) -> dict[str, object]:
        self.commands_sent += 1
        given = {key: value for key, value in fields.items() if value is not None}
        return {"op": op, "ref": self.commands_sent, **given}

    async def _send_join(
        self, socket: _Socket, fields: Mapping[str, object], token: Token | None
    ) -> None:
        fresh = token() if callable(token) else token
        signed = {**fields, "token": await fresh if inspect.isawaitable(fresh) else fresh}
        try:
            await socket.ask(self._numbered("join", {**signed, **self._options}), JOIN_SECONDS)
        except Refused as refused:
            if refused.code != "bad_value" or not any(o in refused.message for o in self._options):
                raise
            await socket.ask(self._numbered("join", signed), JOIN_SECONDS)

    async def _dial(self) -> _Socket:
        try:
            tls = tls_context(self._ca) if self._url.lower().startswith("wss:") else None
            websocket = await connect(
                self._url, ssl=tls, proxy=None, compression=None, max_size=None, close_timeout=1
            )
        except (OSError, ValueError, WebSocketException) as error:
            cause = str(error) or type(error).__name__
            raise Disconnected(f"cannot connect to {self._url}: {cause}") from None
        return _Socket(websocket, self._url, self._receive)

    def _receive(self, tick: int, events: list[Event], answers: bool) -> None:
        for event in events:
            if event["ev"] == "welcome":
                self._resume = event.get("resume", "")
        self._on_frame(tick, events, answers)
        self._wake_waiters()

    async def _reconnect_after_drops(self, socket: _Socket) -> None:
        try:
            while isinstance(end := await asyncio.shield(socket.reader), _Dropped):
                if not self._will_reconnect():
                    break
                socket = self._socket = await self._reconnect(end)
                self.reconnects += 1
                self._wake_waiters()
            self._end(str(end))
        except Disconnected as error:
            self._end(str(error))

    async def _reconnect(self, drop: Disconnected) -> _Socket:
        cause, pauses = "no attempt was answered", _backoff()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._reconnect_seconds):
                while True:
                    await asyncio.sleep(next(pauses))
                    outcome = await self._try_to_rejoin()
                    if isinstance(outcome, _Socket):
                        return outcome
                    cause = outcome
        raise Disconnected(f"{drop}; gave up after {self._reconnect_seconds:g} s: {cause}")

    async def _try_to_rejoin(self) -> _Socket | str:
        """The new socket, or why to try again. Raises Disconnected if that would be of no use."""
        assert self._join is not None
        fields, token = self._join
        async with contextlib.AsyncExitStack() as undo:
            try:
                socket = await self._dial()
            except Disconnected as error:
                return str(error)
            undo.push_async_callback(socket.abort)
            try:
                await self._send_join(socket, {**fields, "resume": self._resume or None}, token)
            except Refused as refused:
                if refused.code not in _WORTH_REJOINING:
                    raise Disconnected(f"the bot could not join again: {refused}") from None
                return str(refused)
            except Exception as error:
                # The token's function may raise anything, as when its login service is down too.
                if type(error) is Disconnected:
                    raise
                return str(error) or type(error).__name__
            undo.pop_all()
        return socket

    def _end(self, reason: str) -> None:
        self._end_reason = self._end_reason or reason
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        self._changed.set()
        self._changed.clear()


def _backoff() -> Iterator[float]:
    """Doubling, and jittered so that a restarted server is not met by all its bots at once."""
    longest: float = _FIRST_PAUSE_SECONDS
    while True:
        yield random.uniform(longest / 4, longest)
        longest = min(2 * longest, _LONGEST_PAUSE_SECONDS)


def _public(error: Exception) -> Exception:
    return Disconnected(str(error)) if isinstance(error, _Dropped) else error
