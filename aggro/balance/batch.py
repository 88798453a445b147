"""Plays many seeds, in as many processes as asked. What comes back does not depend on how many."""

import contextlib
import logging
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aggro.balance.meter import Run, measure
from aggro.content.compile.extensions import load_extensions
from aggro.sim.scenario import Scenario, load_scenario, recompile
from net.process.system import shell_line

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_MAX_SEEDS_IN_A_TASK = 4
_TASKS_AHEAD_OF_EACH_WORKER = 8
_MAX_JOBS_ON_WINDOWS = 61


class Version(NamedTuple):
    """A scenario as files. Compiled content cannot be sent to a worker, so each loads its own."""

    scenario: Path
    content: Path | None
    extend: tuple[Path, ...]
    encoding: str | None = None

    def load(self) -> Scenario:
        with contextlib.redirect_stdout(sys.stderr):
            extensions = load_extensions(self.extend)
            return load_scenario(self.scenario, extensions, self.content, self.encoding)

    def command(self, seed: int) -> str:
        """What plays that run again, with its timeline."""
        words = ["aggro", "sim", path_text(self.scenario), "--seed", str(seed)]
        if self.content is not None:
            words += ["--content", path_text(self.content)]
        for path in self.extend:
            words += ["--extend", path_text(path)]
        if self.encoding is not None:
            words += ["--encoding", self.encoding]
        return shell_line(words)


def path_text(path: Path) -> str:
    text = str(path).encode(errors="replace").decode()
    return f"./{text}" if text.startswith("-") else text


def usable_cores() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
        # A container sees every core of its host, whatever share it is given.
        with contextlib.suppress(OSError, ValueError):
            quota, period = map(int, _CPU_QUOTA.read_text().split())
            cores = min(cores, math.ceil(quota / period))
    return cores


def play_all(
    versions: Sequence[Version], seeds: range, jobs: int
) -> Generator[tuple[int, Run], None, None]:
    """Each run with its version's index, in the order of seeds. Closing it ends the workers."""
    size = max(1, min(_MAX_SEEDS_IN_A_TASK, len(seeds) // (jobs * 25)))
    tasks = [
        (index, seeds[start : start + size])
        for start in range(0, len(seeds), size)
        for index in range(len(versions))
    ]
    if min(jobs, len(tasks)) > 1:
        yield from _in_workers(versions, tasks, min(jobs, len(tasks)))
        return
    try:
        for index, some in tasks:
            yield from ((index, run) for run in _play(versions[index], some))
    finally:
        _loaded.cache_clear()


def _in_workers(
    versions: Sequence[Version], tasks: list[tuple[int, range]], jobs: int
) -> Iterator[tuple[int, Run]]:
    if sys.platform == "win32":
        jobs = min(jobs, _MAX_JOBS_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    waiting = iter(tasks)
    pending: deque[tuple[int, Future[list[Run]]]] = deque()

    def hand_out(count: int) -> None:
        with _interrupts_held():
            for index, some in islice(waiting, count):
                pending.append((index, pool.submit(_play, versions[index], some)))

    try:
        hand_out(jobs * _TASKS_AHEAD_OF_EACH_WORKER)
        while pending:
            index, future = pending.popleft()
            runs = future.result()
            hand_out(1)
            yield from ((index, run) for run in runs)
    except BaseException:
        # A run can take minutes, and nobody wants it any more.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown()


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits the mask, so that Ctrl-C cannot reach it even while it starts."""
    with contextlib.ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@cache
def _loaded(version: Version) -> Scenario:
    return version.load()


def _play(version: Version, seeds: range) -> list[Run]:
    runs = []
    for seed in seeds:
        scenario = _loaded(version)
        with _kept_log() as warnings, contextlib.redirect_stdout(sys.stderr):
            if version.extend:
                # Whatever an extension remembers of one run must not reach the next.
                scenario = recompile(scenario, load_extensions(version.extend))
            runs.append(measure(scenario, seed))
        runs[-1].warnings += warnings
    return runs


class _Keeper(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        error = f": {record.exc_info[1]!r}" if record.exc_info else ""
        self.messages[record.getMessage() + error] = None


@contextlib.contextmanager
def _kept_log() -> Iterator[dict[str, None]]:
    """So that what goes wrong in every run can be said once."""
    logger, keeper = logging.getLogger("aggro"), _Keeper()
    propagated, logger.propagate = logger.propagate, False
    logger.addHandler(keeper)
    try:
        yield keeper.messages
    finally:
        logger.removeHandler(keeper)
        logger.propagate = propagated
