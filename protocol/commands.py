"""What a game client may send."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from protocol.codec import Decoder, Request
from protocol.values import Flag, Name, Party, Position, Text, UnitId


@dataclass(frozen=True, slots=True, kw_only=True)
class Command(Request):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Join(Command):
    op: ClassVar[str] = "join"
    protocol: Annotated[int, Field(strict=True)]
    name: Name | None = None
    unit: Text | None = None
    zone: Text | None = None
    instance: Name | None = None
    entry: Text | None = None
    token: Annotated[str, Field(strict=True)] | None = None
    resume: Text | None = None
    party: Party | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Lobby(Command):
    op: ClassVar[str] = "lobby"


@dataclass(frozen=True, slots=True, kw_only=True)
class Move(Command):
    op: ClassVar[str] = "move"
    to: Position


@dataclass(frozen=True, slots=True, kw_only=True)
class Steer(Command):
    op: ClassVar[str] = "steer"
    direction: Position


@dataclass(frozen=True, slots=True, kw_only=True)
class Stop(Command):
    op: ClassVar[str] = "stop"


@dataclass(frozen=True, slots=True, kw_only=True)
class Attack(Command):
    op: ClassVar[str] = "attack"
    target: UnitId
    chase: Flag = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Cast(Command):
    op: ClassVar[str] = "cast"
    skill: Text
    target: UnitId | None = None
    at: Position | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Release(Command):
    op: ClassVar[str] = "release"


@dataclass(frozen=True, slots=True, kw_only=True)
class Revive(Command):
    op: ClassVar[str] = "revive"


@dataclass(frozen=True, slots=True, kw_only=True)
class Ping(Command):
    op: ClassVar[str] = "ping"


@dataclass(frozen=True, slots=True, kw_only=True)
class Terrain(Command):
    op: ClassVar[str] = "terrain"


COMMANDS = (Join, Lobby, Move, Steer, Stop, Attack, Cast, Release, Revive, Terrain, Ping)
decode_command = Decoder[Command](COMMANDS).decode
