"""The other end of the admin socket."""

import asyncio
import contextlib
import socket
import ssl
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import orjson

from aggro.client.errors import Refused

# One reply may list every unit of a large world.
_MAX_REPLY_BYTES = 2**30


class AdminClient:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @property
    def ended(self) -> bool:
        return self._reader.at_eof() or self._writer.is_closing()

    async def request(self, op: str, **fields: object) -> Any:
        """The request's result. Raises Refused, or ConnectionError if the server has gone."""
        self._writer.write(orjson.dumps({"op": op, **fields}) + b"\n")
        reply = await self.next_line()
        if not reply["ok"]:
            raise Refused(reply["code"], reply["message"])
        return reply["result"]

    async def next_line(self) -> dict[str, Any]:
        """After a `watch` request, the next event."""
        line = await self._reader.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the server closed the connection")
        if not line.startswith(b"{"):
            raise ConnectionError("what answers there does not speak the admin protocol")
        parsed: dict[str, Any] = orjson.loads(line)
        return parsed


@contextlib.asynccontextmanager
async def connect_admin(
    where: Path | tuple[str, int], *, token: str | None = None, tls: ssl.SSLContext | None = None
) -> AsyncIterator[AdminClient]:
    """To the admin socket, or with a host and a port to the admin port."""
    if not isinstance(where, tuple) and not hasattr(socket, "AF_UNIX"):
        where, token = _address_in(Path(where))
    if isinstance(where, tuple):
        reader, writer = await asyncio.open_connection(*where, limit=_MAX_REPLY_BYTES, ssl=tls)
    else:
        reader, writer = await asyncio.open_unix_connection(where, limit=_MAX_REPLY_BYTES)
    try:
        client = AdminClient(reader, writer)
        if token is not None:
            await client.request("login", token=token)
        yield client
    finally:
        writer.close()
        with contextlib.suppress(OSError):
            await writer.wait_closed()


def _address_in(path: Path) -> tuple[tuple[str, int], str]:
    """On Windows, the admin socket is a file that names a port on loopback and its token."""
    try:
        address = orjson.loads(path.read_bytes())
        return ("127.0.0.1", int(address["port"])), address["token"]
    except (ValueError, TypeError, KeyError):
        raise ConnectionRefusedError(f"{path} is not an admin socket") from None
