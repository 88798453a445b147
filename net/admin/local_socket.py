"""The admin socket: a path that only its owner can open, so that its clients need no token.

On Unix it is a Unix socket. Elsewhere it is a file that names a port on loopback and a token for
that port, as {"port": N, "token": TEXT}.
"""

import asyncio
import contextlib
import errno
import os
import secrets
import socket
import stat
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

import orjson

from net.admin.line_transport import LineClients
from net.admin.requests import Ops
from net.errors import StartError
from net.limits import Limits

_LOOPBACK = "127.0.0.1"
_NOT_OURS = "it exists, and is not a socket"
_IN_USE = "another server is using it"


@contextlib.asynccontextmanager
async def admin_socket(ops: Ops, path: Path, limits: Limits) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    async with contextlib.AsyncExitStack() as stack:
        token = None if hasattr(socket, "AF_UNIX") else secrets.token_urlsafe()
        clients = LineClients(ops, limits, token)
        stack.push_async_callback(clients.stop)
        try:
            if token is None:
                listener = _bind_privately(path)
                stack.callback(path.unlink, missing_ok=True)
                server = await loop.create_unix_server(clients.new_protocol, sock=listener)
            else:
                listener = stack.enter_context(socket.create_server((_LOOPBACK, 0)))
                stack.enter_context(_address_file(path, listener.getsockname()[1], token))
                server = await loop.create_server(clients.new_protocol, sock=listener)
        except OSError as error:
            cause = error.strerror or error
            raise StartError(f"cannot open the admin socket {path}: {cause}") from None
        stack.callback(server.close)
        yield


@contextlib.contextmanager
def _address_file(path: Path, port: int, token: str) -> Iterator[None]:
    """It stays open. Windows deletes no open file, which tells a live server from a killed one."""
    if path.exists():
        if not path.is_file() or not path.read_bytes().startswith(b'{"port":'):
            raise OSError(errno.EEXIST, _NOT_OURS)
        try:
            path.unlink()
        except PermissionError:
            raise OSError(errno.EADDRINUSE, _IN_USE) from None
    path.touch(0o600, exist_ok=False)
    try:
        with path.open("wb", buffering=0) as file:
            file.write(orjson.dumps({"port": port, "token": token}))
            yield
    finally:
        # A client may be reading it just now, and the next server replaces it.
        with contextlib.suppress(OSError):
            path.unlink()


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
        raise OSError(errno.EEXIST, _NOT_OURS)
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            path.unlink()
            return
    raise OSError(errno.EADDRINUSE, _IN_USE)
