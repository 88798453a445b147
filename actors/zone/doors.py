"""Opening and shutting a zone's doors."""

from math import dist

from actors.tracing.trace import Trace
from actors.zone.zone import Zone
from protocol.errors import Refusal, unknown
from protocol.events import Door


def set_door(zone: Zone, door: str, opened: bool, trace: Trace) -> None:
    """Raises Refusal if the zone has no such door."""
    terrain = zone.ground.terrain
    if terrain is None or door not in terrain.doors:
        message = f"in {zone.id}: {unknown('door', door, zone.ground.doors)}"
        raise Refusal("bad_value", message)
    if not zone.ground.set_door(door, opened):
        return
    event: Door = {"ev": "door", "door": door, "open": opened}
    zone.interest.broadcast(event)
    if trace.listeners:
        trace.event({**event, "zone": zone.id})
    first, *others = terrain.doors[door].outline
    zone.ground_changed(first, max(dist(first, each) for each in others) + 2 * terrain.radius)
