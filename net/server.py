"""A running server: a world, its clock, the gateway and the admin socket."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from websockets.frames import CloseCode

from actors.world import World
from combat.ticks import TICK_SECONDS
from net.admin_ops import AdminOps
from net.admin_socket import AdminSocket
from net.gateway import Gateway
from net.reloader import Loader, Reloader
from net.ticker import Ticker
from net.websocket import PATH

_ACCEPT_BACKLOG = 1024
_GOODBYE_TICKS = 20


class StartError(Exception):
    """The port or the admin socket cannot be used."""


@dataclass(frozen=True)
class Server:
    world: World
    gateway: Gateway
    reloader: Reloader
    url: str
    admin_path: Path


@contextlib.asynccontextmanager
async def serve(
    world: World, *, host: str, port: int, admin_path: Path, guests: bool, load: Loader
) -> AsyncIterator[Server]:
    ticker = Ticker(world)
    gateway = Gateway(ticker, guests=guests)
    reloader = Reloader(ticker, load)
    admin = AdminSocket(AdminOps(gateway, reloader), admin_path)
    async with contextlib.AsyncExitStack() as stack:
        # The admin socket first, so that whoever finds the port open finds that too.
        try:
            await admin.start()
        except OSError as error:
            cause = error.strerror or error
            raise StartError(f"cannot open the admin socket {admin_path}: {cause}") from None
        stack.push_async_callback(admin.stop)
        listener = await _listen(gateway, host, port)
        stack.callback(ticker.stop)
        stack.push_async_callback(_say_goodbye, gateway)
        stack.callback(listener.close)
        ticker.start()
        address = f"[{host}]" if ":" in host else host
        url = f"ws://{address}:{listener.sockets[0].getsockname()[1]}{PATH}"
        yield Server(world, gateway, reloader, url, admin_path)


async def _listen(gateway: Gateway, host: str, port: int) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    try:
        return await loop.create_server(gateway.new_session, host, port, backlog=_ACCEPT_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else getattr(error, "strerror", None) or error
        raise StartError(f"cannot listen on {host} port {port}: {cause}") from None


async def _say_goodbye(gateway: Gateway) -> None:
    for session in list(gateway.sessions):
        session.close(CloseCode.GOING_AWAY, "the server is shutting down")
    for _ in range(_GOODBYE_TICKS):
        if gateway.sessions:
            await asyncio.sleep(TICK_SECONDS)
    for session in list(gateway.sessions):
        session.abort()
    await asyncio.sleep(0)
