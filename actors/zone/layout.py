"""A zone's walls, doors and portals, as clients and the console are shown them."""

from hashlib import blake2b

from actors.zone.zone import Zone
from protocol.codec import Encoded, encode
from protocol.errors import Refusal
from protocol.events import Terrain, TerrainDetails

# Below what a client may leave unread, and below the largest message of a cluster's broker.
MAX_BYTES = 900_000
# How fast a client may ask for the same terrain again.
BYTES_PER_TICK = 25_000

# A large map takes milliseconds to encode, and after a reload every client asks at once.
_ANSWERS_KEPT = 32
_answers: dict[tuple[str, str | None, int], Encoded] = {}


def exists(zone: Zone) -> bool:
    return not zone.ground.open or bool(zone.plan.portals)


def key(zone: Zone) -> str | None:
    """It changes with the walls and the portals, so that they need be fetched only then."""
    if not exists(zone):
        return None
    terrain = zone.ground.terrain
    portals = [(each.id, each.zone, each.outline) for each in zone.plan.portals.values()]
    return blake2b(repr((terrain and terrain.digest, portals)).encode(), digest_size=8).hexdigest()


def details(zone: Zone) -> TerrainDetails:
    """Open ground has no walls, no doors and a radius of 0."""
    baked, opened = zone.ground.terrain, zone.ground.doors
    walls, doors = (baked.walls, baked.doors) if baked else ((), {})
    return {
        "zone": zone.id,
        "radius": baked.radius if baked else 0,
        "bounds": baked.bounds if baked else None,
        "walls": [
            {"blocks": wall.blocks, "outline": [*wall.outline], "holes": [*map(list, wall.holes)]}
            for wall in walls
        ],
        "doors": [
            {"door": id_, "blocks": door.blocks, "outline": [*door.outline], "open": opened[id_]}
            for id_, door in doors.items()
        ],
        "portals": [
            {"portal": id_, "outline": [*portal.outline], "zone": portal.zone}
            for id_, portal in zone.plan.portals.items()
        ],
    }


def answer(zone: Zone) -> Encoded:
    """The `terrain` event. Raises Refusal if it is too large to send."""
    state = zone.id, key(zone), zone.ground.shut
    if state not in _answers:
        if len(_answers) >= _ANSWERS_KEPT:
            del _answers[next(iter(_answers))]
        event: Terrain = {"ev": "terrain", **details(zone)}
        _answers[state] = encode(event)
    if (size := len(_answers[state])) > MAX_BYTES:
        cause = f"the terrain of {zone.id} takes {size:,} bytes, and the limit is {MAX_BYTES:,}"
        raise Refusal("bad_value", f"{cause}; give clients the map's own file")
    return _answers[state]
