"""Reads the walls and entities of one level of an LDtk project."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from aggro.content.maps.drawing import (
    MARKER_CLASSES,
    Drawing,
    MapError,
    Marker,
    WallLayer,
    blocks_of,
    cells_shape,
    require_few_tiles,
    require_small_file,
)
from combat.space.terrain import Blocks
from protocol.errors import quote, unknown

_Json = dict[str, Any]


def read_ldtk(
    path: Path, tile: float, walls: Sequence[WallLayer], level_name: str | None, files: set[Path]
) -> Drawing:
    """`files` gains the level's own file, if it has one."""
    project = _read(path)
    level = _level(project, level_name)
    if level.get("externalRelPath"):
        files.add(path.parent / level["externalRelPath"])
        level = _read(path.parent / level["externalRelPath"])
    layers = {layer["__identifier"]: layer for layer in level["layerInstances"]}
    for wanted in walls:
        if wanted.name not in layers:
            raise MapError(f"{unknown('layer', wanted.name, ())}; it has {', '.join(layers)}")
    # Each layer has a grid of its own, and a tile is a cell of the first that holds walls.
    scale = tile / (layers[walls[0].name]["__gridSize"] if walls else project["defaultGridSize"])
    drawing = Drawing((0, 0, level["pxWid"] * scale, level["pxHei"] * scale))

    def metres(shape: BaseGeometry, layer: _Json) -> BaseGeometry:
        x, y = layer["__pxTotalOffsetX"], level["pxHei"] - layer["__pxTotalOffsetY"]
        return affinity.affine_transform(shape, [scale, 0, 0, -scale, x * scale, y * scale])

    for wanted in walls:
        for blocks, shape in _walls(project, layers[wanted.name], wanted):
            drawing.walls.append((blocks, metres(shape, layers[wanted.name])))
    for layer in layers.values():
        for entity in layer["entityInstances"]:
            if (kind := entity["__identifier"].lower()) in MARKER_CLASSES:
                fields, shape = _fields(entity), metres(_box(entity), layer)
                name = str(fields.pop("name", ""))
                drawing.markers.append(Marker(kind, name, shape, fields, _where(layer, entity)))
    return drawing


def _read(path: Path) -> _Json:
    require_small_file(path)
    return dict(json.loads(path.read_bytes()))


def _level(project: _Json, name: str | None) -> _Json:
    worlds = [project, *project.get("worlds", ())]
    levels: dict[str, _Json] = {each["identifier"]: each for w in worlds for each in w["levels"]}
    if not levels:
        raise MapError("it has no levels")
    if name is not None and name not in levels:
        raise MapError(unknown("level", name, levels))
    return levels[name or next(iter(levels))]


def _walls(
    project: _Json, layer: _Json, wanted: WallLayer
) -> Iterator[tuple[Blocks, BaseGeometry]]:
    where, size = f"layer {quote(wanted.name)}", layer["__gridSize"]
    if layer["__type"] == "Entities":
        for entity in layer["entityInstances"]:
            if entity["__identifier"].lower() not in MARKER_CLASSES:
                said = _fields(entity).get("blocks")
                yield blocks_of(said, wanted.blocks, _where(layer, entity)), _box(entity)
        return
    rows, columns = layer["__cHei"], layer["__cWid"]
    require_few_tiles(rows * columns, where)
    if layer["__type"] == "IntGrid":
        if len(layer["intGridCsv"]) != rows * columns:
            raise MapError(f"{where}: its values do not fill {columns} by {rows} cells")
        cells = np.array(layer["intGridCsv"]).reshape(rows, columns)
        filled = np.isin(cells, _values(project, wanted)) if wanted.values else cells != 0
    else:
        filled = np.zeros((rows, columns), dtype=bool)
        for each in (*layer["gridTiles"], *layer["autoLayerTiles"]):
            column, row = each["px"][0] // size, each["px"][1] // size
            if 0 <= column < columns and 0 <= row < rows:
                filled[row, column] = True
    yield wanted.blocks, affinity.scale(cells_shape(filled, where), size, size, origin=(0, 0))


def _values(project: _Json, wanted: WallLayer) -> list[int]:
    known = {
        str(name): each["value"]
        for layer in project["defs"]["layers"]
        if layer["identifier"] == wanted.name
        for each in layer["intGridValues"]
        for name in (each["identifier"] or each["value"], each["value"])
    }
    for name in wanted.values:
        if name not in known:
            raise MapError(f"layer {quote(wanted.name)}: {unknown('value', name, known)}")
    return [known[name] for name in wanted.values]


def _box(entity: _Json) -> BaseGeometry:
    width, height = float(entity["width"]), float(entity["height"])
    x: float = entity["px"][0] - entity["__pivot"][0] * width
    y: float = entity["px"][1] - entity["__pivot"][1] * height
    return shapely.box(x, y, x + width, y + height)


def _fields(entity: _Json) -> dict[str, object]:
    """LDtk may capitalise the names of fields."""
    fields = entity["fieldInstances"]
    return {f["__identifier"].lower(): f["__value"] for f in fields if f["__value"] is not None}


def _where(layer: _Json, entity: _Json) -> str:
    column, row = entity["__grid"]
    return f"layer {quote(layer['__identifier'])}, {entity['__identifier']} in cell {column}, {row}"
