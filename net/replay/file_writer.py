"""Keeps a recording's file: adds parts, drops the oldest, and copies out clips.

All of it happens on one thread of its own, so that a disk which is full or stuck delays nobody.
"""

import contextlib
import itertools
import logging
import math
import os
import stat
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, BinaryIO

from net.errors import StartError, cause_of
from net.replay.parts import Kind, Packer, Part, needed_from, part_at

logger = logging.getLogger("aggro.server")

_MAX_UNWRITTEN_BYTES = 64 * 2**20
_STUCK_SECONDS = 2
_PIECE_BYTES = 2**20
# Dropping a part means copying the rest, so a quarter is dropped at a time.
_KEPT_SHARE = 0.75
# On Unix a pipe with no reader must not block, and on Windows line ends must not be translated.
_OPEN_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


@dataclass(frozen=True)
class Retention:
    max_bytes: float = math.inf
    max_ticks: float = math.inf


class _Closing(Exception):
    """The server is stopping, and cannot wait for a long copy."""


class FileWriter:
    def __init__(self, path: Path, retention: Retention) -> None:
        self._file = _open(path)
        self.path = path
        # Once this is set, nothing more is written: a file with a hole could not be replayed.
        self.failure: str | None = None
        # Whether the ticks since the last checkpoint take too much of the room.
        self.wants_checkpoint = False
        self.is_regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        self._retention = retention if self.is_regular else Retention()
        self._parts: list[Part] = []
        self._checkpoints: list[Part] = []
        self._size = 0
        # The part of ticks that is still growing.
        self._growing: tuple[Part, Packer] | None = None
        self._trim_error: str | None = None
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        # Each has one thread that writes it.
        self._bytes_put = self._bytes_taken = 0
        self._busy_since: float | None = None
        self._closing = False
        # A daemon, so that a write which never returns cannot keep the process from ending.
        self._thread = threading.Thread(target=self._run, name="aggro-recording", daemon=True)
        self._thread.start()

    # For the server's threads

    def problem(self) -> str | None:
        since = self._busy_since
        stuck = since is not None and time.monotonic() - since > _STUCK_SECONDS
        return self.failure or ("a write is blocked" if stuck else self._trim_error)

    def put_line(self, tick: int, now: float, line: bytes) -> None:
        self._bytes_put += len(line)
        if self._bytes_put - self._bytes_taken > _MAX_UNWRITTEN_BYTES + len(line):
            self.failure = "it is not being written as fast as it grows"
        self._jobs.put(partial(self._add_line, tick, now, line))

    def put_part(self, data: bytes) -> None:
        self._jobs.put(partial(self._add_part, data))

    def end_part(self) -> None:
        self._jobs.put(self._finish_ticks)

    def copy_since(self, tick: int, to: IO[bytes]) -> Future[int | None]:
        """All that has been put, from the last checkpoint at or before `tick`, or else the first.

        The answer is that checkpoint's tick, or None if there is nothing to copy.
        """
        answer: Future[int | None] = Future()
        answer.set_running_or_notify_cancel()

        def copy() -> None:
            try:
                answer.set_result(self._copy_since(tick, to))
            except Exception as error:
                answer.set_exception(error)

        self.end_part()
        self._jobs.put(copy)
        return answer

    def close(self, seconds: float) -> None:
        self._closing = True
        self.end_part()
        self._jobs.put(None)
        self._thread.join(seconds)

    # On its own thread

    def _run(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except OSError as error:
                self.failure = self.failure or cause_of(error)
            finally:
                self._busy_since = None
        self._file.close()

    def _write(self, data: bytes) -> None:
        self._busy_since, rest = time.monotonic(), memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
        self._size += len(data)

    def _add_line(self, tick: int, now: float, line: bytes) -> None:
        self._bytes_taken += len(line)
        if self.failure:
            return
        if self._growing is None:
            self._growing = Part(Kind.TICKS, tick, now, self._size), Packer()
            self._write(self._growing[0].head())
        self._write(self._growing[1].add(line))
        if self._checkpoints:
            latest, room = self._checkpoints[-1], self._retention.max_bytes
            since = self._size - latest.offset - latest.size
            self.wants_checkpoint = since > max(latest.size, room / 4)
            if self._size > room and self._trim_error is None:
                self._trim(tick)

    def _finish_ticks(self) -> None:
        if self._growing is None or self.failure:
            return
        (part, packer), self._growing = self._growing, None
        self._write(packer.finish())
        if self.is_regular:
            self._parts.append(part := part._replace(size=self._size - part.offset))
            self._file.seek(part.offset)
            self._file.write(part.head())
            self._file.seek(self._size)

    def _add_part(self, data: bytes) -> None:
        self._finish_ticks()
        if self.failure:
            return
        part = part_at(data, self._size)
        self._write(data)
        if self.is_regular:
            self._parts.append(part)
            if part.kind is Kind.CHECKPOINT:
                self._checkpoints.append(part)
                self.wants_checkpoint = False
                self._trim(part.tick)

    def _trim(self, now: int) -> None:
        starts, retention = self._checkpoints, self._retention
        first = 0
        if now - starts[0].tick > retention.max_ticks / _KEPT_SHARE:
            first = sum(now - start.tick >= retention.max_ticks for start in starts) - 1
        if self._size > retention.max_bytes:
            # The header and the content come before any start.
            room = retention.max_bytes * _KEPT_SHARE - sum(part.size for part in self._parts[:2])
            first = max(first, sum(self._size - start.offset > room for start in starts[:-1]))
        if first:
            self._finish_ticks()
            self._begin_at(starts[first])

    def _begin_at(self, start: Part) -> None:
        """By a copy and a rename, so that a reader or a crash meets one whole file or the other."""
        path = self.path.resolve()
        draft, failed = path.with_name(f"{path.name}.tmp"), self._trim_error
        try:
            with open(draft, "wb", opener=partial(os.open, mode=0o600)) as copy:
                parts = self._copy(needed_from(self._parts, start), copy)
                copy.flush()
                self._busy_since = None
                os.fsync(copy.fileno())
            # Windows renames nothing over an open file.
            self._file.close()
            draft.replace(path)
        except (OSError, _Closing) as error:
            with contextlib.suppress(OSError):
                draft.unlink()
            if isinstance(error, OSError):
                self._trim_error = f"its oldest part cannot be dropped: {cause_of(error)}"
                if not failed:
                    logger.error("%s: %s", self.path, self._trim_error)
        else:
            self._parts, self._size, self._trim_error = parts, sum(p.size for p in parts), None
            self._checkpoints = [part for part in parts if part.kind is Kind.CHECKPOINT]
        if self._file.closed:
            self._file = path.open("r+b", buffering=0)
            self._file.seek(self._size)

    def _copy_since(self, tick: int, to: IO[bytes]) -> int | None:
        if self.failure or not self._checkpoints:
            return None
        early_enough = [part for part in self._checkpoints if part.tick <= tick]
        start = early_enough[-1] if early_enough else self._checkpoints[0]
        self._copy(needed_from(self._parts, start), to)
        return start.tick

    def _copy(self, parts: Iterable[Part], to: IO[bytes]) -> list[Part]:
        """Returns them with their new offsets."""
        copied, offset = [], 0
        with self.path.open("rb") as source:
            if not os.path.sameopenfile(source.fileno(), self._file.fileno()):
                raise OSError(0, "another file has taken its place")
            for part in parts:
                source.seek(part.offset)
                for done in range(0, part.size, _PIECE_BYTES):
                    if self._closing:
                        raise _Closing
                    self._busy_since = time.monotonic()
                    to.write(source.read(min(_PIECE_BYTES, part.size - done)))
                copied.append(part._replace(offset=offset))
                offset += part.size
        return copied


def _open(path: Path) -> BinaryIO:
    """A server that is restarted after a crash must neither fail nor erase the evidence."""
    try:
        if path.is_file() and path.stat().st_size:
            numbered = (path.with_name(f"{path.name}.{n}") for n in itertools.count(1))
            kept = path.rename(next(each for each in numbered if not os.path.lexists(each)))
            logger.info("the earlier %s is kept as %s", path, kept)
        descriptor = os.open(path, _OPEN_FLAGS, 0o600)
    except OSError as error:
        raise StartError(f"cannot record to {path}: {cause_of(error)}") from None
    if hasattr(os, "O_NONBLOCK"):
        os.set_blocking(descriptor, True)
    return os.fdopen(descriptor, "wb", buffering=0)
