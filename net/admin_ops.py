"""What each admin request does. Looking is immediate; steering is an input, and takes a tick."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Any

import pykka

from actors import orders
from actors.monster import Monster
from actors.player import Player
from actors.snapshot import inspect, summarise
from actors.unit import Unit
from actors.world import split_label
from combat.definitions import Spawn
from combat.ticks import to_seconds
from net.gateway import Gateway
from net.reloader import Reloader
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal


class AdminOps:
    def __init__(self, gateway: Gateway, reloader: Reloader) -> None:
        self._reloader = reloader
        self._gateway = gateway
        self._ticker = gateway.ticker
        self.world = gateway.world

    async def perform(self, request: Request) -> object:
        match request:
            case admin.Stats():
                return self._stats()
            case admin.Units():
                return self._units(request)
            case admin.Inspect():
                return inspect(self.world.find(request.name))
            case admin.Spawn():
                return inspect(await self._ticker.on_next_tick(lambda: self._spawn(request)))
            case admin.Reload():
                return await self._reloader.reload()
            case admin.Kill():
                return await self._order(request.name, Unit, lambda _: orders.Kill())
            case admin.Kick():
                return await self._order(request.name, Player, lambda _: orders.Leave("kicked"))
            case admin.Reset():
                return await self._order(request.name, Monster, lambda _: orders.Reset())
            case admin.Teleport():
                return await self._order(request.name, Unit, lambda u: self._relocate(u, request))
            case admin.SetHate():
                return await self._set_hate(request)
        raise NotImplementedError(request.op)

    def _stats(self) -> dict[str, object]:
        world, ticker = self.world, self._ticker
        presences = [unit.presence for unit in world.units.values()]
        kinds = Counter(presence.type.kind for presence in presences)
        states = Counter(presence.state for presence in presences)
        tick_ms = sorted(round(1000 * seconds, 3) for seconds in ticker.tick_seconds) or [0.0]
        return {
            "pid": os.getpid(),
            "seed": world.seed,
            "tick": world.tick,
            "t": to_seconds(world.tick),
            "zones": len(world.zones),
            "connections": len(self._gateway.sessions),
            "players": kinds["player"],
            "monsters": kinds["monster"],
            "npcs": kinds["npc"],
            "in_combat": states["combat"],
            "returning": states["returning"],
            "dead": states["dead"],
            "messages": world.runtime.handled,
            "backlog": world.runtime.backlog(),
            "crashes": world.crashes,
            "tick_ms_median": tick_ms[len(tick_ms) // 2],
            "tick_ms_max": tick_ms[-1],
            "lag_ms": round(1000 * ticker.lag_seconds, 3),
        }

    def _units(self, request: admin.Units) -> list[dict[str, Any]]:
        zone = None if request.zone is None else self.world.zone(request.zone)
        return [
            summarise(unit)
            for unit in self.world.units.values()
            if zone in (None, unit.zone)
            and request.kind in (None, unit.presence.type.kind)
            and request.state in (None, unit.presence.state)
        ]

    def _spawn(self, request: admin.Spawn) -> Unit:
        world = self.world
        unit_type = world.unit_type(request.unit, player=False)
        spawn = Spawn(unit_type, request.at, request.name, request.team)
        unit = world.spawn(spawn, world.zone(request.zone))
        world.drain()
        return unit

    def _relocate(self, unit: Unit, request: admin.Teleport) -> orders.Relocate:
        if request.to is None and request.zone is None and request.entry is None:
            raise Refusal("bad_value", "teleport: give a position, a zone or an entry")
        if request.to is not None and request.entry is not None:
            raise Refusal("bad_value", "teleport: give a position or an entry, not both")
        zone = self.world.zone(request.zone or unit.zone.id, request.instance)
        return orders.Relocate(zone.id, request.to or zone.entry(request.entry))

    async def _set_hate(self, request: admin.SetHate) -> dict[str, Any]:
        _, name = split_label(request.target)

        def order(monster: Unit) -> orders.SetHate:
            target = monster.zone.names.get(request.target) or self.world.find(request.target)
            return orders.SetHate(target.id, request.value)

        monster = await self._order(request.name, Monster, order)
        if request.value and name not in monster["hate"] and not self.world.overloaded:
            raise Refusal(
                "invalid_target",
                f"{monster['name']} could not keep an entry for {name}: "
                "a table is full (H4), or it is beyond the leash (H17)",
            )
        return monster

    async def _order(
        self, label: str, kind: type[Unit], order: Callable[[Unit], object]
    ) -> dict[str, Any]:
        def give() -> tuple[Unit, pykka.Future[Refusal | None]]:
            unit = self.world.find(label)
            if not isinstance(unit, kind):
                wanted = kind.__name__.lower()
                raise Refusal("invalid_target", f"{unit.name} is not a {wanted}")
            return unit, self.world.ask(unit, order(unit))

        unit, answer = await self._ticker.on_next_tick(give)
        try:
            refusal = await answer
        except pykka.ActorDeadError:
            raise Refusal("unknown_target", f"{unit.name} has just left") from None
        if refusal is not None:
            raise refusal
        return inspect(unit)
