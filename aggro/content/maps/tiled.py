"""Reads a Tiled map's walls and objects.

Everything is first placed in pixels as Tiled draws it, since flips and rotations are defined
there, and is then taken to metres in one step.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely
from pytiled_parser import Layer, LayerGroup, ObjectLayer, TiledMap, TileLayer, Tileset
from pytiled_parser import tiled_object as objects
from pytiled_parser.tileset import Tile
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from aggro.content.maps import shapes
from aggro.content.maps.drawing import (
    MARKER_CLASSES,
    Drawing,
    MapError,
    Marker,
    WallLayer,
    blocks_of,
    cells_shape,
    require_few_corners,
    require_few_tiles,
)
from aggro.content.maps.tiled_files import parse_tiled
from combat.space.terrain import Blocks
from protocol.errors import quote, unknown

_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _TILE_ID = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
# The thickness of a wall or a door that is drawn as a line.
_LINE_METRES = 0.1

_Pieces = list[tuple[Blocks, BaseGeometry]]


def read_tiled(path: Path, tile: float, walls: Sequence[WallLayer], files: set[Path]) -> Drawing:
    """`files` gains each file that the map refers to."""
    return _Reader(parse_tiled(path, {each.name for each in walls}, files), tile).read(walls)


class _Reader:
    def __init__(self, map_: TiledMap, tile: float) -> None:
        if map_.orientation not in ("orthogonal", "isometric"):
            raise MapError(
                f"a {map_.orientation} map cannot be used; make it orthogonal or isometric"
            )
        self._map, self._tile = map_, tile
        self._isometric = map_.orientation == "isometric"
        width, height = self._cell = map_.tile_size
        if width <= 0 or height <= 0:
            raise MapError("its tiles have no size")
        # Affine maps, as shapely takes them: a, b, d, e, and then the offsets.
        top = map_.map_size.height * tile
        if self._isometric:
            self._cells_to_pixels = [width / 2, -width / 2, height / 2, height / 2, 0, 0]
            self._to_metres = [tile / width, tile / height, tile / width, -tile / height, 0, top]
        else:
            self._cells_to_pixels = [width, 0, 0, height, 0, 0]
            self._to_metres = [tile / width, 0, 0, -tile / height, 0, top]

    def read(self, walls: Sequence[WallLayer]) -> Drawing:
        columns, rows = self._map.map_size
        bounds = None if self._map.infinite else (0, 0, columns * self._tile, rows * self._tile)
        drawing, layers = Drawing(bounds), list(_flatten(self._map.layers, (), 0, 0))
        names = list(dict.fromkeys(name for _, path, _ in layers for name in path))
        for wanted in walls:
            if wanted.name not in names:
                raise MapError(f"{unknown('layer', wanted.name, ())}; it has {', '.join(names)}")
            found = [
                (layer, offset)
                for layer, path, offset in layers
                if wanted.name in path and isinstance(layer, TileLayer | ObjectLayer)
            ]
            if not found:
                raise MapError(f"layer {quote(wanted.name)} holds neither tiles nor objects")
            for layer, offset in found:
                for blocks, shape in self._walls(layer, wanted):
                    drawing.walls.append((blocks, self._metres(shape, offset)))
        for each, _, offset in layers:
            if isinstance(each, ObjectLayer):
                drawing.markers += self._markers(each, offset)
        return drawing

    def _metres(self, shape: BaseGeometry, offset: tuple[float, float]) -> BaseGeometry:
        return affinity.affine_transform(affinity.translate(shape, *offset), self._to_metres)

    def _walls(self, layer: TileLayer | ObjectLayer, wanted: WallLayer) -> _Pieces:
        where = f"layer {quote(layer.name)}"
        blocks = blocks_of((layer.properties or {}).get("blocks"), wanted.blocks, where)
        wanted = wanted._replace(blocks=blocks)
        if isinstance(layer, TileLayer):
            return self._tile_walls(layer, wanted, where)
        return [
            piece
            for each in layer.tiled_objects
            if self._class(each, _where(layer, each)) not in MARKER_CLASSES
            for piece in self._object_walls(each, wanted, _where(layer, each))
        ]

    def _markers(self, layer: ObjectLayer, offset: tuple[float, float]) -> Iterator[Marker]:
        for each in layer.tiled_objects:
            where = _where(layer, each)
            kind = self._class(each, where)
            if kind in MARKER_CLASSES:
                properties: dict[str, object] = {}
                if isinstance(each, objects.Tile):
                    tileset, tile = self._tile_of(each.gid, where)
                    properties |= tile.properties or {}
                    shape = self._stamp(shapely.box(0, 0, *_size(tileset, tile)), each, where)
                else:
                    shape = self._outline(each, where, projected=self._isometric)
                properties |= each.properties
                yield Marker(kind, each.name, self._metres(shape, offset), properties, where)

    def _class(self, each: objects.TiledObject, where: str) -> str:
        if not each.class_ and isinstance(each, objects.Tile):
            return (self._tile_of(each.gid, where)[1].class_ or "").lower()
        return each.class_.lower()

    def _tile_walls(self, layer: TileLayer, wanted: WallLayer, where: str) -> _Pieces:
        gids, left, top = _gids(layer, where)
        width, height = self._cell
        a, b, d, e, _, _ = self._cells_to_pixels
        whole: dict[Blocks, list[int]] = {}
        pieces: _Pieces = []
        corners = 0
        for gid in np.unique(gids[gids != 0]).tolist():
            tileset, tile = self._tile_of(gid, where)
            blocks = blocks_of((tile.properties or {}).get("blocks"), wanted.blocks, where)
            collision = self._collision(tileset, tile, blocks, where)
            if not collision and not wanted.shapes_only:
                whole.setdefault(blocks, []).append(gid)
            for blocks, shape in collision:
                size = _size(tileset, tile)
                shape = _flipped(shape, gid, *size)
                # A tile's picture stands on the lower left corner of its cell.
                x, y = tileset.tile_offset or (0, 0)
                tall = size[0] if gid & _FLIP_DIAGONAL else size[1]
                shape = affinity.translate(
                    shape, x - self._isometric * width / 2, y + height - tall
                )
                if not self._isometric and shape.equals(shapely.box(0, 0, width, height)):
                    whole.setdefault(blocks, []).append(gid)
                    continue
                places = np.argwhere(gids == gid) + np.array([top, left])
                corners += len(places) * (int(shapely.get_num_coordinates(shape)) - 1)
                require_few_corners(corners, where)
                pieces += [
                    (blocks, affinity.translate(shape, a * column + b * row, d * column + e * row))
                    for row, column in places.tolist()
                ]
        for blocks, filling in whole.items():
            shape = affinity.translate(cells_shape(np.isin(gids, filling), where), left, top)
            pieces.append((blocks, affinity.affine_transform(shape, self._cells_to_pixels)))
        return pieces

    def _object_walls(self, each: objects.TiledObject, wanted: WallLayer, where: str) -> _Pieces:
        blocks = blocks_of(each.properties.get("blocks"), wanted.blocks, where)
        if not isinstance(each, objects.Tile):
            shape = self._outline(each, where, projected=self._isometric)
            return [(blocks, shape)] if shape.area else []
        tileset, tile = self._tile_of(each.gid, where)
        if "blocks" not in each.properties:
            blocks = blocks_of((tile.properties or {}).get("blocks"), blocks, where)
        pieces = self._collision(tileset, tile, blocks, where)
        if not pieces and not wanted.shapes_only:
            pieces = [(blocks, shapely.box(0, 0, *_size(tileset, tile)))]
        return [(blocks, self._stamp(shape, each, where)) for blocks, shape in pieces]

    def _tile_of(self, gid: int, where: str) -> tuple[Tileset, Tile]:
        number = gid & _TILE_ID
        first = max((each for each in self._map.tilesets if each <= number), default=None)
        if first is not None:
            tileset, index = self._map.tilesets[first], number - first
            if index in (tileset.tiles or {}) or index < tileset.tile_count:
                return tileset, (tileset.tiles or {}).get(index, Tile(id=index))
        raise MapError(f"{where}: tile {number} is in none of the map's tilesets")

    def _collision(self, tileset: Tileset, tile: Tile, blocks: Blocks, where: str) -> _Pieces:
        """A tile's collision shapes, from the upper left corner of its picture."""
        where = f"{where}, tile {tile.id} of {quote(tileset.name)}"
        drawn = tile.objects.tiled_objects if isinstance(tile.objects, ObjectLayer) else []
        pieces = [
            (
                blocks_of(each.properties.get("blocks"), blocks, where),
                self._outline(each, where, projected=False),
            )
            for each in drawn
        ]
        return [piece for piece in pieces if piece[1].area]

    def _stamp(self, shape: BaseGeometry, each: objects.Tile, where: str) -> BaseGeometry:
        """Where a shape on a tile's picture is, when the tile is placed as an object."""
        tileset, tile = self._tile_of(each.gid, where)
        width, height = _size(tileset, tile)
        shape = affinity.translate(
            _flipped(shape, each.gid, width, height), *(tileset.tile_offset or (0, 0))
        )
        anchor = tileset.alignment or "unspecified"
        if anchor == "unspecified":
            anchor = "bottom" if self._isometric else "bottomleft"
        across = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
        down = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
        shape = affinity.translate(shape, -across * width, -down * height)
        stretch = (each.size.width or width) / width, (each.size.height or height) / height
        shape = affinity.scale(shape, *stretch, origin=(0, 0))
        return self._placed(shape, each, projected=self._isometric)

    def _outline(self, each: objects.TiledObject, where: str, *, projected: bool) -> BaseGeometry:
        width, height = each.size
        pixels_a_metre = self._cell[1] / self._tile
        shape: BaseGeometry = shapely.Point(0, 0)
        if isinstance(each, objects.Polygon):
            try:
                shape = shapes.polygon([(x, y) for x, y in each.points])
            except MapError as error:
                raise MapError(f"{where}: {error}") from None
        elif isinstance(each, objects.Polyline) and len(each.points) > 1:
            shape = shapely.LineString(each.points).buffer(
                _LINE_METRES / 2 * pixels_a_metre, cap_style="square", join_style="mitre"
            )
        elif isinstance(each, objects.Ellipse) and width and height:
            radius = max(width, height) / 2 / pixels_a_metre
            stretch = width / 2 / radius, height / 2 / radius
            shape = affinity.scale(shapes.circle(radius, radius, radius), *stretch, origin=(0, 0))
        elif isinstance(each, objects.Rectangle) and width and height:
            shape = shapely.box(0, 0, width, height)
        return self._placed(self._project(shape) if projected else shape, each, projected=projected)

    def _placed(
        self, shape: BaseGeometry, each: objects.TiledObject, *, projected: bool
    ) -> BaseGeometry:
        at: BaseGeometry = shapely.Point(each.coordinates)
        x, y = (self._project(at) if projected else at).coords[0]
        return affinity.translate(affinity.rotate(shape, each.rotation, origin=(0, 0)), x, y)

    def _project(self, shape: BaseGeometry) -> BaseGeometry:
        """An isometric map measures its objects along the grid, with a tile's height to a cell."""
        return affinity.affine_transform(
            shape, [each / self._cell[1] for each in self._cells_to_pixels]
        )


def _flatten(
    layers: Sequence[Layer], path: tuple[str, ...], x: float, y: float
) -> Iterator[tuple[Layer, tuple[str, ...], tuple[float, float]]]:
    """Each layer, with the names of its groups and its own, and all their offsets together."""
    for layer in layers:
        names, offset = (*path, layer.name), (x + layer.offset.x, y + layer.offset.y)
        yield layer, names, offset
        if isinstance(layer, LayerGroup):
            yield from _flatten(layer.layers or (), names, *offset)


def _where(layer: Layer, each: objects.TiledObject) -> str:
    name = f" ({quote(each.name)})" if each.name else ""
    return f"layer {quote(layer.name)}, object {each.id}{name}"


def _gids(layer: TileLayer, where: str) -> tuple[np.ndarray, int, int]:
    """A layer's tiles by row and column, and the column and row of the first."""
    if layer.chunks:
        parts = [(int(c.coordinates.x), int(c.coordinates.y), c.size, c.data) for c in layer.chunks]
    elif layer.data and layer.size:
        parts = [(0, 0, layer.size, layer.data)]
    else:
        return np.zeros((0, 0), np.uint32), 0, 0
    left, top = min(part[0] for part in parts), min(part[1] for part in parts)
    columns = max(x + int(size.width) for x, _, size, _ in parts) - left
    rows = max(y + int(size.height) for _, y, size, _ in parts) - top
    require_few_tiles(columns * rows, where)
    gids = np.zeros((rows, columns), np.uint32)
    for x, y, size, data in parts:
        if len(data) != size.height or any(len(row) != size.width for row in data):
            raise MapError(f"{where}: its tiles do not fill {size.width} by {size.height} cells")
        gids[y - top : y - top + len(data), x - left : x - left + len(data[0])] = data
    return gids, left, top


def _size(tileset: Tileset, tile: Tile) -> tuple[int, int]:
    return tile.width or tileset.tile_width, tile.height or tileset.tile_height


def _flipped(shape: BaseGeometry, gid: int, width: float, height: float) -> BaseGeometry:
    if gid & _FLIP_DIAGONAL:
        shape, width, height = affinity.affine_transform(shape, [0, 1, 1, 0, 0, 0]), height, width
    across, down = -1 if gid & _FLIP_X else 1, -1 if gid & _FLIP_Y else 1
    return affinity.scale(shape, across, down, origin=(width / 2, height / 2))
