"""A server's log, as text or JSON. A pipe that nobody reads loses lines, and stops nothing."""

import contextlib
import logging
import sys
from collections.abc import Iterator
from datetime import UTC, datetime

import orjson

from aggro.cli.common import LOG_FORMAT
from net.process.background_writer import BackgroundWriter
from net.process.health import Health

_MAX_UNWRITTEN_BYTES = 2**20
_CLOSE_SECONDS = 0.3


class _JsonLines(logging.Formatter):
    def __init__(self, process: str | None) -> None:
        super().__init__()
        self._process = process

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": self._process,
            "message": record.getMessage(),
            "traceback": record.exc_info and self.formatException(record.exc_info),
        }
        return orjson.dumps({key: _encodable(text) for key, text in line.items() if text}).decode()


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


class _BackgroundHandler(logging.Handler):
    def __init__(self, writer: BackgroundWriter) -> None:
        super().__init__()
        self._writer = writer
        self._reported_lost = 0

    def emit(self, record: logging.LogRecord) -> None:
        writer = self._writer
        if writer.lost > self._reported_lost and writer.problem() is None:
            count, self._reported_lost = writer.lost - self._reported_lost, writer.lost
            logging.getLogger("aggro.server").warning("%d lines of this log were lost", count)
        try:
            writer.put(_encodable(self.format(record)).encode() + b"\n")
        except Exception:
            writer.lost += 1


@contextlib.contextmanager
def server_logs(log_format: str, process: str | None = None) -> Iterator[Health]:
    """Gives the process's health, with the log as its first part."""
    writer = BackgroundWriter(sys.stderr.fileno(), _MAX_UNWRITTEN_BYTES)
    handler, root = _BackgroundHandler(writer), logging.getLogger()
    named = LOG_FORMAT.replace("%(message)s", f"{process}: %(message)s")
    text = logging.Formatter(LOG_FORMAT if process is None else named)
    handler.setFormatter(_JsonLines(process) if log_format == "json" else text)
    before, root.handlers = root.handlers, [handler]
    logging.captureWarnings(True)
    health = Health()
    health.checks["log"] = writer.problem
    try:
        yield health
    finally:
        if writer.close(_CLOSE_SECONDS):
            root.handlers = before
