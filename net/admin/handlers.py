"""What each admin request does in a single process."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import pykka

from actors.explain.snapshot import inspect
from actors.world.world import split_label
from net.admin import queries
from net.gateway.gateway import Gateway
from net.hosting.local_backend import LocalBackend
from net.hosting.reloader import Reloader
from net.hosting.world_host import Host
from net.process.metrics import render_metrics
from net.storage.kill_feed import ReadKills, read_feed
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal


class Ops(Protocol):
    """What stands behind an admin socket or port."""

    def decode(self, line: bytes) -> Request: ...

    async def perform(self, request: Request) -> object: ...

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        """Sends events as lines with no last newline, until what it returns is called."""


class LocalOps:
    def __init__(
        self,
        host: Host,
        gateway: Gateway,
        characters: LocalBackend,
        reloader: Reloader,
        read_kills: ReadKills,
    ) -> None:
        self._host = host
        self._gateway = gateway
        self._characters = characters
        self._reloader = reloader
        self._read_kills = read_kills

    def decode(self, line: bytes) -> Request:
        return admin.decode_request(line)

    async def perform(self, request: Request) -> object:
        match request:
            case admin.Stats():
                return self._stats()
            case admin.Metrics():
                return render_metrics(self._stats())
            case admin.Reload():
                return await self._reloader.reload()
            case admin.GetCharacter():
                return await self._characters.get(request.name)
            case admin.SetCharacter():
                return await self._characters.set(request)
            case admin.Drain():
                raise Refusal("invalid_target", "this server is one process, and has no workers")
            case admin.Kills():
                return await read_feed(self._read_kills, request)
        return await look_or_steer(self._host, request)

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        return queries.watch(self._host.world, request, send)

    def _stats(self) -> dict[str, Any]:
        gateway = self._gateway
        return {**host_stats(self._host), **gateway.stats(), "problems": gateway.health.problems()}


def host_stats(host: Host) -> dict[str, Any]:
    return {
        "pid": os.getpid(),
        **queries.world_stats(host.world),
        "joins_waiting": host.joins_waiting,
        **host.ticker.stats(),
    }


async def look_or_steer(host: Host, request: Request) -> object:
    """Looking is immediate. Steering is an input, and takes a tick."""
    if isinstance(request, queries.LOOKS):
        return queries.look(host.world, request)
    unit, answer = await host.on_next_tick(partial(host.inputs.steer, request))
    try:
        refusal = None if answer is None else await answer
    except pykka.ActorDeadError:
        raise Refusal("unknown_target", f"{unit.name} has just left") from None
    if refusal is not None:
        raise refusal
    result = inspect(unit)
    if isinstance(request, admin.SetHate) and request.value and not host.world.overloaded:
        _, name = split_label(request.target)
        if name not in result["hate"]:
            raise Refusal(
                "invalid_target",
                f"{unit.name} could not keep an entry for {name}: "
                "a table is full (H4), or it is beyond the leash (H17)",
            )
    return result
