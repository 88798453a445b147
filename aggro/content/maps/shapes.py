"""Content's shapes as shapely's, and back again as plain outlines."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from aggro.content.maps.drawing import Drawing, MapError, cells_shape, require_few_tiles
from aggro.content.schema.terrain import Outlined
from combat.space.geometry import Point
from combat.space.terrain import Blocks, Outline

_GRID_WALLS: dict[str, Blocks] = {"#": "both", "~": "walk"}
# A circle is the polygon around it that strays no further from it than this.
_ROUNDNESS_METRES = 0.05
_MOST_SIDES = 64


def rect(box: Sequence[float]) -> BaseGeometry:
    x, y, width, height = box
    return shapely.box(x, y, x + width, y + height)


def circle(x: float, y: float, radius: float) -> BaseGeometry:
    """The middles of four of its sides touch the circle at the points of the compass."""
    needed = math.pi / math.acos(radius / (radius + _ROUNDNESS_METRES))
    sides = min(_MOST_SIDES, max(8, 4 * math.ceil(needed / 4)))
    reach, angles = radius / math.cos(math.pi / sides), (np.arange(sides) + 0.5) * math.tau / sides
    return shapely.Polygon(np.c_[x + reach * np.cos(angles), y + reach * np.sin(angles)])


def polygon(outline: Sequence[Point], holes: Sequence[Sequence[Point]] = ()) -> BaseGeometry:
    if len(set(outline)) < 3:
        raise MapError("a polygon needs at least 3 different points")
    shape = shapely.Polygon(outline, holes)
    if shape.convex_hull.area == 0:
        raise MapError("the polygon's points lie on one line")
    if not shape.is_valid:
        raise MapError("the polygon crosses itself; move a point, or draw it as two")
    return shape


def written(shape: Outlined, holes: Sequence[Sequence[Point]] = ()) -> BaseGeometry:
    if shape.polygon:
        return polygon(shape.polygon, holes)
    whole = circle(*shape.circle) if shape.circle else rect(shape.rect or ())
    return whole.difference(shapely.union_all([*map(polygon, holes)])) if holes else whole


def read_grid(rows: Sequence[str], tile: float) -> Drawing:
    width = len(rows[0])
    require_few_tiles(width * len(rows), "the grid")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise MapError(f"row {number} has {len(row)} tiles, but the first has {width}")
        if strange := row.strip("#~."):
            column = row.index(strange[0]) + 1
            raise MapError(f"row {number}, column {column}: {strange[0]!r} is not #, ~ or .")
    cells = np.frombuffer("".join(reversed(rows)).encode(), np.uint8).reshape(-1, width)
    drawing = Drawing((0, 0, width * tile, len(rows) * tile))
    for character, blocks in _GRID_WALLS.items():
        shape = cells_shape(cells == ord(character), "the grid")
        drawing.walls.append((blocks, affinity.scale(shape, tile, tile, origin=(0, 0))))
    return drawing


def joined(shapes: Iterable[BaseGeometry]) -> BaseGeometry:
    """The shapes as one, on a grid of millimetres so that float error leaves no cracks."""
    snapped = shapely.set_precision(shapely.get_parts(list(shapes)), 0.001)
    whole = shapely.union_all(shapely.set_precision(snapped, 0))
    return shapely.set_precision(shapely.set_precision(shapely.simplify(whole, 0), 0.001), 0)


def outlines(shape: BaseGeometry) -> list[tuple[Outline, tuple[Outline, ...]]]:
    """Each of the shape's polygons, as its outline and its holes."""
    return [
        (_points(part.exterior), tuple(_points(hole) for hole in part.interiors))
        for part in shapely.get_parts(shape)
        if isinstance(part, shapely.Polygon) and not part.is_empty
    ]


def _points(ring: BaseGeometry) -> Outline:
    return tuple((x, y) for x, y in shapely.get_coordinates(ring)[:-1].round(3).tolist())
