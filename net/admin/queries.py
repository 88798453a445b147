"""The admin requests that only read a world. They are answered at once, and change no run."""

import asyncio
from collections import Counter
from collections.abc import Callable

from actors.explain import snapshot
from actors.explain import why as reasons
from actors.tracing.trace import EVENT_KINDS, MAIL_KINDS, NAME_FIELDS, TraceEvent
from actors.world.world import World, split_label
from actors.zone.zone import Zone
from combat.ticks import to_seconds
from protocol import admin
from protocol.codec import encode
from protocol.errors import Refusal, unknown


def zones(world: World, request: admin.Zones) -> object:
    return [
        {"zone": zone.id, "players": zone.player_count, "units": len(zone.units)}
        for zone in world.zones.values()
    ]


def zone_map(world: World, request: admin.Map) -> object:
    return snapshot.zone_map(world, _open_zone(world, request.zone), request.near, request.limit)


def units(world: World, request: admin.Units) -> object:
    zone = None if request.zone is None else _open_zone(world, request.zone)
    return [
        snapshot.summarise(unit)
        for unit in world.units.values()
        if zone in (None, unit.zone)
        and request.kind in (None, unit.presence.type.kind)
        and request.state in (None, unit.presence.state)
    ]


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
    }


def check_watch(request: admin.Watch) -> None:
    known = (*EVENT_KINDS, *MAIL_KINDS)
    for kind in request.kinds:
        if kind not in known:
            raise Refusal("bad_value", unknown("kind", kind, known))


def watch(world: World, request: admin.Watch, send: Callable[[bytes], None]) -> Callable[[], None]:
    """Sends each tick's matching events as lines, until what it returns is called."""
    check_watch(request)
    names, kinds = {split_label(label)[1] for label in request.units}, set(request.kinds)
    lines: list[bytes] = []

    def hear(event: TraceEvent) -> None:
        if kinds and kinds.isdisjoint((event["ev"], event.get("kind"))):
            return
        if names and names.isdisjoint(event.get(field) for field in NAME_FIELDS):
            return
        if not lines:
            asyncio.get_running_loop().call_soon(flush)
        lines.append(encode(event))

    def flush() -> None:
        send(b"\n".join(lines))
        lines.clear()

    world.trace.listeners.append(hear)
    return lambda: world.trace.listeners.remove(hear)
