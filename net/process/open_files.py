"""The system's limit on a process's open files. Each connection is one.

A process that has none left cannot even say why it resets a connection, nor open its store. So the
last few are kept back from players. A new file gets the lowest free descriptor, which therefore
tells how many are in use. Windows has no such limit.
"""

import contextlib
import logging
import os
import time

try:
    import resource
except ImportError:
    resource = None  # type: ignore[assignment]

logger = logging.getLogger("aggro.server")

_WANTED = 65_536
_KEPT_BACK = 100
# The store, the listeners, the event loop and the like.
_OWN_FILES = 30
_WARN_EVERY_SECONDS = 10
_ADVICE = "raise it with `ulimit -n` or systemd's LimitNOFILE"


def allow_many_sockets(connections: int = 0) -> None:
    """Raises the soft limit, which is usually 256 or 1,024, as far as the hard one allows."""
    if resource is None:
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(_WANTED, connections + _KEPT_BACK + _OWN_FILES)
    wanted = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    if 0 <= soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class OpenFiles:
    def __init__(self, max_connections: int) -> None:
        self._next_warning = 0.0
        allow_many_sockets(max_connections)
        limit = _limit()
        if limit is not None and (room := limit - _kept_back(limit) - _OWN_FILES) < max_connections:
            logger.warning(
                "the limit of %d open files leaves room for about %d connections, not %d; "
                "%s, or lower --max-connections",
                *(limit, max(room, 0), max_connections, _ADVICE),
            )

    def refuses(self, descriptor: int, *, to_answer: bool) -> bool:
        """Whether this connection is one too many. A few more may stay, to be told so."""
        limit = _limit()
        if limit is None or descriptor < limit - _kept_back(limit) // (2 if to_answer else 1):
            return False
        if time.monotonic() >= self._next_warning:
            self._next_warning = time.monotonic() + _WARN_EVERY_SECONDS
            logger.warning("connections are refused: %s; %s", _shortage(limit), _ADVICE)
        return True

    def problem(self) -> str | None:
        limit = _limit()
        if limit is None:
            return None
        with contextlib.suppress(OSError):
            os.close(lowest := os.open(os.devnull, os.O_RDONLY))
            if lowest < limit - _kept_back(limit):
                return None
        return _shortage(limit)


def _limit() -> int | None:
    """Asked each time, since an operator can raise it in a running process with prlimit."""
    if resource is None:
        return None
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return None if soft == resource.RLIM_INFINITY else soft


def _kept_back(limit: int) -> int:
    return min(_KEPT_BACK, limit // 4)


def _shortage(limit: int) -> str:
    return f"the limit of {limit} open files is nearly reached"
