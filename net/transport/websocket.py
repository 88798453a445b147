"""One WebSocket connection: websockets' sans-I/O layer on a plain asyncio protocol.

websockets' own asyncio server costs a task per connection and about a third more CPU per frame.
"""

import asyncio
import contextlib
import logging
import os
import struct
from typing import cast

import websockets.frames
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from net.limits import Limits

HANDSHAKE_SECONDS = 10
PING_EVERY_SECONDS = 10
CLOSE_SECONDS = 2

# A client's frame of up to this much text has two bytes of header, and then four of mask.
_SHORT_BYTES = 125
_SHORT_TEXT_HEADERS = {
    len(frame): frame[:2]
    for length in range(_SHORT_BYTES + 1)
    for frame in [Frame(Opcode.TEXT, bytes(length)).serialize(mask=True)]
}
# By the value that stands in for the length of a longer one.
_LONG_HEADER_BYTES = {126: 4, 127: 10}
_MASK_BYTES = 4
_WHOLE_TEXT = 0x80 | Opcode.TEXT
# The most that any transport holds, by default, before it calls `pause_writing`.
_BACKED_UP_BYTES = 512 * 1024
# In C where that is built, and otherwise in Python.
_unmask = websockets.frames.apply_mask  # type: ignore[attr-defined]

# What websockets logs is the peer's fault, and the peer is told.
_QUIET = logging.getLogger("aggro.websocket")
_QUIET.setLevel(logging.CRITICAL)


def _text_header(length: int) -> bytes:
    """A server's frames are not masked, so what goes before the text depends only on its length."""
    if length <= _SHORT_BYTES:
        return struct.pack("!BB", _WHOLE_TEXT, length)
    if length < 2**16:
        return struct.pack("!BBH", _WHOLE_TEXT, 126, length)
    return struct.pack("!BBQ", _WHOLE_TEXT, 127, length)


_HEADERS_KEPT = 1024
_HEADERS = [_text_header(length) for length in range(_HEADERS_KEPT)]


def _frame_bytes(start: bytearray, max_payload: int) -> int:
    """How much of the frame that begins so the parser needs, to take it or to refuse it."""
    if len(start) < 2 or not start[1] & 0x80:
        return 2
    length = start[1] & 0x7F
    header = _LONG_HEADER_BYTES.get(length, 2)
    if header > 2:
        length = int.from_bytes(start[2:header])
    return header if length > max_payload else header + _MASK_BYTES + length


class WebSocket(asyncio.Protocol):
    """A subclass gives `answer_request`, `on_message` and `on_end`, and calls `each_second`."""

    __slots__ = (
        "_backed_up",
        "_closing_seconds",
        "_fragments",
        "_limits",
        "_max_frames_per_second",
        "_open",
        "_ping",
        "_pinged_at_age",
        "_protocol",
        "_requested",
        "_transport",
        "_unfinished",
        "age_seconds",
        "ended",
        "frames_this_second",
        "unflushed",
    )

    _transport: asyncio.Transport

    def __init__(self, limits: Limits, max_frames_per_second: int) -> None:
        self.frames_this_second = 0
        self.age_seconds = 0
        self._limits = limits
        self._max_frames_per_second = max_frames_per_second
        self._protocol = ServerProtocol(max_size=limits.max_frame_bytes, logger=_QUIET)
        self._fragments: list[Frame] = []
        # A ping queues behind all output, so its answer shows how old the unread output is, even
        # what lies in the kernel's buffers. Its payload cannot be guessed without reading.
        self._ping: bytes | None = None
        self._pinged_at_age = 0
        self._closing_seconds = 0
        self.unflushed = b""
        # Whether the transport holds enough unsent output for the limit on it to be worth a look.
        self._backed_up = False
        self._open = False
        self._requested = False
        # The start of a frame whose end has not come. The parser gets only whole frames, so it is
        # always between two, and one may go past it.
        self._unfinished = bytearray()
        self.ended = False

    def answer_request(self, request: Request) -> None:
        """Call `respond`, now or later."""
        raise NotImplementedError

    def on_cut_off(self, cause: str) -> None:
        """The peer has passed a limit."""

    def on_message(self, data: bytes) -> None:
        """Text or binary, which makes no difference."""
        raise NotImplementedError

    def on_end(self) -> None:
        """Called once, as soon as no more messages can come or go."""
        raise NotImplementedError

    def send_text(self, data: bytes) -> None:
        self.queue_text(data)
        self.flush()

    def queue_text(self, data: bytes) -> None:
        """It waits for `flush`."""
        size = len(data)
        self.unflushed += (_HEADERS[size] if size < _HEADERS_KEPT else _text_header(size)) + data

    def flush(self) -> None:
        frames, self.unflushed = self.unflushed, b""
        if not frames or not self._open:
            return
        transport = self._transport
        if transport.is_closing():
            self._end()
        elif self._backed_up and transport.get_write_buffer_size() > self._limits.max_unsent_bytes:
            self.cut_off("unsent_bytes")
        else:
            transport.write(frames)

    def pause_writing(self) -> None:
        self._backed_up = True

    def resume_writing(self) -> None:
        self._backed_up = False

    def close(self, code: CloseCode, reason: str) -> None:
        self.flush()
        if self.ended:
            return
        if self._protocol.state is State.OPEN:
            # Unlike send_close, this discards whatever else the peer sends, without parsing it.
            self._protocol.fail(code, reason)
            self._write()
        else:
            self.abort()

    def cut_off(self, cause: str, reason: str | None = None) -> None:
        """Without a reason it is an abort, for a peer that would never read one."""
        if not self.ended:
            self.on_cut_off(cause)
            if reason is None:
                self.abort()
            else:
                self.close(CloseCode.POLICY_VIOLATION, reason)

    def abort(self) -> None:
        self._transport.abort()
        self._end()

    def each_second(self) -> None:
        self.frames_this_second = 0
        self.age_seconds += 1
        limits, since_ping = self._limits, self.age_seconds - self._pinged_at_age
        if self.ended:
            self._closing_seconds += 1
            sending = not self._transport.is_closing() and self._transport.get_write_buffer_size()
            if self._closing_seconds > (limits.max_unsent_seconds if sending else CLOSE_SECONDS):
                self.abort()
        elif self._protocol.state is not State.OPEN:
            if self.age_seconds > min(HANDSHAKE_SECONDS, limits.max_join_seconds):
                self.cut_off("handshake_seconds")
        elif self._ping is not None:
            if since_ping >= limits.max_unsent_seconds:
                self.cut_off("unsent_seconds")
        elif since_ping >= min(PING_EVERY_SECONDS, limits.max_unsent_seconds):
            self._ping, self._pinged_at_age = os.urandom(4), self.age_seconds
            self._protocol.send_ping(self._ping)
            self._write()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        if self._limits.max_unsent_bytes < _BACKED_UP_BYTES:
            self._transport.set_write_buffer_limits(self._limits.max_unsent_bytes)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        # The parser and its protocol refer to each other, and would wait for a full collection.
        self._protocol.parser.close()

    def data_received(self, data: bytes) -> None:
        # Nearly every read is one short, whole command, and all that it needs is unmasking.
        if (
            data[:2] == _SHORT_TEXT_HEADERS.get(len(data))
            and self._open
            and not self._unfinished
            and not self._fragments
            and self.frames_this_second < self._max_frames_per_second
        ):
            self.frames_this_second += 1
            self.on_message(_unmask(data[6:], data[2:6]))
        else:
            self._parse(data)

    def _parse(self, data: bytes) -> None:
        buffer = self._unfinished
        buffer += data
        while buffer and not self.ended:
            if self._requested:
                size = _frame_bytes(buffer, self._limits.max_frame_bytes)
            else:
                # A line at a time, since a frame may follow the request at once.
                size = buffer.find(b"\n") + 1 or len(buffer)
            if size > len(buffer):
                break
            self._protocol.receive_data(buffer[:size])
            del buffer[:size]
            for event in self._protocol.events_received():
                if isinstance(event, Frame):
                    self._on_frame(event)
                elif isinstance(event, Request):
                    self._requested = True
                    self.answer_request(event)
            self._write()

    def respond(self, request: Request, response: Response | None) -> None:
        """With None, go on to the WebSocket handshake."""
        if self.ended or self._protocol.eof_sent:
            return
        response = response or self._protocol.accept(request)
        if request.method == "HEAD":
            response.body = b""
        self._protocol.send_response(response)
        self._open = self._protocol.state is State.OPEN
        self._write()

    def _count_frame(self) -> bool:
        self.frames_this_second += 1
        if self.frames_this_second <= self._max_frames_per_second:
            return True
        self.cut_off("frames_per_second", "too many frames")
        return False

    def _on_frame(self, frame: Frame) -> None:
        if self.ended or not self._count_frame():
            return
        if frame.opcode is Opcode.TEXT and frame.fin:
            self.on_message(bytes(frame.data))
        elif frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
            # Empty fragments count nothing against the size limit, so they must not be kept.
            if frame.data or not self._fragments:
                self._fragments.append(frame)
            if frame.fin:
                fragments, self._fragments = self._fragments, []
                self.on_message(b"".join(fragment.data for fragment in fragments))
        elif frame.opcode is Opcode.PONG and frame.data == self._ping:
            self._ping = None

    def _write(self) -> None:
        transport = self._transport
        for data in self._protocol.data_to_send():
            if transport.is_closing():
                self._end()
            elif not data:
                # Closing outright could reset the connection before the peer has read why.
                with contextlib.suppress(OSError):
                    if transport.can_write_eof():
                        transport.write_eof()
                    else:
                        transport.close()
                self._end()
            elif transport.get_write_buffer_size() > self._limits.max_unsent_bytes:
                self.cut_off("unsent_bytes")
            else:
                transport.write(data)

    def _end(self) -> None:
        if not self.ended:
            self._open, self.ended = False, True
            self.on_end()
