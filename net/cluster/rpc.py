"""The calls that a gateway makes to a worker. Each travels as a JSON list: `[op, *arguments]`."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Any, ClassVar, Generic, Self, TypedDict, TypeVar, cast

import orjson

from actors.world.reload import Changes
from combat.space.geometry import Point
from net.cluster.broker import ANSWER_SECONDS, Broker
from net.cluster.leases import Claim
from protocol import admin
from protocol.codec import Request, as_fields
from protocol.errors import Refusal

# A gateway repeats a watch for as long as it wants it.
WATCH_SECONDS = 5

Answer = TypeVar("Answer")


class Sightings(TypedDict):
    # The zones that have a unit of the name.
    zones: list[str]
    # If none has, the nearest name.
    near: list[str]


class Departure(TypedDict):
    unit: dict[str, Any]
    connected: bool


@dataclass(frozen=True)
class Call(Generic[Answer]):
    op: ClassVar[str]

    def arguments(self) -> tuple[object, ...]:
        return astuple(self)

    @classmethod
    def from_arguments(cls, arguments: list[Any]) -> Self:
        return cls(*arguments)

    def read_answer(self, answer: Any) -> Answer:
        return cast("Answer", answer)


@dataclass(frozen=True)
class Admin(Call[Any]):
    """Carry out an admin request in the worker's own zones."""

    op = "admin"
    request: Request

    def arguments(self) -> tuple[object, ...]:
        return (as_fields(self.request),)

    @classmethod
    def from_arguments(cls, arguments: list[Any]) -> Self:
        return cls(admin.decode_request(orjson.dumps(arguments[0])))


@dataclass(frozen=True)
class Take(Call[Claim | None]):
    """Open a zone. The answer is its claim, which may be another worker's, or None for now."""

    op = "take"
    zone: str

    def read_answer(self, answer: Any) -> Claim | None:
        return Claim(*answer) if answer else None


@dataclass(frozen=True)
class Find(Call[Sightings]):
    """Look for a unit by name."""

    op = "find"
    name: str


@dataclass(frozen=True)
class Depart(Call[Departure]):
    """Send a player to a zone that may be another worker's."""

    op = "depart"
    label: str
    zone: str
    to: Point

    @classmethod
    def from_arguments(cls, arguments: list[Any]) -> Self:
        label, zone, (x, y) = arguments
        return cls(label, zone, (x, y))


@dataclass(frozen=True)
class Watch(Call[None]):
    """Publish trace lines on a subject, for `WATCH_SECONDS`."""

    op = "watch"
    subject: str
    request: admin.Watch

    def arguments(self) -> tuple[object, ...]:
        return self.subject, {"units": self.request.units, "kinds": self.request.kinds}

    @classmethod
    def from_arguments(cls, arguments: list[Any]) -> Self:
        subject, fields = arguments
        return cls(subject, admin.Watch(**fields))


@dataclass(frozen=True)
class Listen(Call[None]):
    """Publish clients' messages on a subject, for `WATCH_SECONDS`."""

    op = "listen"
    subject: str


@dataclass(frozen=True)
class EndStream(Call[None]):
    """End a watch, or the publishing of messages, before it lapses."""

    op = "end_stream"
    subject: str


@dataclass(frozen=True)
class Prepare(Call[None]):
    """A reload's first step: read the files, and refuse unless they have this digest and fit."""

    op = "prepare"
    digest: str


@dataclass(frozen=True)
class Follow(Call[Changes]):
    """A reload's second step: take on the cluster's content."""

    op = "follow"

    def read_answer(self, answer: Any) -> Changes:
        return Changes(*answer)


CALLS: dict[str, type[Call[Any]]] = {
    call.op: call for call in (Admin, Take, Find, Depart, Watch, Listen, EndStream, Prepare, Follow)
}


def encode(call: Call[Any]) -> list[object]:
    return [call.op, *call.arguments()]


def decode(message: list[Any]) -> Call[Any]:
    op, *arguments = message
    if op not in CALLS:
        raise Refusal("unknown_command", "the worker is too old for this request")
    return CALLS[op].from_arguments(arguments)


async def ask(
    broker: Broker, worker: str, call: Call[Answer], seconds: float = ANSWER_SECONDS
) -> Answer:
    """Raises the worker's own Refusal, or Unreachable."""
    return call.read_answer(await broker.ask(worker, encode(call), seconds))
