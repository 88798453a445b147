"""What a map holds, whichever editor made it, in metres with y upward."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast, get_args

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from combat.space.terrain import Blocks, Rect

MAX_TILES = 2048 * 1024
MAX_CORNERS = 150_000
MAX_FILE_BYTES = 64 << 20
MARKER_CLASSES = ("door", "portal", "entry", "spawn")


class MapError(ValueError):
    """Terrain cannot be used. The message names the layer or object, but not the file."""


class WallLayer(NamedTuple):
    name: str
    blocks: Blocks = "both"
    # Tiled: leave out the tiles that have no collision shapes.
    shapes_only: bool = False
    # LDtk: the IntGrid values that are walls, by name or number; with none, all are.
    values: tuple[str, ...] = ()


class Marker(NamedTuple):
    """An object whose class is one of MARKER_CLASSES."""

    kind: str
    name: str
    shape: BaseGeometry
    properties: dict[str, object]
    # For messages: its layer, and its number or name.
    where: str


@dataclass(slots=True)
class Drawing:
    bounds: Rect | None = None
    walls: list[tuple[Blocks, BaseGeometry]] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)


def require_small_file(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise MapError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")


def require_few_tiles(count: int, what: str) -> None:
    if count > MAX_TILES:
        raise MapError(f"{what} has {count:,} tiles, and the limit is {MAX_TILES:,}")


def require_few_corners(count: int, what: str) -> None:
    if count > MAX_CORNERS:
        raise MapError(f"{what} has {count:,} corners of wall, and the limit is {MAX_CORNERS:,}")


def blocks_of(value: object, default: Blocks, where: str) -> Blocks:
    """What a `blocks` property says."""
    if value is None:
        return default
    if str(value).lower() not in get_args(Blocks):
        raise MapError(f"{where}: blocks should be walk, sight or both, but is {value!r}")
    return cast(Blocks, str(value).lower())


def cells_shape(filled: NDArray[np.bool_], what: str) -> BaseGeometry:
    """The filled cells as one shape, with the column as x and the row as y."""
    padded = np.pad(filled, 1).astype(np.int8)
    steps = np.diff(padded, axis=1)
    require_few_corners(int(np.abs(np.diff(steps, axis=0)).sum()), what)
    rows, starts = np.nonzero(steps[1:-1] == 1)
    ends = np.nonzero(steps[1:-1] == -1)[1]
    # A run of cells that repeats on the next row is one box, since boxes are slow to join.
    order = np.lexsort((rows, ends, starts))
    rows, starts, ends = rows[order], starts[order], ends[order]
    first = np.ones(len(rows), dtype=bool)
    first[1:] = (np.diff(starts) != 0) | (np.diff(ends) != 0) | (np.diff(rows) != 1)
    boxes = shapely.box(starts[first], rows[first], ends[first], rows[np.roll(first, -1)] + 1)
    return shapely.simplify(shapely.union_all(boxes), 0)
