"""A real server inside a Python program or a test, and tokens for its players."""

import asyncio
import contextlib
import os
import secrets
import tempfile
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from actors.world.world import World
from aggro.client.backend import Admin
from aggro.content.bundle import ContentFiles
from aggro.content.compile.extensions import load_extensions
from aggro.data_folder import ADMIN_SOCKET_NAME, DEFAULT_DATA, TOKEN_SECRET_NAME, own_secret
from aggro.web.pages import client_page
from net import server as single_process
from net.auth.tokens import Claims, TokenKey
from net.gateway.settings import Settings
from net.storage.sqlite import STORE_NAME
from protocol.errors import unknown

PathText = str | os.PathLike[str]

_CLAIMS = [claim.name for claim in fields(Claims) if claim.name not in ("sub", "iat")]


@dataclass(frozen=True)
class Server:
    # For a game client.
    url: str
    admin: Admin
    data: Path
    admin_socket: Path

    def token(self, name: str, *, seconds: float = 600, **claims: object) -> str:
        """Signed with this server's secret."""
        return _sign(_own_key(self.data), name, seconds, claims)


@contextlib.asynccontextmanager
async def serve(
    content: PathText,
    *,
    extend: Iterable[PathText] = (),
    seed: int | None = None,
    guests: bool = True,
    data: PathText | None = None,
    port: int = 0,
) -> AsyncIterator[Server]:
    """Runs a server on loopback, in the present event loop. Raises ContentError.

    Unless they are given, it takes a free port, and a data folder that is removed afterwards.
    """
    files = ContentFiles(Path(content), load_extensions(extend))
    bundle = await asyncio.to_thread(files.load)
    world = World(bundle.content, secrets.randbits(32) if seed is None else seed)
    world.populate()
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(data or stack.enter_context(tempfile.TemporaryDirectory(prefix="aggro-")))
        settings = Settings(
            host="127.0.0.1",
            port=port,
            admin_path=folder / ADMIN_SOCKET_NAME,
            token_key=TokenKey(_own_key(folder)),
            guests=guests,
            pages=client_page,
        )
        running = await stack.enter_async_context(
            single_process.serve(world, settings, store_path=folder / STORE_NAME, load=files.load)
        )
        admin = await stack.enter_async_context(Admin(socket=settings.admin_path))
        yield Server(running.url, admin, folder, settings.admin_path)


def sign_token(
    name: str,
    *,
    secret: str | bytes | None = None,
    data: PathText = DEFAULT_DATA,
    seconds: float = 600,
    audience: str | None = None,
    issuer: str | None = None,
    **claims: object,
) -> str:
    """A player's token, as `aggro token` signs it. Raises ValueError.

    Without a `secret` it uses the one in the server's `data` folder.
    """
    key = _own_key(Path(data)) if secret is None else secret
    return _sign(
        key.encode() if isinstance(key, str) else key, name, seconds, claims, audience, issuer
    )


def _sign(
    secret: bytes,
    name: str,
    seconds: float,
    claims: dict[str, object],
    audience: str | None = None,
    issuer: str | None = None,
) -> str:
    # A server ignores a claim that it does not know, so a slip would go unseen.
    for claim in claims:
        if claim not in _CLAIMS:
            raise ValueError(unknown("claim", claim, _CLAIMS))
    return TokenKey(secret, audience=audience, issuer=issuer).sign({"sub": name, **claims}, seconds)


def _own_key(data: Path) -> bytes:
    return own_secret(data, TOKEN_SECRET_NAME).read_bytes()
