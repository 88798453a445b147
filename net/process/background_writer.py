"""Writes to a file or a pipe from a thread, so that one which is full or stuck delays nobody."""

import select
import threading
import time
from collections import deque

from net.errors import cause_of

_STUCK_SECONDS = 2


class BackgroundWriter:
    def __init__(self, descriptor: int, max_bytes: int) -> None:
        self.lost = 0
        self._descriptor = descriptor
        self._max_bytes = max_bytes
        self._waiting: deque[bytes] = deque()
        self._waiting_bytes = 0
        self._changed = threading.Condition()
        self._error: str | None = None
        self._writing_since: float | None = None
        self._closed = False
        # A daemon, so that a write which never returns cannot keep the process from ending.
        self._thread = threading.Thread(target=self._run, name="aggro-spool", daemon=True)
        self._thread.start()

    def put(self, data: bytes) -> None:
        with self._changed:
            if self._waiting_bytes > self._max_bytes:
                self.lost += 1
                self._error = "it is not being written as fast as it grows"
                return
            self._waiting.append(data)
            self._waiting_bytes += len(data)
            self._changed.notify()

    def problem(self) -> str | None:
        since = self._writing_since
        stuck = since is not None and time.monotonic() - since > _STUCK_SECONDS
        return self._error or ("a write is blocked" if stuck else None)

    def close(self, seconds: float) -> bool:
        """Whether the thread has ended within this time, and so no longer uses the descriptor."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                pieces = list(self._waiting)
                self._waiting.clear()
                self._waiting_bytes = 0
            if not pieces:
                return
            self._writing_since = time.monotonic()
            try:
                self._write(b"".join(pieces))
            except OSError as error:
                self._error = cause_of(error)
                self.lost += len(pieces)
            else:
                self._error = None
            finally:
                self._writing_since = None

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        # Unlike os.write, this shows UTF-8 rightly on a Windows console.
        with open(self._descriptor, "wb", buffering=0, closefd=False) as file:
            while rest:
                written = file.write(rest)
                if written is None:
                    select.select([], [self._descriptor], [])
                else:
                    rest = rest[written:]
