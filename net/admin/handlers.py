"""The admin requests of a process that runs a world."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import pykka

from actors.encounters.encounter import Encounter
from actors.explain.encounters import describe
from actors.explain.snapshot import inspect
from actors.world.world import split_label
from actors.zone.zone import Zone
from net.admin import queries, watching
from net.admin.requests import Command, Ops, Query
from net.gateway.gateway import Gateway
from net.hosting.local_backend import LocalBackend
from net.hosting.reloader import Reloader
from net.hosting.world_host import Host
from net.process.metrics import render_metrics
from net.replay.clips import Clips
from net.storage.kill_feed import ReadKills, read_feed
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal


class HostOps(Ops):
    """Queries and commands, for a process that has a world: a whole server or a worker."""

    def __init__(self, host: Host) -> None:
        self._host = host
        # Only while it is recording.
        self.clips: Clips | None = None

    async def clip(self, request: admin.Clip) -> dict[str, Any]:
        if self.clips is None:
            raise Refusal("bad_value", "a clip is cut from a recording; start with --record FILE")
        return await self.clips.page(request)

    async def query(self, request: Request, row: Query) -> object:
        return await row.read(self._host.world, request)

    async def command(self, request: Request, row: Command) -> object:
        host = self._host
        unit, answer = await host.on_next_tick(partial(host.inputs.admin, request))
        if isinstance(unit, Encounter):
            return describe(unit)
        if isinstance(unit, Zone):
            return {"zone": unit.id, "doors": unit.ground.doors}
        try:
            refusal = None if answer is None else await answer
        except pykka.ActorDeadError:
            raise Refusal("unknown_target", f"{unit.name} has just left") from None
        if refusal is not None:
            raise refusal
        result = inspect(unit)
        if getattr(request, "key", None) is not None:
            result["repeat"] = answer is None
        if isinstance(request, admin.SetHate) and request.value and not host.world.overloaded:
            _, name = split_label(request.target)
            if name not in result["hate"]:
                raise Refusal(
                    "invalid_target",
                    f"{unit.name} could not keep an entry for {name}: "
                    "a table is full (H4), or it is beyond the leash (H17)",
                )
        return result

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        host = self._host
        return {
            "pid": os.getpid(),
            **await queries.world_stats(host.world),
            "joins_waiting": host.joins_waiting,
            **host.ticker.stats(),
        }

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        return watching.watch(self._host.world, request, send)

    async def messages(self, send: Callable[[bytes], None]) -> Callable[[], None]:
        return self._host.messages.listen(send)

    async def send(self, request: admin.Send) -> object:
        request.check()
        names = self._host.messages.send(request)
        return {"sent": len(names), "names": names}


class LocalOps(HostOps):
    """A server in one process."""

    def __init__(
        self,
        host: Host,
        gateway: Gateway,
        characters: LocalBackend,
        reloader: Reloader,
        read_kills: ReadKills,
    ) -> None:
        super().__init__(host)
        self._gateway = gateway
        self._characters = characters
        self._reloader = reloader
        self._read_kills = read_kills

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        gateway, own = self._gateway, await super().stats(request)
        return {**own, **gateway.stats(), "problems": gateway.health.problems()}

    async def metrics(self, request: admin.Metrics) -> str:
        return render_metrics(await self.stats(admin.Stats()))

    async def reload(self, request: admin.Reload) -> object:
        return await self._reloader.reload()

    async def get_character(self, request: admin.GetCharacter) -> object:
        return await self._characters.get(request.name)

    async def set_character(self, request: admin.SetCharacter) -> object:
        return await self._characters.set(request)

    async def kills(self, request: admin.Kills) -> object:
        return await read_feed(self._read_kills, request)

    async def drain(self, request: admin.Drain) -> object:
        raise Refusal("invalid_target", "this server is one process, and has no workers")
