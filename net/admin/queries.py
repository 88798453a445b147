"""The admin requests that only read a world, and so change no run.

Those that go through every unit do so in slices. In a large world, ticks pass between the first
unit of an answer and the last.
"""

import heapq
import math
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from typing import Any

from actors.explain import snapshot
from actors.explain import why as reasons
from actors.explain.encounters import describe
from actors.units.unit import Unit
from actors.world.world import World
from actors.zone import layout
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.space.geometry import Point
from combat.ticks import to_seconds
from net.process.slices import in_slices
from protocol import admin
from protocol.errors import Refusal


async def zones(world: World, request: admin.Zones) -> object:
    return [
        {"zone": zone.id, "players": zone.player_count, "units": len(zone.units)}
        for zone in world.zones.values()
    ]


async def zone_map(world: World, request: admin.Map) -> object:
    zone = _open_zone(world, request.zone)
    shown: Iterable[int] = zone.units
    if request.limit is not None and len(zone.units) > request.limit:
        shown = await _nearest(zone, request.near, request.limit)
    rows = [snapshot.on_map(unit) async for some in _units(world, shown) for unit in some]
    return {**snapshot.zone_details(world, zone), "units": rows}


async def _nearest(zone: Zone, point: Point, count: int) -> list[int]:
    # A heap with the farthest on top.
    nearest: list[tuple[float, int]] = []
    async for some in in_slices(zone.units.values()):
        for unit in some:
            add = heapq.heappush if len(nearest) < count else heapq.heappushpop
            add(nearest, (-math.dist(unit.at, point), -unit.id))
    ids: list[int] = []
    async for places in in_slices(range(len(nearest))):
        ids += [-heapq.heappop(nearest)[1] for _ in places]
    return ids[::-1]


async def terrain(world: World, request: admin.Terrain) -> object:
    zone = _open_zone(world, request.zone)
    # It refuses what is too large to send.
    layout.answer(zone)
    return layout.details(zone)


async def units(world: World, request: admin.Units) -> object:
    zone = None if request.zone is None else _open_zone(world, request.zone)
    words = request.find.lower().split()
    rows: list[dict[str, Any]] = []
    async for some in _units(world, world.units):
        rows += [
            snapshot.summarise(unit)
            for unit in some
            if zone in (None, unit.zone)
            and request.kind in (None, unit.presence.type.kind)
            and request.state in (None, unit.presence.state)
            and _has_words(unit.presence, words)
        ]
        if request.limit is not None and len(rows) >= request.limit:
            return rows[: request.limit]
    return rows


async def _units(world: World, ids: Iterable[int]) -> AsyncIterator[list[Unit]]:
    """In slices, without those that have left meanwhile."""
    async for some in in_slices(ids):
        yield [world.units[unit_id] for unit_id in some if unit_id in world.units]


def _has_words(unit: Presence, words: list[str]) -> bool:
    text = f"{unit.name} {unit.type.id} {unit.type.kind} {unit.state}".lower()
    return all(word in text for word in words)


async def encounters(world: World, request: admin.Encounters) -> object:
    zones = world.zones if request.zone is None else [_open_zone(world, request.zone).id]
    return [describe(each) for zone in zones for each in world.encounters.get(zone, {}).values()]


async def inspect(world: World, request: admin.Inspect) -> object:
    return snapshot.inspect(world.find(request.name))


async def why(world: World, request: admin.Why) -> object:
    return reasons.why_named(world, request.name, request.about)


async def history(world: World, request: admin.History) -> object:
    return reasons.hate_history(world.find(request.name))


def _open_zone(world: World, zone_id: str | None) -> Zone:
    if zone_id is not None:
        return world.zone(zone_id)
    for zone in world.zones.values():
        return zone
    raise Refusal("unknown_zone", "no zone is open")


async def world_stats(world: World) -> dict[str, int | float]:
    kinds, states, links = Counter[str](), Counter[str](), 0
    async for some in _units(world, world.units):
        kinds.update(unit.presence.type.kind for unit in some)
        states.update(unit.presence.state for unit in some)
        links += sum(len(unit.hated_by.links) for unit in some)
    return {
        "seed": world.seed,
        "tick": world.tick,
        "t": to_seconds(world.tick),
        "zones": len(world.zones),
        "players": kinds["player"],
        "monsters": kinds["monster"],
        "npcs": kinds["npc"],
        "in_combat": states["combat"],
        "returning": states["returning"],
        "dead": states["dead"],
        "links": links,
        "messages": world.runtime.handled,
        "backlog": world.runtime.backlog(),
        "crashes": world.crashes,
        "instances_evicted": world.instances_evicted,
    }
