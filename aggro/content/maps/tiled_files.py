"""Opens a Tiled map with pytiled-parser.

That parser stumbles on much that Tiled saves: templates in the other format, empty layers and
colours, and optional attributes. So it is given one plain file, with the tilesets and templates
written in and all that is only for show left out.
"""

import json
import tempfile
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from defusedxml.ElementTree import fromstring
from pytiled_parser import TiledMap, parse_map
from pytiled_parser.parsers.tmx.layer import parse as parse_layer

from aggro.content.maps.drawing import MapError, require_few_tiles, require_small_file
from aggro.content.maps.tiled_json import as_xml

_SHAPES = ("ellipse", "point", "polygon", "polyline", "text")
_FOR_SHOW = ("image", "animation", "wangsets", "transformations", "grid")
_MOST_TILE_IDS = 1 << 20
_LAYER_DEFAULTS = {"offsetx": "0", "offsety": "0"}
_DEFAULTS = {
    "map": {
        **dict.fromkeys(("infinite", "nextlayerid", "nextobjectid"), "0"),
        **dict.fromkeys(("version", "tiledversion", "renderorder"), ""),
        "orientation": "orthogonal",
    },
    "tileset": {"name": "", "columns": "0", "tilecount": str(_MOST_TILE_IDS)},
    "object": dict.fromkeys(("id", "x", "y", "width", "height"), "0"),
    "tileoffset": {"x": "0", "y": "0"},
    **dict.fromkeys(("layer", "objectgroup", "group"), _LAYER_DEFAULTS),
}


def parse_tiled(path: Path, wanted: Collection[str], files: set[Path]) -> TiledMap:
    """Only the `wanted` layers keep their tiles. `files` gains each tileset and template."""
    root = _Gatherer(path, files).root
    if root.get("infinite", "0") == "0":
        require_few_tiles(int(root.attrib["width"]) * int(root.attrib["height"]), "the map")
    _simplify(root, wanted, keeps_tiles=False)
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "map.tmx")).write_bytes(tostring(root, "utf-8"))
        try:
            return parse_map(plain)
        except Exception:
            _blame_a_layer(root)
            raise


def _blame_a_layer(root: Element) -> None:
    """The parser lets out whatever damaged data makes it meet, and does not say where."""
    for layer in (*root.iter("layer"), *root.iter("objectgroup")):
        try:
            parse_layer(layer, "utf-8")
        except Exception as error:
            raise MapError(f"layer {layer.get('name')!r} cannot be read: {error}") from None


class _Gatherer:
    """Writes a map's tilesets and templates into it."""

    def __init__(self, path: Path, files: set[Path]) -> None:
        self._files = files
        self._first_gids: dict[Path, int] = {}
        self._templates: dict[Path, Element] = {}
        self.root = _read(path)
        if self.root.get("width") is None:
            raise MapError("it is not a map, though it may be a tileset or a template")
        for each in self.root.findall("tileset[@source]"):
            self.root.remove(each)
            self._add_tileset(path.parent / each.attrib["source"], int(each.attrib["firstgid"]))
        self._fill_in(self.root, path.parent)

    def _open(self, path: Path, what: str) -> Element:
        self._files.add(path)
        if not path.is_file():
            raise MapError(f"{what}, {path.name}, is missing from {path.parent}")
        return _read(path)

    def _add_tileset(self, path: Path, first_gid: int) -> None:
        self._first_gids[path.resolve()] = first_gid
        tileset = self._open(path.resolve(), "a tileset")
        tileset.tag = "tileset"
        tileset.set("firstgid", str(first_gid))
        self.root.append(tileset)
        self._fill_in(tileset, path.parent)

    def _fill_in(self, root: Element, folder: Path) -> None:
        """What an object says of itself overrides its template."""
        for each in root.findall(".//object[@template]"):
            template = self._template((folder / each.attrib.pop("template")).resolve(), each)
            each.attrib = template.attrib | each.attrib
            has_shape = any(child.tag in _SHAPES for child in each)
            each[:0] = [deepcopy(c) for c in template if not (has_shape and c.tag in _SHAPES)]

    def _template(self, path: Path, user: Element) -> Element:
        if path not in self._templates:
            file = self._open(path, f"object {user.get('id')}'s template")
            template, tileset = file.find("object"), file.find("tileset")
            if template is None:
                raise MapError(f"object {user.get('id')}'s template, {path.name}, holds no object")
            self._templates[path] = template
            if tileset is not None:
                # Its tile is numbered as if its tileset were the only one.
                shift = self._first_gid(path.parent / tileset.attrib["source"])
                shift -= int(tileset.attrib["firstgid"])
                template.set("gid", str(int(template.attrib["gid"]) + shift))
        return self._templates[path]

    def _first_gid(self, tileset: Path) -> int:
        if tileset.resolve() not in self._first_gids:
            # Far beyond the numbers of the map's own tiles.
            self._add_tileset(tileset, (len(self._first_gids) + 1) * _MOST_TILE_IDS)
        return self._first_gids[tileset.resolve()]


def _read(path: Path) -> Element:
    require_small_file(path)
    data = path.read_bytes()
    if path.suffix.lower() in (".tmj", ".tsj", ".tj", ".json"):
        return as_xml("map", json.loads(data))
    return fromstring(data)


def _simplify(element: Element, wanted: Collection[str], *, keeps_tiles: bool) -> None:
    if element.tag == "imagelayer":
        element.tag = "group"
    element.attrib = _DEFAULTS.get(element.tag, {}) | element.attrib
    keeps_tiles = keeps_tiles or element.get("name") in wanted
    if element.tag == "tile":
        # A tile with a picture of its own is as large as that.
        image = element.find("image")
        for side in ("width", "height"):
            if size := element.get(f"image{side}") or (image is not None and image.get(side)):
                element.attrib.setdefault(side, size)
    properties = Element("properties")
    for child in list(element):
        if child.tag == "properties":
            _gather_properties(child, "", properties)
        elif child.tag == "data":
            if keeps_tiles and _ready_tiles(child, element):
                continue
        elif child.tag not in _FOR_SHOW:
            _simplify(child, wanted, keeps_tiles=keeps_tiles)
            continue
        element.remove(child)
    element.append(properties)


def _gather_properties(source: Element, prefix: str, into: Element) -> None:
    """The members of a custom class `stats` become `stats.max_hp` and so on."""
    for each in source:
        each.set("name", prefix + each.attrib["name"])
        if (members := each.find("properties")) is not None:
            _gather_properties(members, each.attrib["name"] + ".", into)
        elif each.get("type") not in ("color", "file", "class"):
            into.append(each)


def _ready_tiles(data: Element, layer: Element) -> bool:
    """Whether there are any. They are counted first, since they unpack to many times their size."""
    parts = data.findall("chunk")
    sizes = (int(each.attrib["width"]) * int(each.attrib["height"]) for each in parts or [layer])
    require_few_tiles(sum(sizes), f"layer {layer.get('name')!r}")
    for part in parts or [data]:
        if "encoding" not in data.attrib:
            part.text = ",".join(tile.get("gid", "0") for tile in part)
    return bool(parts or (data.text or "").strip())
