"""Bakes a navigation mesh: grow the walls by a unit's radius, cut what is left into chunks and
along doors, triangulate it, and merge the triangles into convex polygons.

The work is done in whole millimetres, where tests of convexity are exact.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from combat.space.clearance import Clearance
from combat.space.mesh import WALL, Edge, Mesh

_MM = 1000
# Small chunks keep triangles plump, which keeps the search's estimates good.
_CHUNK_MM = 32 * _MM
_MOST_CHUNKS = 2048
# Open ground reaches past the furthest position that can be named.
_WORLD_MM = _CHUNK_MM << 16
# A grown corner is cut off just outside the arc that it stands for. One of 45 degrees or less, as
# a pillar has, stays one corner.
_MITRE_LIMIT = 1.09

_Vertex = tuple[int, int]


def bake_mesh(
    solid: BaseGeometry, bounds: BaseGeometry | None, doors: Sequence[BaseGeometry], radius: float
) -> tuple[Mesh, Clearance]:
    """`solid` is all that blocks walking. The first door is bit 1, the second bit 2, and so on."""
    world = shapely.box(-_WORLD_MM, -_WORLD_MM, _WORLD_MM, _WORLD_MM)
    ground = world if bounds is None else _grown(bounds, -radius)
    free = shapely.difference(ground, _grown(solid, radius))
    if free.is_empty:
        return Mesh([], []), Clearance([])
    barred = [_grown(door, radius) for door in doors]
    outlines = [each.boundary for each in (free, *barred) if not each.is_empty]
    lines = shapely.union_all([*outlines, _cuts(outlines)], grid_size=1)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    inner = shapely.point_on_surface(faces)
    shapely.prepare(free)
    kept = shapely.contains(free, inner)
    faces, inner = faces[kept], inner[kept]
    face_doors = [0] * len(faces)
    if barred:
        for door, face in shapely.STRtree(inner).query(barred, "contains").T.tolist():
            face_doors[face] |= 1 << door
    rings: list[list[_Vertex]] = []
    ring_doors: list[int] = []
    for triangles, bits in zip(
        shapely.constrained_delaunay_triangles(faces), face_doors, strict=True
    ):
        corners = shapely.get_coordinates(triangles).astype(np.int64).reshape(-1, 4, 2)
        merged = _merge([[(x, y) for x, y in each] for each in corners[:, :3].tolist()])
        rings += merged
        ring_doors += [bits] * len(merged)
    edges = (shapely.get_coordinates(ring) for ring in shapely.get_parts(outlines))
    clearance = Clearance((each / _MM).tolist() for each in edges if abs(each).max() < _WORLD_MM)
    return Mesh(_link(rings), ring_doors), clearance


def _grown(shape: BaseGeometry, metres: float) -> BaseGeometry:
    scaled = shapely.transform(shape, lambda points: points * _MM)
    return scaled.buffer(metres * _MM, join_style="mitre", mitre_limit=_MITRE_LIMIT)


def _cuts(outlines: list[BaseGeometry]) -> BaseGeometry:
    """The lines of a quadtree that is fine only where there are corners."""
    points, size = shapely.get_coordinates(outlines), _CHUNK_MM
    points = points[np.abs(points).max(axis=1) < _WORLD_MM]
    chunks = {(x, y) for x, y in (points // size).astype(np.int64).tolist()}
    while len(chunks) > _MOST_CHUNKS:
        chunks, size = {(x >> 1, y >> 1) for x, y in chunks}, size * 2
    lines = [[(-_WORLD_MM, 0), (_WORLD_MM, 0)], [(0, -_WORLD_MM), (0, _WORLD_MM)]]
    while size < _WORLD_MM:
        chunks, half, size = {(x >> 1, y >> 1) for x, y in chunks}, size, size * 2
        for column, row in sorted(chunks):
            x, y = column * size + half, row * size + half
            lines += [[(x - half, y), (x + half, y)], [(x, y - half), (x, y + half)]]
    return shapely.MultiLineString(lines)


def _turn(a: _Vertex, b: _Vertex, c: _Vertex) -> int:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _merge(triangles: list[list[_Vertex]]) -> list[list[_Vertex]]:
    """Hertel and Mehlhorn's method: remove each diagonal, longest first, that leaves both of its
    ends convex.
    """
    # For each directed edge, the vertex that comes after it and the one that comes before.
    after: dict[tuple[_Vertex, _Vertex], _Vertex] = {}
    before: dict[tuple[_Vertex, _Vertex], _Vertex] = {}
    for a, b, c in triangles:
        if _turn(a, b, c) < 0:
            b, c = c, b
        after[a, b] = before[a, b] = c
        after[b, c] = before[b, c] = a
        after[c, a] = before[c, a] = b
    diagonals = [(a, b) for a, b in after if a < b and (b, a) in after]
    diagonals.sort(
        key=lambda ends: -((ends[0][0] - ends[1][0]) ** 2 + (ends[0][1] - ends[1][1]) ** 2)
    )
    for a, b in diagonals:
        into_a, from_a, into_b, from_b = before[a, b], after[b, a], before[b, a], after[a, b]
        if _turn(into_a, a, from_a) >= 0 and _turn(into_b, b, from_b) >= 0:
            after[into_a, a], before[a, from_a] = from_a, into_a
            after[into_b, b], before[b, from_b] = from_b, into_b
            del after[a, b], after[b, a]
    rings = []
    for a, b in list(after):
        ring = []
        while (a, b) in after:
            ring.append(a)
            a, b = b, after.pop((a, b))
        if ring:
            rings.append(ring)
    return rings


def _link(rings: list[list[_Vertex]]) -> list[tuple[Edge, ...]]:
    sides = [list(zip(ring, [*ring[1:], ring[0]], strict=True)) for ring in rings]
    owner = {side: index for index, each in enumerate(sides) for side in each}
    metres = {vertex: (vertex[0] / _MM, vertex[1] / _MM) for ring in rings for vertex in ring}
    return [
        tuple((*metres[a], *metres[b], owner.get((b, a), WALL)) for a, b in each) for each in sides
    ]
