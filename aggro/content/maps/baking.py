"""Turns walls and doors into a zone's terrain."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple, get_args
from weakref import WeakValueDictionary

import shapely
from shapely.geometry.base import BaseGeometry

from aggro.content.maps import shapes
from aggro.content.maps.drawing import MapError, require_few_corners
from aggro.content.maps.navmesh import bake_mesh
from combat.space.clearance import Clearance
from combat.space.sightlines import Segment, Sightlines
from combat.space.terrain import Blocks, Door, Outline, Rect, Terrain, Wall


class DoorShape(NamedTuple):
    blocks: Blocks
    shape: BaseGeometry
    starts_open: bool


# So that a reload bakes only what has changed, and zones can tell that nothing has.
_baked: WeakValueDictionary[str, Terrain] = WeakValueDictionary()


def bake(
    radius: float,
    bounds: Rect | None,
    walls: Sequence[tuple[Blocks, BaseGeometry]],
    doors: Mapping[str, DoorShape],
) -> Terrain:
    corners = sum(shapely.get_num_coordinates([shape for _, shape in walls]).tolist())
    require_few_corners(corners - len(walls), "the terrain")
    key = (
        radius,
        bounds,
        tuple((blocks, shape.wkb) for blocks, shape in walls),
        tuple((id_, door.blocks, door.shape.wkb, door.starts_open) for id_, door in doors.items()),
    )
    digest = blake2b(repr(key).encode(), digest_size=16).hexdigest()
    terrain = _baked.get(digest)
    if terrain is None:
        terrain = _baked[digest] = _bake(digest, radius, bounds, walls, doors)
    return terrain


def _bake(
    digest: str,
    radius: float,
    bounds: Rect | None,
    walls: Sequence[tuple[Blocks, BaseGeometry]],
    door_shapes: Mapping[str, DoorShape],
) -> Terrain:
    kinds = {
        kind: shapes.joined(shape for blocks, shape in walls if blocks == kind)
        for kind in get_args(Blocks)
    }
    mesh, walk_clearance = bake_mesh(
        shapely.union(kinds["both"], kinds["walk"]),
        shapes.rect(bounds) if bounds else None,
        [
            shapely.Polygon() if door.blocks == "sight" else door.shape
            for door in door_shapes.values()
        ],
        radius,
    )
    if not mesh.polygons:
        raise MapError(f"the walls leave no room for a unit of radius {radius:g}")
    doors = {
        id_: Door(door.blocks, shapes.outlines(door.shape)[0][0], door.starts_open, 1 << index)
        for index, (id_, door) in enumerate(door_shapes.items())
    }
    made = tuple(Wall(kind, *each) for kind in kinds for each in shapes.outlines(kinds[kind]))
    opaque = [(each, 0) for w in made if w.blocks != "walk" for each in (w.outline, *w.holes)]
    opaque += [(door.outline, door.bit) for door in doors.values() if door.blocks != "walk"]
    if bounds:
        opaque.append((shapes.outlines(shapes.rect(bounds))[0][0], 0))
    sightlines = Sightlines(segment for each in opaque for segment in _segments(*each))
    clearances = walk_clearance, Clearance(outline for outline, _ in opaque)
    return Terrain(digest, radius, bounds, made, doors, mesh, sightlines, *clearances)


def _segments(outline: Outline, door: int) -> Iterator[Segment]:
    for start, end in zip(outline, (*outline[1:], outline[0]), strict=True):
        yield *start, *end, door
