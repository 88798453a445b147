"""Child processes that are started again when they die, and that do not outlive their parent."""

import asyncio
import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial

logger = logging.getLogger("aggro.server")

_STEADY_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 5
_POLL_SECONDS = 0.02
_PR_SET_PDEATHSIG = 1

# Linux can signal a child whose parent was killed outright.
DIE_WITH_PARENT = (
    partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))
    if sys.platform == "linux"
    else None
)


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        *,
        at_first: Mapping[str, str] | None = None,
        keep_open: Sequence[int] = (),
        errors_to: int | None = None,
    ) -> None:
        """`at_first` is added to the environment, but not when it is started again."""
        self.name = name
        self._environment = os.environ if environment is None else environment
        self._spawn = partial(
            subprocess.Popen,
            command,
            stdin=subprocess.DEVNULL,
            stderr=errors_to,
            pass_fds=keep_open,
            # So that Ctrl-C reaches only the parent, which stops its children in order.
            start_new_session=True,
            preexec_fn=DIE_WITH_PARENT,
        )
        self._pause_seconds = 0.0
        self._restart_at: float | None = None
        self._start(at_first or {})

    def _start(self, variables: Mapping[str, str]) -> None:
        self.process = self._spawn(env={**self._environment, **variables})
        self._started_at, self._restart_at = time.monotonic(), None

    def keep_alive(self) -> None:
        """At once the first time, and more slowly if it keeps dying."""
        status, now = self.process.poll(), time.monotonic()
        if status is None:
            return
        if self._restart_at is None:
            if now - self._started_at > _STEADY_SECONDS:
                self._pause_seconds = 0
            how = f"signal {-status}" if status < 0 else f"status {status}"
            logger.warning("the %s ended with %s, and is started again", self.name, how)
            self._restart_at = now + self._pause_seconds
            self._pause_seconds = min(2 * self._pause_seconds + 0.1, _LONGEST_PAUSE_SECONDS)
        if now >= self._restart_at:
            try:
                self._start({})
            except OSError as error:
                logger.error("cannot start the %s: %s", self.name, error)
                self._restart_at = now + _LONGEST_PAUSE_SECONDS


async def stop_children(children: Sequence[Child], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for child in children:
        child.process.terminate()
    while time.monotonic() < deadline and any(each.process.poll() is None for each in children):
        await asyncio.sleep(_POLL_SECONDS)
    for child in children:
        child.process.kill()
        child.process.wait()
