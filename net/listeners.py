"""Opens the ways in: the admin socket, the admin port and the game's own port."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from net.admin.local_socket import admin_socket
from net.admin.requests import Ops
from net.admin.tcp import admin_port
from net.gateway.gateway import PATH, Gateway
from net.hosting.reloader import Reloader
from net.transport.listener import listen


@dataclass(frozen=True)
class Listeners:
    gateway: Gateway
    reloader: Reloader
    url: str
    page_url: str
    admin_path: Path
    # With no token in it.
    console_url: str | None


@contextlib.asynccontextmanager
async def open_listeners(
    gateway: Gateway, ops: Ops, reloader: Reloader
) -> AsyncIterator[Listeners]:
    settings, console_url = gateway.settings, None
    gateway.health.checks["keys"] = settings.token_key.problem
    async with contextlib.AsyncExitStack() as stack:
        # These first, so that whoever finds the game's port open finds them too.
        await stack.enter_async_context(admin_socket(ops, settings.admin_path, settings.limits))
        if admin := settings.admin_port:
            opening = admin_port(ops, admin, settings.limits, gateway.health)
            console_url = (
                f"http{'s' * bool(admin.tls)}://{await stack.enter_async_context(opening)}/"
            )
        listener, address = await listen(
            gateway.new_session, settings.host, settings.port, settings.tls
        )
        stack.push_async_callback(gateway.wait_closed)
        stack.callback(gateway.close_all)
        stack.callback(listener.close)
        ws, http = ("wss", "https") if settings.tls else ("ws", "http")
        url, page_url = f"{ws}://{address}{PATH}", f"{http}://{address}/"
        yield Listeners(gateway, reloader, url, page_url, settings.admin_path, console_url)
