"""Runs a function in a copy of this process, which sees memory as it was at the fork.

So a large world can be read at leisure while the real one goes on. Where there is no fork, as on
Windows, the function runs at once instead.
"""

import contextlib
import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

_NICENESS = 10
_MAX_SECONDS = 600
# The most that Linux allows by default.
_MAX_DESCRIPTORS = 2**20
# Any other signal could come while the copy still has the server's handlers.
_SIGKILL = 9
_DONE, _RAISED = 0, 3


class WorkFailed(Exception):
    """The message says how."""


class Forked:
    def __init__(self, work: Callable[[], bytes]) -> None:
        self._pid: int | None = None
        self._pipe = -1
        self._outcome = _RAISED, b""
        if sys.platform == "win32":
            self._outcome = _attempt(work)
            return
        self._pipe, writing = os.pipe()
        try:
            # Python warns of other threads' locks, but the copy takes none.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pid = os.fork()
            if not pid:
                _be_the_copy(work, writing)
            self._pid = pid
        except OSError as error:
            self._outcome = _RAISED, f"cannot fork: {error.strerror}".encode()
            os.close(self._pipe)
        finally:
            os.close(writing)

    def result(self) -> bytes:
        """Blocks until the work is done. Raises WorkFailed."""
        status, data = self._outcome
        if self._pid is not None:
            with os.fdopen(self._pipe, "rb") as pipe:
                data = pipe.read()
            pid, self._pid = self._pid, None
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if status != _DONE:
            cause = data.decode() if status == _RAISED else f"its process ended with {status}"
            raise WorkFailed(cause)
        return data

    def cancel(self) -> None:
        if (pid := self._pid) is not None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, _SIGKILL)


def _attempt(work: Callable[[], bytes]) -> tuple[int, bytes]:
    try:
        return _DONE, work()
    except Exception as error:
        return _RAISED, (str(error) or type(error).__name__).encode()


def _be_the_copy(work: Callable[[], bytes], pipe: int) -> NoReturn:
    assert sys.platform != "win32"
    status = 1
    try:
        gc.disable()
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGTERM, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        # A terminal sends these to both, and it is for the server to say what follows.
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        signal.alarm(_MAX_SECONDS)
        # Or a socket that the server closes would stay open.
        os.closerange(0, pipe)
        os.closerange(pipe + 1, _MAX_DESCRIPTORS)
        os.nice(_NICENESS)
        outcome, data = _attempt(work)
        with os.fdopen(pipe, "wb") as file:
            file.write(data)
        status = outcome
    finally:
        os._exit(status)
