"""Writes a recording: a header, and then a line of JSON for each tick that has anything to say."""

import contextlib
import itertools
import logging
import os
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path

import orjson

from actors.world.checksum import checksum
from actors.world.inputs import Entry, Inputs
from combat.ticks import TICKS_PER_SECOND
from net.errors import StartError, cause_of
from net.process.background_writer import BackgroundWriter

logger = logging.getLogger("aggro.server")

FORMAT = "aggro-recording"
VERSION = 1

_CHECKSUM_EVERY_TICKS = TICKS_PER_SECOND
_MAX_UNWRITTEN_BYTES = 64 * 2**20
_CLOSE_SECONDS = 0.5
# On Unix a pipe with no reader must not block, and on Windows line ends must not be translated.
_OPEN_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Recorder:
    def __init__(self, inputs: Inputs, path: Path, spool: BackgroundWriter) -> None:
        self._inputs = inputs
        self._world = inputs.world
        self._path = path
        self._spool = spool
        self._entries: list[Entry] = []
        self._health_lost = 0
        inputs.journal = self._entries.append

    def problem(self) -> str | None:
        problem = self._spool.problem()
        return problem and f"cannot write {self._path}: {problem}"

    def end_tick(self) -> None:
        world = self._world
        if self._inputs.journal is None:
            return
        if self._spool.lost:
            # A recording with a hole could not be replayed, but one that is cut off can.
            logger.error("the recording stops at tick %d: %s", world.tick, self.problem())
            self._inputs.journal = None
            return
        line: dict[str, object] = {}
        if self._entries:
            line["inputs"] = self._entries
        # Nearly every difference shows here in its own tick, long before the next checksum.
        if world.health_lost != self._health_lost:
            line["health_lost"] = self._health_lost = world.health_lost
        if world.tick % _CHECKSUM_EVERY_TICKS == 0:
            line["checksum"] = checksum(world)
        if line:
            self.write({"tick": world.tick, **line})
            self._entries.clear()

    def write(self, line: Mapping[str, object]) -> None:
        self._spool.put(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))


@contextlib.contextmanager
def recording(
    inputs: Inputs, path: Path, source: str, extensions: Mapping[str, str]
) -> Iterator[Recorder]:
    """For a world that is populated and has not ticked. `extensions` has each file's digest."""
    world, descriptor = inputs.world, _open(path)
    spool = BackgroundWriter(descriptor, _MAX_UNWRITTEN_BYTES, gaps_allowed=False)
    recorder = Recorder(inputs, path, spool)
    recorder.write(
        {
            "format": FORMAT,
            "version": VERSION,
            "engine": version("aggro"),
            "seed": world.seed,
            "whole": world.owns_all_zones,
            "max_restarts": world.max_restarts,
            "max_coordinate": world.max_coordinate,
            "extensions": extensions,
            "content": source,
        }
    )
    try:
        yield recorder
    finally:
        recorder.write({"end": world.tick, "checksum": checksum(world)})
        if spool.close(_CLOSE_SECONDS):
            os.close(descriptor)


def _open(path: Path) -> int:
    """A server that is restarted after a crash must neither fail nor erase the evidence."""
    try:
        if path.is_file() and path.stat().st_size:
            numbered = (path.with_name(f"{path.name}.{n}") for n in itertools.count(1))
            kept = path.rename(next(each for each in numbered if not os.path.lexists(each)))
            logger.info("the earlier %s is kept as %s", path, kept)
        return os.open(path, _OPEN_FLAGS, 0o600)
    except OSError as error:
        raise StartError(f"cannot record to {path}: {cause_of(error)}") from None
