"""What a worker answers when a gateway asks."""

import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from actors.explain.snapshot import inspect
from actors.players.player import Player
from actors.world.reload import fit
from net.admin import watching
from net.admin.handlers import HostOps
from net.cluster import rpc
from net.cluster.broker import MAX_MESSAGE_BYTES, Broker
from net.cluster.content_sync import ContentSync
from net.cluster.errors import Unreachable
from net.cluster.worker.links import GatewayLinks
from net.cluster.worker.placement import Placement
from net.cluster.worker.players import WorkerPlayers
from net.hosting.world_host import Host
from net.process.health import Health
from protocol import admin
from protocol.errors import Refusal
from protocol.suggestions import suggest


class WorkerOps(HostOps):
    def __init__(
        self,
        broker: Broker,
        host: Host,
        placement: Placement,
        players: WorkerPlayers,
        links: GatewayLinks,
        content_sync: ContentSync,
        health: Health,
    ) -> None:
        super().__init__(host)
        self._broker = broker
        self._world = host.world
        self._placement = placement
        self._players = players
        self._links = links
        self._content_sync = content_sync
        self._health = health
        # subject -> what ends a watch or the messages, and when it lapses
        self._streams: dict[str, tuple[Callable[[], None], float]] = {}
        broker.every(1, self._end_old_streams)

    async def respond(self, message: list[Any]) -> object:
        if not self._placement.has_lease:
            # What it has may be another's by now.
            raise Unreachable("a worker that has lost its lease")
        match call := rpc.decode(message):
            case rpc.Admin():
                return await self.perform(call.request)
            case rpc.Take():
                claim = await self._placement.take(call.zone)
                return claim and tuple(claim)
            case rpc.Find():
                return self._find(call.name)
            case rpc.Depart():
                return await self._host.on_next_tick(partial(self._depart, call))
            case rpc.Watch():
                self._stream(call.subject, partial(watching.watch, self._world, call.request))
            case rpc.Listen():
                self._stream(call.subject, self._host.messages.listen)
            case rpc.EndStream():
                self._end_stream(call.subject)
            case rpc.Prepare():
                fit(self._world, (await self._content_sync.prepare(call.digest)).content)
            case rpc.Follow():
                return tuple(await self._content_sync.follow())
            case _:
                raise NotImplementedError(call.op)
        return None

    async def drain(self, request: admin.Drain) -> object:
        self._placement.drain(request.seconds)
        return await self.stats(admin.Stats())

    async def get_character(self, request: admin.GetCharacter) -> object:
        return self._players.get(request.name)

    async def set_character(self, request: admin.SetCharacter) -> object:
        return await self._players.set(request)

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        status, traffic = self._placement.status(), self._broker.client.stats
        return {
            "name": status.name,
            "host": socket.gethostname(),
            **await super().stats(request),
            "zones": list(status.zones),
            "draining": status.draining,
            "broker_messages": traffic["out_msgs"],
            "refusals": dict(self._links.refusals),
            "problems": self._health.problems(),
        }

    def _find(self, name: str) -> rpc.Sightings:
        """The zones that have a unit or else an encounter of this name, or the nearest name."""
        zones = [zone.id for zone in self._world.zones.values() if name in zone.names]
        zones = zones or [zone for zone, ids in self._world.encounters.items() if name in ids]
        near = None if zones else suggest(name, (unit.name for unit in self._world.units.values()))
        return {"zones": zones, "near": [near] if near else []}

    def _depart(self, call: rpc.Depart) -> rpc.Departure:
        unit = self._world.find(call.label)
        if not isinstance(unit, Player):
            raise Refusal("invalid_target", "in a cluster only a player can change zones")
        connected = unit.outbox is not None
        self._host.inputs.depart(unit.id, call.zone, call.to)
        return {"unit": {**inspect(unit), "zone": call.zone, "at": call.to}, "connected": connected}

    def _stream(
        self, subject: str, start: Callable[[Callable[[bytes], None]], Callable[[], None]]
    ) -> None:
        def send(lines: bytes) -> None:
            while len(lines) > MAX_MESSAGE_BYTES:
                cut = lines.rindex(b"\n", 0, MAX_MESSAGE_BYTES)
                self._broker.send(subject, lines[:cut])
                lines = lines[cut + 1 :]
            self._broker.send(subject, lines)

        known = self._streams.get(subject)
        stop = known[0] if known else start(send)
        self._streams[subject] = stop, time.monotonic() + rpc.WATCH_SECONDS

    async def _end_old_streams(self) -> None:
        for subject, (_, lapses_at) in list(self._streams.items()):
            if time.monotonic() > lapses_at:
                self._end_stream(subject)

    def _end_stream(self, subject: str) -> None:
        if known := self._streams.pop(subject, None):
            known[0]()
