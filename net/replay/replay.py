"""Runs a recording again, a tick at a time, and compares it with what was recorded."""

import contextlib
import logging
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import orjson
from pydantic import TypeAdapter, ValidationError

from actors.units.character import Arrival
from actors.world.checksum import checksum
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.interest import Outbox
from combat.definitions import Content
from net.errors import cause_of
from net.replay.recorder import FORMAT, VERSION
from protocol.admin import decode_request
from protocol.commands import decode_command
from protocol.errors import Refusal

logger = logging.getLogger("aggro.replay")

T = TypeVar("T")

_MAGIC = orjson.dumps({"format": FORMAT})[:-1]
# A line is written at least every second, so a wider gap is damage, and not hours of waiting.
_MAX_GAP_TICKS = 1000


class RecordingError(Exception):
    """The file cannot be replayed. The message is all that the user is shown."""


class CutInHeader(RecordingError):
    """A recording that was cut off before it held anything to replay."""


@dataclass(frozen=True)
class Header:
    engine: str
    seed: int
    whole: bool
    max_restarts: int
    max_coordinate: int
    extensions: dict[str, str]
    content: str


@dataclass(frozen=True)
class _Line:
    tick: int | None = None
    end: int | None = None
    inputs: list[list[Any]] = field(default_factory=list)
    health_lost: int | None = None
    checksum: str | None = None


class Difference(NamedTuple):
    tick: int
    what: str


_HEADER, _LINE, _ARRIVAL = TypeAdapter(Header), TypeAdapter(_Line), TypeAdapter(Arrival)


def read_header(path: Path) -> Header:
    try:
        with path.open("rb") as file:
            start = file.read(len(_MAGIC))
            if not start or not _MAGIC.startswith(start):
                raise RecordingError(f"{path} is not a recording; `serve --record` makes one")
            line = start + file.readline()
    except OSError as error:
        raise RecordingError(f"cannot read {path}: {cause_of(error)}") from None
    if not line.endswith(b"\n"):
        raise CutInHeader(f"{path} is cut off before its first tick")
    with contextlib.suppress(orjson.JSONDecodeError):
        if (found := orjson.loads(line).get("version")) != VERSION:
            raise RecordingError(f"{path} is in format {found!r}; this aggro reads {VERSION}")
    return _parse(_HEADER, line, path, 1)


class Replay:
    """To go backwards, close it and make another. `build` turns recorded content into Content."""

    def __init__(self, path: Path, build: Callable[[str], Content]) -> None:
        self.path = path
        self.header = header = read_header(path)
        self.world = world = World(build(header.content), header.seed, owns_all_zones=header.whole)
        world.max_restarts, world.max_coordinate = header.max_restarts, header.max_coordinate
        world.populate()
        self.inputs_applied = 0
        self.checksums_matched = 0
        self.last_match_tick = 0
        self.difference: Difference | None = None
        # Whether the recording's last line has been reached, which a crash leaves out.
        self.complete = False
        self._build = build
        self._inputs = Inputs(world)
        self._health_lost = 0
        self._lines = _read_lines(path)
        self._next: _Line | None = None

    def close(self) -> None:
        self._lines.close()

    def step(self) -> bool:
        """Run one tick. False, with none run, at the end. It goes on past a difference."""
        world = self.world
        line = self._next = self._next or next(self._lines, None)
        if line is None:
            return False
        if line.tick is None and line.end == world.tick:
            self._compare(line)
            self.complete, self._next = True, None
            return False
        due = line.end if line.tick is None else line.tick
        if due is None or not 0 < due - world.tick <= _MAX_GAP_TICKS:
            raise RecordingError(f"{self.path} is damaged: tick {due} follows tick {world.tick}")
        world.advance()
        if line.tick == world.tick:
            self._next = None
            for entry in line.inputs:
                self._apply(entry)
        else:
            line = _Line()
        for player in world.players.values():
            if player.outbox is not None:
                player.outbox.clear()
        self._compare(line)
        return True

    def _compare(self, line: _Line) -> None:
        world = self.world
        if line.health_lost is not None:
            self._health_lost = line.health_lost
        if world.health_lost != self._health_lost:
            self._differs(f"{world.health_lost} health has been lost, not {self._health_lost}")
        elif line.checksum is not None and line.checksum != checksum(world):
            self._differs("the checksum of the state is not the recorded one")
        elif line.checksum is not None and self.difference is None:
            self.checksums_matched += 1
            self.last_match_tick = world.tick

    def _differs(self, what: str) -> None:
        self.difference = self.difference or Difference(self.world.tick, what)

    def _apply(self, entry: list[Any]) -> None:
        self.inputs_applied += 1
        try:
            act = self._action(entry)
        except (Refusal, ValidationError) as error:
            raise RecordingError(
                f"{self.path} is damaged at tick {self.world.tick}: {error}"
            ) from None
        try:
            act()
        except Refusal:
            pass
        except Exception:
            # The server went on from such a failure too.
            logger.exception("an input of tick %d failed", self.world.tick)

    def _action(self, entry: list[Any]) -> Callable[[], object]:
        inputs = self._inputs
        match entry:
            case ["command", int(unit), dict(fields)]:
                command, player = decode_command(orjson.dumps(fields)), self.world.units.get(unit)
                if player is None or player.name not in self.world.players:
                    return lambda: self._differs(f"there is no player {unit} to take a command")
                return lambda: inputs.command(self.world.players[player.name], command)
            case ["enter", dict(fields)]:
                arrival = _ARRIVAL.validate_python(fields)
                return lambda: inputs.enter(arrival, Outbox())
            case ["resume", int(unit)]:
                return lambda: inputs.resume(unit, Outbox())
            case ["disconnect", int(unit)]:
                return lambda: inputs.disconnect(unit)
            case ["dismiss", int(unit), str(reason)]:
                return lambda: inputs.dismiss(unit, reason)
            case ["depart", int(unit), str(zone), [x, y]]:
                return lambda: inputs.depart(unit, zone, (x, y))
            case ["admin", dict(fields)]:
                request = decode_request(orjson.dumps(fields))
                return lambda: inputs.admin(request)
            case ["reload", str(source)]:
                content = self._build(source)
                return lambda: inputs.reload(content, source)
            case ["open_zone", str(zone)]:
                return lambda: inputs.open_zone(zone)
            case ["close_zone", str(zone)]:
                return lambda: inputs.close_zone(zone)
        raise Refusal("bad_value", "it has an input that this aggro does not know")


def last_tick(path: Path) -> int:
    return max((line.tick or line.end or 0 for line in _read_lines(path)), default=0)


def _read_lines(path: Path) -> Generator[_Line, None, None]:
    """A last line with no end is where a crash cut the file."""
    with path.open("rb") as file:
        file.readline()
        for number, line in enumerate(file, 2):
            if line.endswith(b"\n"):
                yield _parse(_LINE, line, path, number)


def _parse(shape: TypeAdapter[T], line: bytes, path: Path, number: int) -> T:
    try:
        return shape.validate_json(line)
    except ValidationError as error:
        cause = error.errors(include_url=False)[0]["msg"]
        raise RecordingError(f"{path} is damaged in line {number}: {cause}") from None
