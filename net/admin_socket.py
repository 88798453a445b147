"""The admin socket: lines of JSON on a Unix socket that only its owner can open."""

import asyncio
import contextlib
import errno
import logging
import os
import socket
import stat
from pathlib import Path

from actors.trace import EVENT_KINDS, MAIL_KINDS, NAME_FIELDS, Listener, TraceEvent
from actors.world import split_label
from net.admin_ops import AdminOps
from protocol.admin import Watch, decode_request
from protocol.codec import encode
from protocol.errors import Refusal, unknown

logger = logging.getLogger("aggro.admin")

MAX_REQUEST_BYTES = 64 * 1024
MAX_UNSENT_BYTES = 8 * 2**20


class AdminSocket:
    def __init__(self, ops: AdminOps, path: Path) -> None:
        self._ops = ops
        self._path = path
        self._server: asyncio.Server | None = None
        self._clients: dict[asyncio.StreamWriter, asyncio.Task[None]] = {}

    async def start(self) -> None:
        """Raises OSError if the path cannot be used."""
        self._server = await asyncio.start_unix_server(
            self._accept, sock=_bind_privately(self._path), limit=MAX_REQUEST_BYTES
        )

    async def stop(self) -> None:
        if self._server is None:
            return
        self._server.close()
        self._path.unlink(missing_ok=True)
        tasks = list(self._clients.values())
        for writer, task in self._clients.items():
            writer.transport.abort()
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._clients[writer] = asyncio.create_task(self._serve(reader, writer))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        watcher = _Watcher(writer, self._ops.world.trace.listeners)
        try:
            with contextlib.suppress(ConnectionError):
                while line := await _read_line(reader, writer):
                    if line.strip():
                        _write_line(writer, await self._reply(line, watcher))
                        await writer.drain()
        finally:
            watcher.stop()
            writer.close()
            del self._clients[writer]

    async def _reply(self, line: bytes, watcher: "_Watcher") -> dict[str, object]:
        ref = None
        try:
            request = decode_request(line)
            ref, result = request.ref, None
            if isinstance(request, Watch):
                watcher.start(request)
            else:
                result = await self._ops.perform(request)
        except Refusal as refusal:
            return _failure(refusal, refusal.ref if ref is None else ref)
        except Exception:
            logger.exception("an admin request failed")
            return _failure(Refusal("internal", "the request failed; see the server's log"), ref)
        return {"ok": True, "ref": ref, "result": result}


class _Watcher:
    def __init__(self, writer: asyncio.StreamWriter, listeners: list[Listener]) -> None:
        self._writer = writer
        self._listeners = listeners
        self._units: set[str] = set()
        self._kinds: set[str] = set()
        self._lines: list[bytes] = []

    def start(self, request: Watch) -> None:
        known = (*EVENT_KINDS, *MAIL_KINDS)
        for kind in request.kinds:
            if kind not in known:
                raise Refusal("bad_value", unknown("kind", kind, known))
        self.stop()
        self._units = {split_label(label)[1] for label in request.units}
        self._kinds = set(request.kinds)
        self._listeners.append(self._hear)

    def stop(self) -> None:
        if self._hear in self._listeners:
            self._listeners.remove(self._hear)

    def _hear(self, event: TraceEvent) -> None:
        if self._kinds and self._kinds.isdisjoint((event["ev"], event.get("kind"))):
            return
        if self._units and self._units.isdisjoint(event.get(field) for field in NAME_FIELDS):
            return
        if not self._lines:
            asyncio.get_running_loop().call_soon(self._flush)
        self._lines.append(encode(event))

    def _flush(self) -> None:
        lines, self._lines, transport = self._lines, [], self._writer.transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            logger.warning("a watcher stopped reading, and is cut off")
            transport.abort()
        else:
            transport.write(b"\n".join(lines) + b"\n")


async def _read_line(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bytes:
    """Empty at the end of the conversation."""
    try:
        return await reader.readline()
    except ValueError:
        message = f"a request may have at most {MAX_REQUEST_BYTES} bytes"
        _write_line(writer, _failure(Refusal("bad_frame", message), None))
        return b""


def _write_line(writer: asyncio.StreamWriter, reply: dict[str, object]) -> None:
    if not writer.transport.is_closing():
        writer.write(encode(reply) + b"\n")


def _failure(refusal: Refusal, ref: int | None) -> dict[str, object]:
    return {"ok": False, "ref": ref, "code": refusal.code, "message": refusal.message}


def _bind_privately(path: Path) -> socket.socket:
    _remove_if_stale(path)
    listener = socket.socket(socket.AF_UNIX)
    # Through the umask, so that there is no moment at which others could connect.
    umask = os.umask(0o177)
    try:
        listener.bind(str(path))
    except OSError:
        listener.close()
        raise
    finally:
        os.umask(umask)
    return listener


def _remove_if_stale(path: Path) -> None:
    """A socket's file outlives a server that was killed."""
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(path.lstat().st_mode):
        raise OSError(errno.EEXIST, "it exists, and is not a socket")
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            path.unlink()
            return
    raise OSError(errno.EADDRINUSE, "another server is using it")
