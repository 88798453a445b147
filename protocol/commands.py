"""What a game client may send."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from protocol.codec import Decoder, Request
from protocol.values import Flag, Name, OwnJson, Party, Position, Text, UnitId

MIN_FRAME_BYTES = 1024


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
    immediate: Flag = False
    compact: Flag = False
    max_frame_bytes: Annotated[int, Field(strict=True, ge=MIN_FRAME_BYTES)] | None = None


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


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalog(Command):
    op: ClassVar[str] = "catalog"
    page: Annotated[int, Field(strict=True, ge=0)] = 0
    hash: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Message(Command):
    op: ClassVar[str] = "message"
    type: Text
    data: OwnJson = None
    target: UnitId | None = None


COMMANDS = (
    *(Join, Lobby, Move, Steer, Stop, Attack, Cast, Release, Revive, Terrain, Ping),
    *(Catalog, Message),
)
decode_command = Decoder[Command](COMMANDS).decode
