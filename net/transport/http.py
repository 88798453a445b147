"""The little HTTP that the server speaks besides WebSocket: pages and probes."""

import email.utils
from collections.abc import Callable
from http import HTTPStatus
from typing import NamedTuple

from websockets.datastructures import Headers
from websockets.http11 import Response

TEXT = "text/plain; charset=utf-8"

_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:"


class Page(NamedTuple):
    content_type: str
    body: bytes


# From a URL's path, without its query.
Pages = Callable[[str], Page | None]


def no_pages(path: str) -> None:
    return None


def respond(status: HTTPStatus, page: Page) -> Response:
    headers = Headers(
        [
            ("Date", email.utils.formatdate(usegmt=True)),
            ("Connection", "close"),
            ("Content-Length", str(len(page.body))),
            ("Content-Type", page.content_type),
            ("Cache-Control", "no-cache"),
            ("Content-Security-Policy", _POLICY),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "no-referrer"),
        ]
    )
    return Response(status.value, status.phrase, headers, page.body)


def plain(status: HTTPStatus, text: str) -> Response:
    return respond(status, Page(TEXT, f"{text}\n".encode()))
