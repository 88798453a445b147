"""Opens a TCP port, or says why it cannot be opened."""

import asyncio
import errno
import ssl
from collections.abc import Callable

from net.errors import StartError, cause_of
from net.transport.websocket import HANDSHAKE_SECONDS

_ACCEPT_BACKLOG = 4096


async def listen(
    protocol: Callable[[], asyncio.Protocol], host: str, port: int, tls: ssl.SSLContext | None
) -> tuple[asyncio.Server, str]:
    """The listener, and its address as HOST:PORT."""
    try:
        listener = await asyncio.get_running_loop().create_server(
            protocol,
            host,
            port,
            backlog=_ACCEPT_BACKLOG,
            ssl=tls,
            ssl_handshake_timeout=HANDSHAKE_SECONDS if tls else None,
        )
    except (OSError, UnicodeError) as error:
        in_use = getattr(error, "errno", None) == errno.EADDRINUSE
        advice = "; stop what has it, or choose another port" if in_use else ""
        raise StartError(
            f"cannot listen on {host} port {port}: {cause_of(error)}{advice}"
        ) from None
    shown = f"[{host}]" if ":" in host else host
    return listener, f"{shown}:{listener.sockets[0].getsockname()[1]}"
