"""Records a running world: a line for each tick that has anything to say, and checkpoints."""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import IO

import orjson

from actors.checkpoint.writer import save
from actors.world.checksum import checksum
from actors.world.inputs import Entry, Inputs
from combat.ticks import TICKS_PER_SECOND, to_ticks
from net.errors import cause_of
from net.process.forked import Forked, WorkFailed
from net.replay.file_writer import FileWriter, Retention
from net.replay.parts import FORMAT, VERSION, Kind, packed
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

CHECKPOINT_SECONDS = 60

_CHECKSUM_EVERY_TICKS = TICKS_PER_SECOND
# A reader unpacks a whole part at once.
_PART_TICKS = 60 * TICKS_PER_SECOND
# These take about a second to replay. A busier world gets its checkpoints twice as often.
_BUSY_MESSAGES = 15_000
_CLOSE_SECONDS = 0.5
_KEEP_ALL = Retention()


class Recorder:
    def __init__(
        self, inputs: Inputs, file: FileWriter, source: str, checkpoint_seconds: float
    ) -> None:
        self._inputs = inputs
        self._world = world = inputs.world
        self._file = file
        self._source = source
        self._source_written: str | None = None
        self._checkpoint_ticks = checkpoint_seconds * TICKS_PER_SECOND
        self._checkpoint_tick = self._ended_tick = world.tick
        self._checkpoint_handled = 0
        self._saving: Forked | None = None
        self._saved = threading.Event()
        self._saved.set()
        self._checkpoint_error: str | None = None
        self._closed = False
        # What goes into the next line.
        self._entries: list[Entry] = []
        self._kills: list[str] = []
        self._health_lost = world.health_lost
        if world.tick:
            inputs.checkpoint()
        self._take_checkpoint()
        inputs.journal = self._entries.append

    def problem(self) -> str | None:
        problem = self._file.problem()
        return f"cannot write {self._file.path}: {problem}" if problem else self._checkpoint_error

    @property
    def saving(self) -> bool:
        """Whether a checkpoint is under way. The next one waits for it."""
        return not self._saved.is_set()

    def note_kill(self, kill_id: str) -> None:
        self._kills.append(kill_id)

    def end_tick(self) -> None:
        world, tick = self._world, self._world.tick
        if self._inputs.journal is None:
            self._kills.clear()
            return
        if self._file.failure:
            logger.error("the recording stops at tick %d: %s", tick, self.problem())
            self._inputs.journal = None
            return
        if checkpoint := self._checkpoint_is_due() and not self.saving:
            self._inputs.checkpoint()
        lists = {"inputs": self._entries, "kills": self._kills}
        line: dict[str, object] = {key: each for key, each in lists.items() if each}
        # Nearly every difference shows here in its own tick, long before the next checksum.
        if world.health_lost != self._health_lost:
            line["health_lost"] = self._health_lost = world.health_lost
        if tick % _CHECKSUM_EVERY_TICKS == 0:
            line |= {"time": _now(), "checksum": checksum(world)}
        if line:
            self._put(tick, {"tick": tick, **line})
        self._entries.clear()
        self._kills.clear()
        self._ended_tick = tick
        if checkpoint or tick % _PART_TICKS == 0:
            self._file.end_part()
        if checkpoint:
            self._take_checkpoint()

    def _put(self, tick: int, line: Mapping[str, object]) -> None:
        self._file.put_line(tick, _now(), orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))

    # Checkpoints

    def _checkpoint_is_due(self) -> bool:
        # The tick after a fork has to copy much memory, and should not have a checksum to make too.
        if (self._world.tick + 1) % _CHECKSUM_EVERY_TICKS == 0:
            return False
        busy = self._world.runtime.handled - self._checkpoint_handled > _BUSY_MESSAGES
        ticks = self._checkpoint_ticks / 2 if busy else self._checkpoint_ticks
        return self._world.tick - self._checkpoint_tick >= ticks or self._file.wants_checkpoint

    def _take_checkpoint(self) -> None:
        world, tick, now = self._world, self._world.tick, _now()
        self._checkpoint_tick, self._checkpoint_handled = tick, world.runtime.handled
        source = self._inputs.reloaded_source or self._source
        changed, self._source_written = source != self._source_written, source

        def content() -> bytes:
            return packed(Kind.CONTENT, tick, now, orjson.dumps({"content": source}))

        if not tick:
            # The seed and the content say all.
            self._file.put_part(content())
            self._file.put_part(packed(Kind.CHECKPOINT, tick, now, b"null"))
            return
        self._saved.clear()
        self._saving = saving = Forked(lambda: packed(Kind.CHECKPOINT, tick, now, save(world)))

        def collect() -> None:
            try:
                if changed:
                    self._file.put_part(content())
                self._file.put_part(saving.result())
                self._checkpoint_error = None
            except WorkFailed as error:
                if not self._closed:
                    self._checkpoint_error = f"the checkpoint of tick {tick} failed: {error}"
                    logger.error("%s", self._checkpoint_error)
            finally:
                self._saved.set()

        asyncio.get_running_loop().run_in_executor(None, collect)

    # Clips

    async def clip(self, seconds: float, to: IO[bytes]) -> tuple[int, int]:
        """Writes at least the last `seconds` as a recording. Returns its first and last ticks."""
        tick, file = self._ended_tick, self._file
        if not file.is_regular:
            raise Refusal("bad_value", f"a clip is cut from {file.path}, which is not a file")
        end = packed(Kind.TICKS, tick + 1, _now(), orjson.dumps({"end": tick, "time": _now()}))
        copied = file.copy_since(tick - to_ticks(seconds), to)
        try:
            first_tick = await asyncio.get_running_loop().run_in_executor(None, copied.result)
            to.write(end)
        except OSError as error:
            raise Refusal("busy", f"cannot cut a clip: {cause_of(error)}") from None
        if first_tick is None:
            raise Refusal("busy", self.problem() or "the first checkpoint is not yet written")
        return first_tick, tick

    def close(self) -> None:
        # Without the first checkpoint of a world that was restored, nothing can be replayed.
        self._saved.wait(_CLOSE_SECONDS)
        self._closed, self._inputs.journal = True, None
        if self._saving is not None:
            self._saving.cancel()
        tick = self._world.tick
        self._put(tick + 1, {"end": tick, "time": _now(), "checksum": checksum(self._world)})
        self._file.close(_CLOSE_SECONDS)


@contextlib.contextmanager
def recording(
    inputs: Inputs,
    path: Path,
    source: str,
    extensions: Mapping[str, str],
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    retention: Retention = _KEEP_ALL,
) -> Iterator[Recorder]:
    """For a world that is just populated, or restored. `extensions` has each file's digest."""
    world, file = inputs.world, FileWriter(path, retention)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "engine": version("aggro"),
        "seed": world.seed,
        "whole": world.owns_all_zones,
        "max_restarts": world.max_restarts,
        "max_coordinate": world.max_coordinate,
        "extensions": extensions,
    }
    file.put_part(packed(Kind.HEADER, 0, _now(), orjson.dumps(header)))
    with contextlib.closing(Recorder(inputs, file, source, checkpoint_seconds)) as recorder:
        yield recorder


def _now() -> float:
    return round(time.time(), 3)
