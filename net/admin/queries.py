"""The admin requests that only read a world. They are answered at once, and change no run."""

from collections import Counter
from itertools import islice

from actors.explain import snapshot
from actors.explain import why as reasons
from actors.world.world import World
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.ticks import to_seconds
from protocol import admin
from protocol.errors import Refusal


def zones(world: World, request: admin.Zones) -> object:
    return [
        {"zone": zone.id, "players": zone.player_count, "units": len(zone.units)}
        for zone in world.zones.values()
    ]


def zone_map(world: World, request: admin.Map) -> object:
    return snapshot.zone_map(world, _open_zone(world, request.zone), request.near, request.limit)


def units(world: World, request: admin.Units) -> object:
    zone = None if request.zone is None else _open_zone(world, request.zone)
    words = request.find.lower().split()
    found = (
        snapshot.summarise(unit)
        for unit in world.units.values()
        if zone in (None, unit.zone)
        and request.kind in (None, unit.presence.type.kind)
        and request.state in (None, unit.presence.state)
        and _has_words(unit.presence, words)
    )
    return list(islice(found, request.limit))


def _has_words(unit: Presence, words: list[str]) -> bool:
    text = f"{unit.name} {unit.type.id} {unit.type.kind} {unit.state}".lower()
    return all(word in text for word in words)


def inspect(world: World, request: admin.Inspect) -> object:
    return snapshot.inspect(world.find(request.name))


def why(world: World, request: admin.Why) -> object:
    return reasons.why(world.find(request.name), request.about)


def history(world: World, request: admin.History) -> object:
    return reasons.hate_history(world.find(request.name))


def _open_zone(world: World, zone_id: str | None) -> Zone:
    if zone_id is not None:
        return world.zone(zone_id)
    for zone in world.zones.values():
        return zone
    raise Refusal("unknown_zone", "no zone is open")


def world_stats(world: World) -> dict[str, int | float]:
    presences = [unit.presence for unit in world.units.values()]
    kinds = Counter(presence.type.kind for presence in presences)
    states = Counter(presence.state for presence in presences)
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
        "links": sum(len(unit.hated_by.links) for unit in world.units.values()),
        "messages": world.runtime.handled,
        "backlog": world.runtime.backlog(),
        "crashes": world.crashes,
        "instances_evicted": world.instances_evicted,
    }
