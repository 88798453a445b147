"""The admin port: lines of JSON, the same by WebSocket, metrics and the console, behind a token."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import replace
from http import HTTPStatus

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from net.admin.line_transport import LOGIN_SECONDS, LineClients
from net.admin.requests import Ops
from net.admin.session import MAX_REQUEST_BYTES, Conversation
from net.auth.admission import same_secret
from net.gateway.settings import AdminPortSettings
from net.limits import Limits
from net.process import metrics
from net.process.health import Health
from net.transport.http import Page, plain, respond
from net.transport.listener import listen
from net.transport.websocket import WebSocket
from protocol.admin import Metrics
from protocol.errors import Refusal

_MAX_CLIENTS = 200
_MAX_WAITING_REQUESTS = 1000


@contextlib.asynccontextmanager
async def admin_port(
    ops: Ops, settings: AdminPortSettings, limits: Limits, health: Health
) -> AsyncIterator[str]:
    """Gives the address, as HOST:PORT."""
    port = _Port(ops, settings, limits, health)
    listener, address = await listen(
        lambda: _WebClient(port), settings.host, settings.port, settings.tls
    )
    counting = asyncio.create_task(port.count_seconds())
    try:
        yield address
    finally:
        listener.close()
        counting.cancel()
        tasks = [client.task for client in port.web_clients if client.task]
        for client in list(port.web_clients):
            client.abort()
        await port.line_clients.stop()
        await asyncio.gather(counting, *tasks, return_exceptions=True)


class _Port:
    def __init__(
        self, ops: Ops, settings: AdminPortSettings, limits: Limits, health: Health
    ) -> None:
        self.ops = ops
        self.settings = settings
        self.health = health
        self.line_clients = LineClients(ops, limits, settings.token)
        self.web_clients: set[_WebClient] = set()
        self.limits = replace(
            limits,
            max_frame_bytes=MAX_REQUEST_BYTES,
            max_unsent_bytes=limits.max_admin_unsent_bytes,
        )

    async def count_seconds(self) -> None:
        while True:
            await asyncio.sleep(1)
            for client in list(self.web_clients):
                client.each_second()


class _WebClient(WebSocket):
    """Every connection starts as one. A first byte that cannot begin HTTP makes it a stream."""

    def __init__(self, port: _Port) -> None:
        super().__init__(port.limits, _MAX_WAITING_REQUESTS)
        self.task: asyncio.Task[None] | None = None
        self._port = port
        self._is_http = False
        self._conversation = Conversation(port.ops, self.send_text, port.settings.token)
        self._requests: asyncio.Queue[bytes] = asyncio.Queue(_MAX_WAITING_REQUESTS)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        port = self._port
        port.web_clients.add(self)
        if len(port.web_clients) + len(port.line_clients) > _MAX_CLIENTS:
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._port.web_clients.discard(self)

    def data_received(self, data: bytes) -> None:
        if self._is_http or data[:1].isupper():
            self._is_http = True
            super().data_received(data)
        elif not self.ended:
            self._port.web_clients.discard(self)
            stream = self._port.line_clients.new_protocol()
            self._transport.set_protocol(stream)
            stream.connection_made(self._transport)
            stream.data_received(data)

    def answer_request(self, request: Request) -> None:
        port, path = self._port, request.path.partition("?")[0]
        if path == "/metrics":
            self.task = asyncio.create_task(self._send_metrics(request))
        elif path == "/admin":
            self.respond(request, None)
            if not self.ended:
                self.task = asyncio.create_task(self._converse())
        elif page := port.settings.pages(path):
            self.respond(request, respond(HTTPStatus.OK, page))
        else:
            missing = plain(HTTPStatus.NOT_FOUND, "This is an aggro server's admin port.")
            self.respond(request, port.health.probe(path) or missing)

    def on_message(self, data: bytes) -> None:
        try:
            self._requests.put_nowait(data)
        except asyncio.QueueFull:
            self.close(CloseCode.POLICY_VIOLATION, "too many requests are waiting")

    def each_second(self) -> None:
        super().each_second()
        if not self._conversation.trusted and self.age_seconds > LOGIN_SECONDS:
            self.close(CloseCode.POLICY_VIOLATION, f"no login within {LOGIN_SECONDS} s")

    def on_end(self) -> None:
        if self.task is not None:
            self.task.cancel()

    async def _converse(self) -> None:
        try:
            while await self._conversation.answer(await self._requests.get()):
                await asyncio.sleep(0)
            self.close(CloseCode.POLICY_VIOLATION, "unauthorized")
        finally:
            self._conversation.end()

    async def _send_metrics(self, request: Request) -> None:
        self.respond(request, await self._metrics(request))

    async def _metrics(self, request: Request) -> Response:
        scheme, _, token = "".join(request.headers.get_all("Authorization")[:1]).partition(" ")
        if scheme.lower() != "bearer" or not same_secret(token, self._port.settings.token):
            refused = plain(HTTPStatus.UNAUTHORIZED, "Send the admin token as a Bearer token.")
            refused.headers["WWW-Authenticate"] = "Bearer"
            return refused
        try:
            text = await self._port.ops.metrics(Metrics())
        except Refusal as refusal:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, refusal.message)
        return respond(HTTPStatus.OK, Page(metrics.CONTENT_TYPE, text.encode()))
