"""The admin socket: a Unix socket that only its owner can open, and so needs no token."""

import asyncio
import contextlib
import errno
import os
import socket
import stat
from collections.abc import AsyncIterator
from pathlib import Path

from net.admin.line_transport import LineClients
from net.admin.requests import Ops
from net.errors import StartError
from net.limits import Limits


@contextlib.asynccontextmanager
async def admin_socket(ops: Ops, path: Path, limits: Limits) -> AsyncIterator[None]:
    try:
        listener = _bind_privately(path)
    except OSError as error:
        cause = error.strerror or error
        raise StartError(f"cannot open the admin socket {path}: {cause}") from None
    clients = LineClients(ops, limits, None)
    loop = asyncio.get_running_loop()
    server = await loop.create_unix_server(clients.new_protocol, sock=listener)
    try:
        yield
    finally:
        server.close()
        path.unlink(missing_ok=True)
        await clients.stop()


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
