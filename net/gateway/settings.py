"""How a server meets the outside."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path

from net.auth.tokens import TokenKey
from net.limits import Limits
from net.transport.addresses import Network
from net.transport.http import Pages, no_pages

DEFAULT_SAVE_SECONDS = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class AdminPortSettings:
    host: str
    port: int
    token: str
    pages: Pages = no_pages
    tls: ssl.SSLContext | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    host: str
    port: int
    admin_path: Path
    token_key: TokenKey
    guests: bool = False
    limits: Limits = field(default_factory=Limits)
    tls: ssl.SSLContext | None = None
    # Empty allows every origin.
    origins: tuple[str, ...] = ()
    trusted_proxies: tuple[Network, ...] = ()
    pages: Pages = no_pages
    admin_port: AdminPortSettings | None = None
