"""Reads a map's file into plain data, which a recording can keep in place of the file."""

from pathlib import Path
from typing import Any, NamedTuple, get_args

import shapely

from aggro.content.maps import shapes
from aggro.content.maps.drawing import Drawing, MapError, Marker, WallLayer, require_few_corners
from aggro.content.maps.ldtk import read_ldtk
from aggro.content.schema import terrain as schema
from combat.space.terrain import Blocks, Rect
from protocol.values import MAX_COORDINATE

_TILED = (".tmx", ".tmj", ".json", ".xml")


class MapObject(NamedTuple):
    kind: str
    name: str
    # For messages: its layer, and its number or name.
    where: str
    # One for an entry or a spawn, and an outline for a door or a portal.
    points: list[list[float]]
    properties: dict[str, Any]


class MapData(NamedTuple):
    bounds: Rect | None
    # As content would write them.
    walls: list[dict[str, object]]
    objects: list[MapObject]


def read_map(spec: schema.Map, path: Path, files: set[Path]) -> MapData:
    """`files` gains every file that the map is made of. Raises MapError."""
    files.add(path)
    try:
        drawing = _read(spec, path, files)
    except MapError:
        raise
    except OSError as error:
        raise MapError(f"cannot read {error.filename}: {error.strerror}") from None
    except KeyError as error:
        raise MapError(f"it lacks the key {error}; save it again from its editor") from None
    # The parsers let out whatever a damaged file makes them meet.
    except Exception as error:
        raise MapError(f"it cannot be read as a map: {error}") from None
    everything = [*(shape for _, shape in drawing.walls), *(each.shape for each in drawing.markers)]
    points = shapely.get_coordinates(everything)
    require_few_corners(len(points) - len(everything), "the map")
    if not (abs(points) <= MAX_COORDINATE).all():
        raise MapError(f"it reaches further than the limit of {MAX_COORDINATE:,} m")
    walls: list[dict[str, object]] = [
        {"blocks": kind, "polygon": list(outline), "holes": [*map(list, holes)]}
        for kind in get_args(Blocks)
        for outline, holes in shapes.outlines(
            shapes.joined(s for b, s in drawing.walls if b == kind)
        )
    ]
    return MapData(drawing.bounds, walls, [*map(_object, drawing.markers)])


def _read(spec: schema.Map, path: Path, files: set[Path]) -> Drawing:
    walls = [
        WallLayer(each)
        if isinstance(each, str)
        else WallLayer(each.layer, each.blocks, each.shapes_only, tuple(each.values))
        for each in spec.walls
    ]
    if path.suffix.lower() == ".ldtk":
        return read_ldtk(path, spec.tile, walls, spec.level, files)
    if path.suffix.lower() not in _TILED:
        raise MapError("a map is a .tmx or .tmj file from Tiled, or an .ldtk file from LDtk")
    from aggro.content.maps.tiled import read_tiled

    return read_tiled(path, spec.tile, walls, files)


def _object(marker: Marker) -> MapObject:
    keys: dict[str, Any] = {}
    for name, value in marker.properties.items():
        # `stats.max_hp` is `stats: {max_hp: ...}`.
        outer, _, inner = name.partition(".")
        if value == "" or not isinstance(value, str | int | float | list | dict):
            continue
        if not inner:
            keys[outer] = value
        elif isinstance(keys.setdefault(outer, {}), dict):
            keys[outer][inner] = value
    if marker.kind in ("entry", "spawn"):
        points = [[round(each, 3) for each in marker.shape.centroid.coords[0]]]
    elif marker.shape.area:
        points = [list(point) for point in shapes.outlines(marker.shape)[0][0]]
    else:
        raise MapError(f"{marker.where}: a {marker.kind} needs an area, so it cannot be a point")
    return MapObject(marker.kind, marker.name, marker.where, points, keys)
