"""The files that the game port and the admin port serve, by their URL's path."""

import importlib.util
from functools import cache
from pathlib import Path

from aggro.codegen.typescript import schema_text
from net.transport.http import TEXT, Page

STATIC = Path(__file__).parent / "static"

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ts": TEXT,
}


def client_page(path: str) -> Page | None:
    if path == "/protocol.schema.json":
        return _schema()
    return _read(_files("play", "client", "shared").get(path))


def console_page(path: str) -> Page | None:
    return _read(_plotly() if path == "/plotly.min.js" else _files("console", "shared").get(path))


@cache
def _files(home: str, *others: str) -> dict[str, Path]:
    """A request is only ever a key into this list, so no path can lead outside it."""
    files = {
        f"/{folder}/{file.name}": file
        for folder in (home, *others)
        for file in (STATIC / folder).iterdir()
        if file.suffix in _TYPES and file.name != "index.html"
    }
    return files | {"/": STATIC / home / "index.html"}


@cache
def _read(file: Path | None) -> Page | None:
    return None if file is None else Page(_TYPES[file.suffix], file.read_bytes())


@cache
def _schema() -> Page:
    return Page("application/schema+json", schema_text().encode())


@cache
def _plotly() -> Path | None:
    """Found without importing plotly, which would hold up a tick."""
    spec = importlib.util.find_spec("plotly")
    if spec is None or spec.origin is None:
        return None
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
