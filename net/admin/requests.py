"""The table of admin requests, and the one dispatcher that every kind of server shares.

A query reads a world, and waits for no tick. A command changes a world: it is an input, so it
takes a tick and is recorded. A service concerns the server and not a world.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NoReturn

from actors.world.world import World
from net.admin import queries
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal


class Route(Enum):
    """How a cluster's gateway finds the workers that a query or a command is for."""

    # To the worker that has the unit in `name`.
    UNIT = auto()
    # To the worker that has `zone`.
    ZONE = auto()
    # To every worker, unless `zone` is given. Their lists are joined.
    EVERY_ZONE = auto()
    # The unit in `name` goes to `zone`, which may take a hand-off.
    TRAVEL = auto()


@dataclass(frozen=True)
class Query:
    read: Callable[[World, Any], Awaitable[object]]
    route: Route


@dataclass(frozen=True)
class Command:
    """Its handler is in `actors.world.admin_commands`, where a replay finds it too."""

    route: Route


@dataclass(frozen=True)
class Service:
    call: Callable[["Ops", Any], Awaitable[object]]


@dataclass(frozen=True)
class SessionOnly:
    """It changes the state of a connection, so `Conversation` answers it."""


TABLE: dict[type[Request], Query | Command | Service | SessionOnly] = {
    admin.Login: SessionOnly(),
    admin.Watch: SessionOnly(),
    admin.Messages: SessionOnly(),
    admin.Zones: Query(queries.zones, Route.EVERY_ZONE),
    admin.Units: Query(queries.units, Route.EVERY_ZONE),
    admin.Encounters: Query(queries.encounters, Route.EVERY_ZONE),
    admin.Map: Query(queries.zone_map, Route.ZONE),
    admin.Terrain: Query(queries.terrain, Route.ZONE),
    admin.Inspect: Query(queries.inspect, Route.UNIT),
    admin.Why: Query(queries.why, Route.UNIT),
    admin.History: Query(queries.history, Route.UNIT),
    admin.Spawn: Command(Route.ZONE),
    admin.Open: Command(Route.ZONE),
    admin.Close: Command(Route.ZONE),
    admin.Kill: Command(Route.UNIT),
    admin.Kick: Command(Route.UNIT),
    admin.Reset: Command(Route.UNIT),
    admin.SetHate: Command(Route.UNIT),
    admin.Cast: Command(Route.UNIT),
    admin.Buff: Command(Route.UNIT),
    admin.Unbuff: Command(Route.UNIT),
    admin.Revive: Command(Route.UNIT),
    admin.Teleport: Command(Route.TRAVEL),
    admin.Stats: Service(lambda ops, request: ops.stats(request)),
    admin.Metrics: Service(lambda ops, request: ops.metrics(request)),
    admin.Reload: Service(lambda ops, request: ops.reload(request)),
    admin.GetCharacter: Service(lambda ops, request: ops.get_character(request)),
    admin.SetCharacter: Service(lambda ops, request: ops.set_character(request)),
    admin.Send: Service(lambda ops, request: ops.send(request)),
    admin.Kills: Service(lambda ops, request: ops.kills(request)),
    admin.Drain: Service(lambda ops, request: ops.drain(request)),
    admin.Clip: Service(lambda ops, request: ops.clip(request)),
    admin.Control: Service(lambda ops, request: ops.control(request)),
    admin.Mail: Service(lambda ops, request: ops.mail(request)),
}


class Ops:
    """What stands behind an admin socket: one process, a recording, a gateway or a worker.

    Each overrides what it can do, and the rest is refused.
    """

    async def perform(self, request: Request) -> object:
        match row := TABLE[type(request)]:
            case Query():
                return await self.query(request, row)
            case Command():
                return await self.command(request, row)
            case Service():
                return await row.call(self, request)
        return self.refuse(request)

    def refuse(self, request: Request) -> NoReturn:
        raise Refusal("unknown_command", f"this server does not answer {request.op}")

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        """Sends events as lines with no last newline, until what it returns is called."""
        self.refuse(request)

    async def messages(self, send: Callable[[bytes], None]) -> Callable[[], None]:
        """The same for clients' messages."""
        self.refuse(admin.Messages())

    async def send(self, request: admin.Send) -> object:
        self.refuse(request)

    async def query(self, request: Request, row: Query) -> object:
        self.refuse(request)

    async def command(self, request: Request, row: Command) -> object:
        self.refuse(request)

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        self.refuse(request)

    async def metrics(self, request: admin.Metrics) -> str:
        self.refuse(request)

    async def reload(self, request: admin.Reload) -> object:
        self.refuse(request)

    async def get_character(self, request: admin.GetCharacter) -> object:
        self.refuse(request)

    async def set_character(self, request: admin.SetCharacter) -> object:
        self.refuse(request)

    async def kills(self, request: admin.Kills) -> object:
        self.refuse(request)

    async def drain(self, request: admin.Drain) -> object:
        self.refuse(request)

    async def clip(self, request: admin.Clip) -> dict[str, Any]:
        self.refuse(request)

    async def control(self, request: admin.Control) -> object:
        self.refuse(request)

    async def mail(self, request: admin.Mail) -> object:
        self.refuse(request)
