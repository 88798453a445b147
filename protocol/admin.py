"""What an operator may ask over the admin socket."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from protocol.codec import Decoder, Request
from protocol.errors import Refusal
from protocol.events import State
from protocol.values import (
    MAX_COORDINATE,
    MAX_REF,
    Flag,
    Ids,
    Label,
    Level,
    Meta,
    Name,
    OwnJson,
    Party,
    Position,
    Ref,
    SkillLevels,
    Text,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Stats(Request):
    op: ClassVar[str] = "stats"


@dataclass(frozen=True, slots=True, kw_only=True)
class Units(Request):
    op: ClassVar[str] = "units"
    zone: Text | None = None
    kind: Literal["player", "monster", "npc"] | None = None
    state: State | None = None
    find: Annotated[str, Field(strict=True, max_length=200)] = ""
    limit: Annotated[int, Field(strict=True, ge=1, le=MAX_REF)] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspect(Request):
    op: ClassVar[str] = "inspect"
    name: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class Watch(Request):
    op: ClassVar[str] = "watch"
    units: list[Text] = field(default_factory=list)
    kinds: list[Text] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Spawn(Request):
    op: ClassVar[str] = "spawn"
    unit: Text
    at: Position
    zone: Text | None = None
    name: Name | None = None
    team: Name | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Kill(Request):
    op: ClassVar[str] = "kill"
    name: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class Teleport(Request):
    op: ClassVar[str] = "teleport"
    name: Text
    to: Position | None = None
    zone: Text | None = None
    instance: Name | None = None
    entry: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Kick(Request):
    op: ClassVar[str] = "kick"
    name: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class SetHate(Request):
    op: ClassVar[str] = "set_hate"
    name: Text
    target: Text
    value: Annotated[int, Field(strict=True, ge=0)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reset(Request):
    op: ClassVar[str] = "reset"
    name: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class Reload(Request):
    op: ClassVar[str] = "reload"


@dataclass(frozen=True, slots=True, kw_only=True)
class Login(Request):
    op: ClassVar[str] = "login"
    token: Annotated[str, Field(strict=True)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Why(Request):
    op: ClassVar[str] = "why"
    name: Text
    about: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class History(Request):
    op: ClassVar[str] = "history"
    name: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class Zones(Request):
    op: ClassVar[str] = "zones"


@dataclass(frozen=True, slots=True, kw_only=True)
class Encounters(Request):
    op: ClassVar[str] = "encounters"
    zone: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Map(Request):
    op: ClassVar[str] = "map"
    zone: Text | None = None
    near: Position = (0, 0)
    limit: Annotated[int, Field(strict=True, ge=1)] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Terrain(Request):
    op: ClassVar[str] = "terrain"
    zone: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Open(Request):
    op: ClassVar[str] = "open"
    door: Text
    zone: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Close(Request):
    op: ClassVar[str] = "close"
    door: Text
    zone: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Metrics(Request):
    op: ClassVar[str] = "metrics"


@dataclass(frozen=True, slots=True, kw_only=True)
class GetCharacter(Request):
    op: ClassVar[str] = "character"
    name: Name


@dataclass(frozen=True, slots=True, kw_only=True)
class SetCharacter(Request):
    op: ClassVar[str] = "set_character"
    name: Name
    level: Level | None = None
    equipment: Ids | None = None
    skills: Ids | None = None
    skill_levels: SkillLevels | None = None
    label: Label | None = None
    meta: Meta = None
    party: Party | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cast(Request):
    op: ClassVar[str] = "cast"
    name: Text
    skill: Text
    target: Text | None = None
    at: Position | None = None
    key: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Buff(Request):
    op: ClassVar[str] = "buff"
    name: Text
    buff: Text
    key: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Unbuff(Request):
    op: ClassVar[str] = "unbuff"
    name: Text
    buff: Text
    key: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Revive(Request):
    op: ClassVar[str] = "revive"
    name: Text
    percent: Annotated[float, Field(strict=True, ge=1, le=100)] = 100
    key: Text | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Messages(Request):
    op: ClassVar[str] = "messages"


@dataclass(frozen=True, slots=True, kw_only=True)
class Send(Request):
    op: ClassVar[str] = "send"
    type: Text
    data: OwnJson = None
    to: Annotated[Ids, BeforeValidator(lambda to: (to,) if isinstance(to, str) else to)] | None = (
        None
    )
    zone: Text | None = None
    party: Party | None = None
    # A unit's name, or a point in `zone`.
    near: Text | Position | None = None
    radius: Annotated[float, Field(strict=True, ge=0, le=4 * MAX_COORDINATE)] | None = None

    def check(self) -> None:
        """Raises Refusal."""
        zone = None if isinstance(self.near, tuple) else self.zone
        if [self.to, zone, self.party, self.near].count(None) != 3:
            raise Refusal("bad_value", "send: give exactly one of 'to', 'zone', 'party' and 'near'")
        if self.radius is not None and self.near is None:
            raise Refusal("bad_value", "send: 'radius' goes only with 'near'")


@dataclass(frozen=True, slots=True, kw_only=True)
class Kills(Request):
    op: ClassVar[str] = "kills"
    after: Annotated[int, Field(strict=True, ge=0, le=MAX_REF)] = 0
    limit: Annotated[int, Field(strict=True, ge=1, le=10_000)] = 1000
    wait: Annotated[float, Field(strict=True, ge=0, le=60)] = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Drain(Request):
    op: ClassVar[str] = "drain"
    worker: Text
    seconds: Annotated[float, Field(strict=True, ge=0, le=86_400)] = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Control(Request):
    """Plays, pauses, steps or seeks a recording."""

    op: ClassVar[str] = "playback"
    playing: Flag | None = None
    speed: Annotated[float, Field(strict=True, ge=0.05, le=100)] | None = None
    tick: Ref | None = None
    # In place of `tick`: a time of day, a date and time, or a kill's id.
    moment: Text | None = None
    step: Ref = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip(Request):
    """The last `seconds` of the server's recording. With `clip`, a further page of one."""

    op: ClassVar[str] = "clip"
    seconds: Annotated[float, Field(strict=True, gt=0, le=10**9)] = 60
    # In a cluster, whose.
    zone: Text | None = None
    worker: Text | None = None
    clip: Text | None = None
    offset: Annotated[Ref, Field(ge=0)] = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail(Request):
    """These units' mail in the seconds that led up to a recording's present moment."""

    op: ClassVar[str] = "mail"
    units: list[Text]


# Every record above. What each does is in the table of `net.admin.requests`.
REQUESTS: tuple[type[Request], ...] = tuple(
    each
    for each in list(globals().values())
    if isinstance(each, type) and Request in each.__bases__
)
decode_request = Decoder[Request](REQUESTS).decode
