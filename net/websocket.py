"""One WebSocket connection: websockets' sans-I/O layer on a plain asyncio protocol.

websockets' own asyncio server costs a task per connection and about a third more CPU per frame.
"""

import asyncio
import contextlib
import logging
from http import HTTPStatus
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

PATH = "/play"
MAX_FRAME_BYTES = 16 * 1024
MAX_UNSENT_BYTES = 2**20
MAX_FRAMES_PER_SECOND = 2000
HANDSHAKE_SECONDS = 10
PING_AFTER_SECONDS = 10
SILENCE_SECONDS = 30
CLOSE_SECONDS = 2

# One read can hold 40,000 tiny frames; a flood must be noticed before they are all parsed.
_PARSE_BYTES = 4096

# What websockets logs is the peer's fault, and the peer is told.
_QUIET = logging.getLogger("aggro.websocket")
_QUIET.setLevel(logging.CRITICAL)


class WebSocket(asyncio.Protocol):
    """A subclass gives `on_message` and `on_end`, and calls `each_second`."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.frames_this_second = 0
        self.age_seconds = 0
        self._protocol = ServerProtocol(max_size=MAX_FRAME_BYTES, logger=_QUIET)
        self._fragments: list[Frame] = []
        self._silent_seconds = 0
        self._closing_seconds = 0
        self._ended = False

    def on_message(self, data: bytes, *, text: bool) -> None:
        raise NotImplementedError

    def on_end(self) -> None:
        """Called once, as soon as no more messages can come or go."""
        raise NotImplementedError

    def send_text(self, data: bytes) -> None:
        if not self._ended and self._protocol.state is State.OPEN:
            self._protocol.send_text(data)
            self._write()

    def close(self, code: CloseCode, reason: str) -> None:
        if self._ended:
            return
        if self._protocol.state is State.OPEN:
            # Unlike send_close, this discards whatever else the peer sends, without parsing it.
            self._protocol.fail(code, reason)
            self._write()
        else:
            self.abort()

    def abort(self) -> None:
        self._transport.abort()
        self._end()

    def each_second(self) -> None:
        self.frames_this_second = 0
        self.age_seconds += 1
        self._silent_seconds += 1
        if self._ended:
            self._closing_seconds += 1
            if self._closing_seconds > CLOSE_SECONDS:
                self.abort()
        elif self._protocol.state is not State.OPEN:
            if self.age_seconds > HANDSHAKE_SECONDS:
                self.abort()
        elif self._silent_seconds >= SILENCE_SECONDS:
            self.abort()
        elif self._silent_seconds % PING_AFTER_SECONDS == 0:
            self._protocol.send_ping(b"")
            self._write()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()

    def data_received(self, data: bytes) -> None:
        protocol = self._protocol
        self._silent_seconds = 0
        for start in range(0, len(data), _PARSE_BYTES):
            if self._ended:
                return
            protocol.receive_data(data[start : start + _PARSE_BYTES])
            for event in protocol.events_received():
                if isinstance(event, Frame):
                    self._on_frame(event)
                elif isinstance(event, Request):
                    self._on_request(event)
            self._write()

    def _on_request(self, request: Request) -> None:
        if request.path.partition("?")[0] == PATH:
            response = self._protocol.accept(request)
        else:
            text = f"This is an aggro server. Game clients connect by WebSocket to {PATH}.\n"
            response = self._protocol.reject(HTTPStatus.NOT_FOUND, text)
        self._protocol.send_response(response)
        self._write()

    def _on_frame(self, frame: Frame) -> None:
        if self._ended:
            return
        self.frames_this_second += 1
        if self.frames_this_second > MAX_FRAMES_PER_SECOND:
            self.close(CloseCode.POLICY_VIOLATION, "too many frames")
        elif frame.opcode is Opcode.TEXT and frame.fin:
            self.on_message(bytes(frame.data), text=True)
        elif frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            # Empty fragments count nothing against the size limit, so they must not be kept.
            if frame.data or not self._fragments:
                self._fragments.append(frame)
            if frame.fin:
                fragments, self._fragments = self._fragments, []
                data = b"".join(fragment.data for fragment in fragments)
                self.on_message(data, text=fragments[0].opcode is Opcode.TEXT)

    def _write(self) -> None:
        transport = self._transport
        for data in self._protocol.data_to_send():
            if transport.is_closing():
                self._end()
            elif not data:
                # Closing outright could reset the connection before the peer has read why.
                with contextlib.suppress(OSError):
                    transport.write_eof()
                self._end()
            elif transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                # A close frame would only queue behind what the peer is not reading.
                self.abort()
            else:
                transport.write(data)

    def _end(self) -> None:
        if not self._ended:
            self._ended = True
            self.on_end()
