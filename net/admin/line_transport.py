"""The admin protocol as lines of JSON on a stream."""

import asyncio
import contextlib
import logging

from net.admin.requests import Ops
from net.admin.session import MAX_REQUEST_BYTES, Conversation
from net.limits import Limits
from protocol.errors import Refusal

logger = logging.getLogger("aggro.admin")

LOGIN_SECONDS = 10


class LineClients:
    def __init__(self, ops: Ops, limits: Limits, token: str | None) -> None:
        self._ops = ops
        self._limits = limits
        self._token = token
        self._clients: dict[asyncio.StreamWriter, asyncio.Task[None]] = {}

    def __len__(self) -> int:
        return len(self._clients)

    def new_protocol(self) -> asyncio.Protocol:
        return asyncio.StreamReaderProtocol(asyncio.StreamReader(MAX_REQUEST_BYTES), self._accept)

    async def stop(self) -> None:
        tasks = list(self._clients.values())
        for writer, task in self._clients.items():
            writer.transport.abort()
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = self._clients[writer] = asyncio.create_task(self._serve(reader, writer))
        task.add_done_callback(lambda _: self._clients.pop(writer))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        outlet = _Outlet(writer.transport, self._limits)
        conversation = Conversation(self._ops, outlet.send, self._token)
        try:
            with contextlib.suppress(OSError):
                login_by = asyncio.get_running_loop().time() + LOGIN_SECONDS
                while True:
                    async with asyncio.timeout_at(None if conversation.trusted else login_by):
                        line = await _read_line(reader, conversation)
                    if not line or (line.strip() and not await conversation.answer(line)):
                        break
                    await writer.drain()
                    # Requests that are already in the buffer must not keep a tick waiting.
                    await asyncio.sleep(0)
                await conversation.finish()
        finally:
            conversation.end()
            writer.close()


class _Outlet:
    """Cuts off a client that has too much output unread, or has had some for too long."""

    def __init__(self, transport: asyncio.WriteTransport, limits: Limits) -> None:
        self._transport = transport
        self._limits = limits
        self._written = 0
        self._timer: asyncio.TimerHandle | None = None

    def send(self, lines: bytes) -> None:
        transport = self._transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._limits.max_admin_unsent_bytes:
            self._cut_off()
            return
        transport.writelines((lines, b"\n"))
        self._written += len(lines) + 1
        if self._timer is None:
            self._check_age(0)

    def _check_age(self, due_bytes: int) -> None:
        unsent, self._timer = self._transport.get_write_buffer_size(), None
        if unsent and due_bytes and self._written - unsent < due_bytes:
            self._cut_off()
        elif unsent:
            loop, seconds = asyncio.get_running_loop(), self._limits.max_unsent_seconds
            self._timer = loop.call_later(seconds, self._check_age, self._written)

    def _cut_off(self) -> None:
        logger.warning("an admin client stopped reading, and is cut off")
        self._transport.abort()


async def _read_line(reader: asyncio.StreamReader, conversation: Conversation) -> bytes:
    """Empty at the end of the conversation."""
    try:
        return await reader.readline()
    except ValueError:
        message = f"a request may have at most {MAX_REQUEST_BYTES} bytes"
        conversation.refuse(Refusal("bad_frame", message))
        return b""
