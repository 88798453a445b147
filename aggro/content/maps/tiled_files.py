"""Opens a Tiled map with pytiled-parser, after a look at its size and the files that it names."""

import contextlib
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from defusedxml import ElementTree
from pytiled_parser import Layer, LayerGroup, ObjectLayer, OrderedPair, Size, TiledMap, parse_map
from pytiled_parser import tiled_object as objects

from aggro.content.maps.drawing import MapError, require_few_tiles, require_small_file

_Attributes = dict[str, Any]


def parse_tiled(path: Path, files: set[Path]) -> TiledMap:
    """`files` gains each tileset and template, whether or not it can be read."""
    records = list(_records(path))
    for each in records:
        # The map, a layer or a chunk, whose tiles would be unpacked before we could count them.
        if {"orientation", "data", "chunks"} & each.keys() and each.get("infinite") in _FINITE:
            what = f"layer {each['name']!r}" if "name" in each else "the map"
            require_few_tiles(int(each.get("width", 0)) * int(each.get("height", 0)), what)
    _follow(path, records, files, {path.resolve()})
    # The parser prints a stray word when a template brings a tileset of its own.
    with contextlib.redirect_stdout(io.StringIO()):
        map_ = parse_map(path, "utf-8-sig")
    instances = {int(each["id"]): each for each in records if "template" in each and "id" in each}
    for placed in _objects(map_.layers):
        _mend_instance(map_, placed, instances.get(placed.id, {}))
    return map_


_FINITE = (None, False, "0")


def _records(path: Path) -> Iterator[_Attributes]:
    """The attributes of each XML element or JSON object in a file."""
    require_small_file(path)
    data = path.read_bytes()
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        for element in ElementTree.fromstring(data).iter():
            holds_tiles = element.tag in ("layer", "chunk")
            yield {**element.attrib, "data": True} if holds_tiles else element.attrib
    else:
        found: list[_Attributes] = []
        json.loads(data, object_hook=found.append)
        yield from found


def _follow(path: Path, records: list[_Attributes], files: set[Path], seen: set[Path]) -> None:
    for each in records:
        name = each.get("source") if "firstgid" in each else each.get("template")
        if name and (file := (path.parent / name).resolve()) not in seen:
            seen.add(file)
            files.add(file)
            if not file.is_file():
                what = "a tileset" if "firstgid" in each else f"object {each.get('id')}'s template"
                raise MapError(f"{what}, {name}, is missing")
            _follow(file, list(_records(file)), files, seen)


def _objects(layers: Sequence[Layer]) -> Iterator[objects.TiledObject]:
    for layer in layers:
        if isinstance(layer, LayerGroup):
            yield from _objects(layer.layers or ())
        elif isinstance(layer, ObjectLayer):
            yield from layer.tiled_objects


def _mend_instance(map_: TiledMap, each: objects.TiledObject, own: _Attributes) -> None:
    """What an object says of itself overrides its template, which the parser often forgets."""
    width, height = own.get("width", each.size.width), own.get("height", each.size.height)
    each.size = Size(float(width), float(height))
    each.rotation = float(own.get("rotation", each.rotation))
    each.class_ = own.get("class", own.get("type")) or each.class_
    for key, kind in (("polygon", objects.Polygon), ("polyline", objects.Polyline)):
        if key in own and isinstance(each, kind):
            each.points = [OrderedPair(point["x"], point["y"]) for point in own[key]]
    if not isinstance(each, objects.Tile):
        return
    if "gid" in own:
        each.gid = int(own["gid"])
    elif each.new_tileset is not None:
        # Inside a group, the parser leaves the tile numbered as the template has it.
        name = each.new_tileset.get("name")
        first = next((at for at, known in map_.tilesets.items() if known.name == name), None)
        if first is None:
            raise MapError(f"object {each.id}: add its template's tileset, {name}, to the map")
        each.gid += first - 1
