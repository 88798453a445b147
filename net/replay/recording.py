"""Reads a recording's file, in the present format or the first."""

import contextlib
import threading
from bisect import bisect_right
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from combat.ticks import to_seconds
from net.errors import cause_of
from net.replay import parts
from net.replay.parts import FORMAT, VERSION, Kind, Part

T = TypeVar("T")

_FORMAT_1_MAGIC = orjson.dumps({"format": FORMAT})[:-1]
_TICK = attrgetter("tick")


class RecordingError(Exception):
    """The file cannot be replayed. The message is all that the user is shown."""


class CutInHeader(RecordingError):
    """A recording that was cut off before it held anything to replay."""


@dataclass(frozen=True)
class Header:
    version: int
    engine: str
    seed: int
    whole: bool
    max_restarts: int
    max_coordinate: int
    extensions: dict[str, str]


@dataclass(frozen=True)
class Line:
    tick: int | None = None
    end: int | None = None
    inputs: list[list[Any]] = field(default_factory=list)
    kills: list[str] = field(default_factory=list)
    time: float | None = None
    health_lost: int | None = None
    checksum: str | None = None

    @property
    def at_tick(self) -> int:
        return self.tick or self.end or 0


@dataclass(frozen=True)
class _Content:
    content: str


class Start(NamedTuple):
    """Where a replay can begin."""

    tick: int
    time: float | None
    content: str
    # None for a new world, which the seed makes.
    checkpoint: bytes | None


_HEADER, _LINE, _CONTENT = TypeAdapter(Header), TypeAdapter(Line), TypeAdapter(_Content)


class Recording:
    """It keeps the file open, so a server may go on writing it, or drop its oldest part."""

    header: Header
    # On the wall clock. Format 1 has no times.
    first_time: float | None = None

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self._file = file
        # The console opens one replay in a thread while another runs.
        self._lock = threading.Lock()

    def close(self) -> None:
        self._file.close()

    @property
    def first_tick(self) -> int:
        return self.start_tick(0)

    @property
    def last_tick(self) -> int:
        return max(self.last_line.at_tick, self.first_tick)

    @property
    def cut_off(self) -> bool:
        """Whether it lacks the line that a clean stop adds."""
        return self.last_line.end is None

    @cached_property
    def last_line(self) -> Line:
        raise NotImplementedError

    @cached_property
    def last_time(self) -> float:
        return 0

    def start_tick(self, tick: int) -> int:
        """That of the last start at or before `tick`, or else of the first."""
        raise NotImplementedError

    def start(self, tick: int) -> Start:
        raise NotImplementedError

    def lines(self, after: int) -> Generator[Line, None, None]:
        """Those that follow the start at this tick."""
        raise NotImplementedError

    def lines_around(self, time: float) -> Iterator[Line]:
        """At least those within a second of this wall time."""
        raise NotImplementedError

    def _read_header(self, line: bytes, version: int) -> Header:
        with contextlib.suppress(orjson.JSONDecodeError, AttributeError):
            if (found := orjson.loads(line).get("version")) != version:
                raise RecordingError(
                    f"{self.path} is in format {found!r}; this aggro reads up to {VERSION}"
                )
        return self._parse(_HEADER, line, "its header")

    def _parse(self, shape: TypeAdapter[T], line: bytes, where: str) -> T:
        try:
            return shape.validate_json(line)
        except ValidationError as error:
            cause = error.errors(include_url=False)[0]["msg"]
            raise RecordingError(f"{self.path} is damaged in {where}: {cause}") from None

    def _cut_in_header(self) -> CutInHeader:
        return CutInHeader(f"{self.path} is cut off before its first tick")

    @contextlib.contextmanager
    def _reading(self) -> Iterator[BinaryIO]:
        try:
            with self._lock:
                yield self._file
        except OSError as error:
            raise RecordingError(f"cannot read {self.path}: {cause_of(error)}") from None
        except parts.Damaged as error:
            raise RecordingError(f"{self.path} is damaged in the part at byte {error}") from None


class _Format2(Recording):
    def __init__(self, path: Path, file: BinaryIO) -> None:
        super().__init__(path, file)
        with self._reading():
            self._parts = found = parts.scan(file)
        if found:
            self.header = self._read_header(self._unpacked(found[0]), VERSION)
        self._starts = [part for part in found if part.kind is Kind.CHECKPOINT]
        self._ticks = [part for part in found if part.kind is Kind.TICKS]
        if not self._starts:
            raise self._cut_in_header()
        self.first_time = self._starts[0].time

    @cached_property
    def last_time(self) -> float:
        last = self._ticks[-1] if self._ticks else self._starts[-1]
        time, tick = last.time, last.tick
        for line in self._lines_of(last) if self._ticks else ():
            if line.time is not None:
                time, tick = line.time, line.at_tick
        return time + to_seconds(self.last_tick - tick)

    @cached_property
    def last_line(self) -> Line:
        for part in reversed(self._ticks):
            if lines := self._whole_lines(part):
                return self._parse(_LINE, lines[-1], "its last line")
        return Line()

    def start_tick(self, tick: int) -> int:
        return self._checkpoint(tick).tick

    def start(self, tick: int) -> Start:
        part = self._checkpoint(tick)
        with self._reading() as file:
            content = parts.unpacked(file, parts.content_for(self._parts, part))
        source, world = self._parse(_CONTENT, content, "its content").content, self._unpacked(part)
        return Start(part.tick, part.time, source, None if world == b"null\n" else world)

    def lines(self, after: int) -> Generator[Line, None, None]:
        for part in self._ticks[bisect_right(self._ticks, after, key=_TICK) :]:
            yield from self._lines_of(part)

    def lines_around(self, time: float) -> Iterator[Line]:
        for part, following in zip(self._ticks, [*self._ticks[1:], None], strict=False):
            # A clock that was set back leaves a part with no known end.
            open_ended = following is None or following.time < part.time
            if part.time - 1 <= time and (open_ended or (following and time <= following.time + 1)):
                yield from self._lines_of(part)

    def _checkpoint(self, tick: int) -> Part:
        return self._starts[max(0, bisect_right(self._starts, tick, key=_TICK) - 1)]

    def _lines_of(self, part: Part) -> Iterator[Line]:
        for number, line in enumerate(self._whole_lines(part), 1):
            yield self._parse(_LINE, line, f"line {number} of the part at byte {part.offset}")

    def _whole_lines(self, part: Part) -> list[bytes]:
        """A last line with no end is where a crash cut the file."""
        return self._unpacked(part).split(b"\n")[:-1]

    def _unpacked(self, part: Part) -> bytes:
        with self._reading() as file:
            return parts.unpacked(file, part)


class _Format1(Recording):
    """Plain lines, with the content in the header. It has no checkpoints, times or kills."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        super().__init__(path, file)
        line = self._line_at(0)
        if not line:
            raise self._cut_in_header()
        self.header = self._read_header(line, 1)
        self._content = self._parse(_CONTENT, line, "line 1").content
        self._first_offset = len(line)

    @cached_property
    def last_line(self) -> Line:
        last, offset = b"{}", self._first_offset
        while line := self._line_at(offset):
            last, offset = line, offset + len(line)
        return self._parse(_LINE, last, "its last line")

    def start_tick(self, tick: int) -> int:
        return 0

    def start(self, tick: int) -> Start:
        return Start(0, None, self._content, None)

    def lines(self, after: int) -> Generator[Line, None, None]:
        number, offset = 1, self._first_offset
        while line := self._line_at(offset):
            number, offset = number + 1, offset + len(line)
            yield self._parse(_LINE, line, f"line {number}")

    def lines_around(self, time: float) -> Iterator[Line]:
        return iter(())

    def _line_at(self, offset: int) -> bytes:
        """Empty at the end, and for a last line that a crash has cut."""
        with self._reading() as file:
            file.seek(offset)
            line = file.readline()
        return line if line.endswith(b"\n") else b""


def open_recording(path: Path) -> Recording:
    with contextlib.ExitStack() as unless_opened:
        try:
            file = unless_opened.enter_context(path.open("rb"))
            start = file.read(len(parts.MAGIC))
        except OSError as error:
            raise RecordingError(f"cannot read {path}: {cause_of(error)}") from None
        for magic, kind in ((parts.MAGIC, _Format2), (_FORMAT_1_MAGIC, _Format1)):
            if start and magic.startswith(start):
                recording = kind(path, file)
                unless_opened.pop_all()
                return recording
        raise RecordingError(f"{path} is not a recording; `serve --record` makes one")
