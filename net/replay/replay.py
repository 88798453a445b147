"""Runs a recording again, a tick at a time, and compares it with what was recorded."""

import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import orjson
from pydantic import TypeAdapter, ValidationError

from actors.checkpoint.format import CheckpointError
from actors.checkpoint.reader import restore
from actors.players.character import Arrival
from actors.runtime.collector import collector_paused
from actors.world.checksum import checksum
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.interest import Outbox
from combat.definitions import Content
from combat.ticks import to_seconds
from net.replay.parts import VERSION
from net.replay.recording import Line, Recording, RecordingError, Start
from protocol.admin import decode_request
from protocol.commands import decode_command
from protocol.errors import Refusal

logger = logging.getLogger("aggro.replay")

EARLIER_VERSION = "an earlier version of aggro made it, and a rule has been corrected since"

# A line is written at least every second, so a wider gap is damage, and not hours of waiting.
_MAX_GAP_TICKS = 1000
_ARRIVAL, _NO_LINE = TypeAdapter(Arrival), Line()


class Difference(NamedTuple):
    tick: int
    what: str


class Replayer:
    """Starts replays of one recording. `build` turns recorded content into Content."""

    def __init__(self, recording: Recording, build: Callable[[str], Content]) -> None:
        self.recording = recording
        self.build = build
        self._built: tuple[str, Content] | None = None

    def start(self, tick: int = 0) -> "Replay":
        """At the last checkpoint at or before `tick`, or else at the first."""
        start = self.recording.start(tick)
        if self._built is None or self._built[0] != start.content:
            self._built = start.content, self.build(start.content)
        return Replay(self, self._world(start, self._built[1]), start)

    def made_by_earlier_version(self) -> bool:
        header = self.recording.header
        return header.version < VERSION or _numbers(header.engine) < _numbers(version("aggro"))

    def _world(self, start: Start, content: Content) -> World:
        header = self.recording.header
        if start.checkpoint is None:
            world = World(content, header.seed, owns_all_zones=header.whole)
            world.max_restarts, world.max_coordinate = header.max_restarts, header.max_coordinate
            with collector_paused():
                world.populate()
            return world
        try:
            return restore(start.checkpoint, content)
        except CheckpointError as error:
            where = f"the checkpoint of tick {start.tick} in {self.recording.path}"
            raise RecordingError(f"{where} cannot be used: {error}") from None


def _numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".") if part.isdecimal()]


class Replay:
    """It only goes forwards. To go back, start another."""

    def __init__(self, replayer: Replayer, world: World, start: Start) -> None:
        self.path = replayer.recording.path
        self.world = world
        self.first_tick = self.last_match_tick = start.tick
        self.inputs_applied = 0
        self.checksums_matched = 0
        self.difference: Difference | None = None
        # Whether the recording's last line has been reached, which a crash leaves out.
        self.complete = False
        self._build = replayer.build
        self._inputs = Inputs(world)
        self._health_lost = world.health_lost
        # The latest tick whose wall time is known, and that time.
        self._clock = start.tick, start.time
        self._lines = replayer.recording.lines(start.tick)
        self._next: Line | None = None

    @property
    def time(self) -> float | None:
        """The server's wall clock at this tick."""
        tick, time = self._clock
        return None if time is None else time + to_seconds(self.world.tick - tick)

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
        if not 0 < (due := line.at_tick) - world.tick <= _MAX_GAP_TICKS:
            raise RecordingError(f"{self.path} is damaged: tick {due} follows tick {world.tick}")
        if line.tick == world.tick + 1:
            self._next = None
        else:
            line = _NO_LINE
        world.advance()
        for entry in line.inputs:
            self._apply(entry)
        for player in world.players.values():
            if player.outbox is not None:
                player.outbox.clear()
        if line.time is not None:
            self._clock = world.tick, line.time
        self._compare(line)
        return True

    def _compare(self, line: Line) -> None:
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
        self.inputs_applied += entry != ["checkpoint"]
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
            case ["checkpoint"]:
                return inputs.checkpoint
            case ["close_zone", str(zone)]:
                return lambda: inputs.close_zone(zone)
        raise Refusal("bad_value", "it has an input that this aggro does not know")
