"""Terrain from Tiled and LDtk maps, all made here, and what is said of terrain that is wrong."""

import base64
import gzip
import json
import re
import struct
import subprocess
import sys
import zlib

import pytest
import shapely
import zstd
from PIL import Image

from aggro.cli.main import main
from aggro.content.bundle import ContentFiles, build
from aggro.content.compile.extensions import Extensions
from aggro.content.loader import load
from aggro.content.source.problems import ContentError
from combat.space.ground import Ground
from tests.support.arena import CASES

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
# Tile 1 is whole, tile 2 has a collision shape in its upper left, and tile 3 is water.
TILESET = """<tileset name="t" tilewidth="10" tileheight="10" tilecount="3" columns="3">
 <image source="t.png"/>
 <tile id="1"><objectgroup><object id="1" x="0" y="0" width="6" height="2"/></objectgroup></tile>
 <tile id="2"><properties><property name="blocks" value="walk"/></properties></tile>
</tileset>"""
BASE = {
    "factions": {"f": {}},
    "units": {"rat": {"kind": "monster", "faction": "f"}},
}


def tmx(*layers, **attributes):
    """4 by 3 tiles of 10 pixels."""
    keys = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10} | attributes
    head = " ".join(f'{key}="{value}"' for key, value in keys.items())
    return f'<map {head}><tileset firstgid="1" source="t.tsx"/>{"".join(layers)}</map>'


def tiles(*gids, data=None):
    data = data or f'<data encoding="csv">{",".join(map(str, (*gids, *[0] * 12)[:12]))}</data>'
    return f'<layer name="W" width="4" height="3">{data}</layer>'


def objects(*each):
    return f'<objectgroup name="W">{"".join(each)}</objectgroup>'


@pytest.fixture
def world(tmp_path):
    def write(text, name="m.tmx", others=None, zone=None, **keys):
        for file, content in {name: text, "t.tsx": TILESET, **(others or {})}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            as_text = content if isinstance(content, str) else json.dumps(content)
            (tmp_path / file).write_text(as_text, encoding="utf-8")
        terrain = {"radius": 0.1, "map": {"file": name, "walls": ["W"], **keys}}
        zones = {"z": {"terrain": terrain, **(zone or {})}}
        (tmp_path / "w.yaml").write_text(json.dumps(BASE | {"zones": zones}))
        return tmp_path / "w.yaml"

    return write


def plan(path):
    return load(path).content.zones["z"]


def assert_walls(path, *wanted, blocks="both"):
    """Each is a shape, or a box as left, bottom, right and top."""
    walls = plan(path).terrain.walls
    got = shapely.union_all(
        [shapely.Polygon(w.outline, w.holes) for w in walls if w.blocks == blocks]
    )
    shapes = [shapely.box(*each) if isinstance(each, tuple) else each for each in wanted]
    assert got.symmetric_difference(shapely.union_all(shapes)).area < 0.002, got.wkt


def test_tiles_are_walls_with_y_flipped_and_a_tile_in_metres(world):
    path = world(tmx(tiles(1, 0, 0, 3)), tile=2)
    assert_walls(path, (0, 4, 2, 6))
    assert_walls(path, (6, 4, 8, 6), blocks="walk")
    assert plan(path).terrain.bounds == (0, 0, 8, 6)


@pytest.mark.parametrize(
    ("flags", "box"),
    [
        (0, (0, 2.8, 0.6, 3)),
        (FLIP_X, (0.4, 2.8, 1, 3)),
        (FLIP_Y, (0, 2, 0.6, 2.2)),
        (FLIP_DIAGONAL, (0, 2.4, 0.2, 3)),
        # A quarter turn clockwise, and one anticlockwise.
        (FLIP_DIAGONAL | FLIP_X, (0.8, 2.4, 1, 3)),
        (FLIP_DIAGONAL | FLIP_Y, (0, 2, 0.2, 2.6)),
    ],
)
def test_a_tiles_collision_shape_is_flipped_with_it(world, flags, box):
    path = world(tmx(tiles(2 | flags, 1)), walls=[{"layer": "W", "shapes_only": True}])
    assert_walls(path, box)


@pytest.mark.parametrize(
    ("compression", "pack"),
    [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstd.compress)],
)
def test_compressed_tiles_in_both_formats(world, compression, pack):
    text = base64.b64encode(pack(struct.pack("<12I", 0, 1, *[0] * 10))).decode()
    data = f'<data encoding="base64" compression="{compression}">{text}</data>'
    assert_walls(world(tmx(tiles(data=data))), (1, 2, 2, 3))
    layer = {"encoding": "base64", "compression": compression, "data": text}
    assert_walls(
        world(tmj({"type": "tilelayer", "width": 4, "height": 3, **layer}), "m.tmj"), (1, 2, 2, 3)
    )


def tmj(layer, **keys):
    size = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10}
    tilesets = [{"firstgid": 1, "source": "t.tsx"}]
    return {**size, "tilesets": tilesets, "layers": [{"name": "W", **layer}], **keys}


def test_an_infinite_map_has_chunks_and_no_bounds(world):
    chunk = {"x": -2, "y": -1, "width": 2, "height": 1}
    data = '<data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">0,1</chunk></data>'
    layer = {"type": "tilelayer", "width": 2, "height": 1, "chunks": [chunk | {"data": [0, 1]}]}
    for text, name in (
        (tmx(tiles(data=data), infinite=1), "m.tmx"),
        (tmj(layer, infinite=True), "m.tmj"),
    ):
        assert_walls(path := world(text, name), (-1, 3, 0, 4))
        assert plan(path).terrain.bounds is None


def test_what_tiled_saves_but_its_parser_cannot_read(world):
    old_tiles = '<data><tile gid="1"/>' + "<tile/>" * 11 + "</data>"
    colour = '<properties><property name="c" type="color" value=""/></properties>'
    empty = tiles(data='<data encoding="csv"/>')
    group = f'<group name="W" offsetx="10">{tiles(data=old_tiles)}{empty}</group>'
    text = '\ufeff<?xml version="1.0"?>' + tmx(colour, '<imagelayer name="sky"/>', group)
    assert_walls(world(text), (1, 2, 2, 3))


def test_objects_turn_about_their_own_corner(world):
    path = world(
        tmx(
            objects(
                '<object id="1" x="10" y="5" width="20" height="5" rotation="90"/>',
                '<object id="2" x="20" y="20"><polygon points="0,0 10,0 0,-10"/></object>',
                # A tile stands on its lower left corner, and this one is twice the size.
                f'<object id="3" gid="{2 | FLIP_X}" x="20" y="22" width="20" height="20"/>',
                '<object id="4" x="30" y="28"><polyline points="0,0 5,0"/></object>',
                '<object id="5" x="1" y="1"><point/></object>',
            )
        )
    )
    triangle = shapely.Polygon([(2, 1), (3, 1), (2, 2)])
    assert_walls(path, (0.5, 0.5, 1, 2.5), triangle, (2.8, 2.4, 4, 2.8), (2.95, 0.15, 3.55, 0.25))


def test_an_ellipse_is_a_polygon_just_outside_it(world):
    path = world(
        tmx(objects('<object id="1" x="10" y="10" width="20" height="10"><ellipse/></object>'))
    )
    (wall,) = plan(path).terrain.walls
    shape = shapely.Polygon(wall.outline)
    assert shape.bounds == pytest.approx((1, 1, 3, 2), abs=0.002) and 1.57 < shape.area < 1.65


def test_an_isometric_map_is_measured_along_its_grid(world):
    square = objects('<object id="1" x="20" y="10" width="10" height="10"/>')
    assert_walls(
        world(tmx(tiles(1), square, orientation="isometric", tilewidth=20)),
        (0, 2, 1, 3),
        (2, 1, 3, 2),
    )


def test_templates_in_either_format_with_tilesets_of_their_own(world):
    others = {
        "sub/box.tx": '<template><object width="10" height="5" rotation="45"/></template>',
        "sub/tile.tj": {
            "tileset": {"firstgid": 1, "source": "own.tsx"},
            "object": {"gid": 2, "width": 10, "height": 10},
        },
        "sub/own.tsx": TILESET.replace('width="6"', 'width="3"'),
    }
    placed = [
        {"id": 1, "template": "sub/box.tx", "x": 0, "y": 0, "rotation": 0, "height": 10},
        {"id": 2, "template": "sub/tile.tj", "x": 20, "y": 30},
    ]
    as_xml = (
        "<object " + " ".join(f'{k}="{v}"' for k, v in each.items()) + "/>" for each in placed
    )
    for text, name in (
        (tmx(objects(*as_xml)), "m.tmx"),
        (tmj({"type": "objectgroup", "objects": placed}), "m.tmj"),
    ):
        assert_walls(world(text, name, others), (0, 2, 1, 3), (2, 0.8, 2.3, 1))


THINGS = objects(
    '<object id="1" name="gate" type="Door" x="20" y="0" width="2" height="30">'
    '<properties><property name="open" type="bool" value="true"/></properties></object>',
    '<object id="2" name="in" class="entry" x="5" y="5"><point/></object>',
    '<object id="3" name="rat" type="spawn" x="30" y="10" width="4" height="4"/>',
    '<object id="4" name="boss" type="spawn" x="35" y="25"><properties>'
    '<property name="unit" value="rat"/><property name="sprite" value="big"/>'
    '<property name="stats" type="class"><properties>'
    '<property name="max_hp" type="int" value="77"/></properties></property></properties></object>',
    '<object id="5" name="out" type="portal" x="0" y="20" width="10" height="10">'
    '<properties><property name="zone" value="z"/></properties></object>',
)


def test_objects_become_doors_portals_entries_and_spawns(world):
    loaded = load(world(tmx(THINGS), zone={"entries": {"first": [1.5, 1.5]}}))
    zone = loaded.content.zones["z"]
    assert not loaded.warnings and not zone.terrain.walls
    assert Ground(zone.terrain).doors == {"gate": True}
    assert [*zone.entries.items()] == [("first", (1.5, 1.5)), ("in", (0.5, 2.5))]
    rat, boss = zone.spawns
    assert (rat.name, rat.at, boss.name, boss.at) == (None, (3.2, 1.8), "boss", (3.5, 0.5))
    assert boss.type.sheet.stats["max_hp"] == 77
    assert zone.portals["out"].bounds == (0, 0, 1, 1)


def ldtk():
    def layer(name, kind, **keys):
        size = {"__gridSize": 8, "__cWid": 4, "__cHei": 2}
        offsets = {"__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0}
        return {
            "__identifier": name,
            "__type": kind,
            "entityInstances": [],
            **size,
            **offsets,
            **keys,
        }

    def entity(kind, px, **fields):
        values = [{"__identifier": key, "__value": value} for key, value in fields.items()]
        place = {"px": px, "__grid": [px[0] // 8, px[1] // 8], "__pivot": [0.5, 1]}
        return {"__identifier": kind, "width": 8, "height": 8, "fieldInstances": values, **place}

    entities = [entity("Door", [20, 8], Name="gate"), entity("Spawn", [28, 16], unit="rat")]
    layers = [
        layer("W", "IntGrid", intGridCsv=[1, 2, 0, 0, 0, 0, 0, 0]),
        layer("E", "Entities", entityInstances=entities),
    ]
    values = [{"value": 1, "identifier": "rock"}, {"value": 2, "identifier": "water"}]
    project = {
        "defs": {"layers": [{"identifier": "W", "intGridValues": values}]},
        "levels": [{"identifier": "A"}, {"identifier": "B", "externalRelPath": "p/B.ldtkl"}],
    }
    return project, {"p/B.ldtkl": {"pxWid": 32, "pxHei": 16, "layerInstances": layers}}


def test_an_ldtk_level_in_a_file_of_its_own(world):
    project, others = ldtk()
    assert_walls(world(project, "p.ldtk", others, level="B"), (0, 1, 2, 2))
    walls = [{"layer": "W", "values": ["water"], "blocks": "walk"}]
    path = world(project, "p.ldtk", others, level="B", walls=walls)
    assert_walls(path, (1, 1, 2, 2), blocks="walk")
    assert sorted(plan(path).terrain.doors["gate"].outline) == [(2, 1), (2, 2), (3, 1), (3, 2)]
    assert plan(path).spawns[0].at == (3.5, 0.5)


def test_a_recordings_content_needs_no_map_and_a_watch_sees_the_tileset(world, tmp_path):
    files = ContentFiles(world(tmx(tiles(0, 2), THINGS)), with_source=True)
    bundle, stamp = files.load(), files.stamp()
    (tmp_path / "t.tsx").write_text(TILESET.replace('width="6"', 'width="7.5"'))
    assert files.stamp() != stamp and files.load().source != bundle.source
    (tmp_path / "m.tmx").unlink()
    rebuilt = build(bundle.source, "fight.rec", Extensions()).zones["z"]
    assert rebuilt.terrain is bundle.content.zones["z"].terrain
    assert (len(rebuilt.spawns), [*rebuilt.portals]) == (2, ["out"])


BOWTIE = '<object id="7" name="rock" x="0" y="0"><polygon points="0,0 9,9 9,0 0,9"/></object>'


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (tmx(tiles()), {"walls": ["Wals"]}, "unknown layer 'Wals'; it has W"),
        (tmx(tiles()), {"tile": 0}, "map.tile: "),
        (tmx(tiles()), {"file": "gone.tmx"}, "gone.tmx: No such file"),
        (tmx(tiles()), {"file": "t.tsx"}, "a map is a .tmx or .tmj"),
        (tmx(tiles())[:-9], {}, "m.tmx: it cannot be read as a map"),
        (tmx(tiles(9)), {}, "layer 'W': tile 9 is in none of the map's tilesets"),
        (
            tmx(tiles(data='<data encoding="csv">1,1</data>')),
            {},
            "layer 'W': its tiles do not fill",
        ),
        (
            tmx(tiles(data='<data encoding="base64" compression="zlib">AAAA</data>')),
            {},
            "layer 'W'",
        ),
        (tmx(tiles(), orientation="hexagonal"), {}, "a hexagonal map cannot be used"),
        (tmx(tiles(), width=9000, height=9000), {}, "81,000,000 tiles, and the limit is"),
        (tmx(tiles(*[1] * 12)), {}, "the walls leave no room"),
        (tmx(objects(BOWTIE)), {}, "layer 'W', object 7 ('rock'): the polygon crosses itself"),
        (
            tmx(objects('<object id="3" template="x.tx"/>')),
            {},
            "object 3's template, x.tx, is missing",
        ),
        (
            tmx(objects('<object id="3" type="door"><point/></object>')),
            {},
            "object 3: a door needs an area",
        ),
        (
            tmx(THINGS.replace('name="rat"', 'name="ratt"')),
            {},
            "object 3 ('ratt'): zones.z.spawns.0.unit: unknown unit",
        ),
        (
            tmx(tiles(1), THINGS),
            {},
            "object 2 ('in'): zones.z.entries.in: [0.5, 2.5] is inside a wall",
        ),
        (tmx(THINGS), {"zone": {"entries": {"in": [1, 1]}}}, "the entry 'in' is defined twice"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) and value[0] != "<" else "",
)
def test_a_map_that_cannot_be_used_is_named_with_its_layer_or_object(world, text, keys, message):
    with pytest.raises(ContentError, match=re.escape(message)):
        load(world(text, **keys))


@pytest.mark.parametrize(
    ("zone", "message"),
    [
        ({"terrain": {"grid": {"rows": ["..", "."]}}}, "row 2 has 1 tiles, but the first has 2"),
        ({"terrain": {"grid": {"rows": [".é."]}}}, "row 1, column 2: 'é' is not #, ~ or ."),
        (
            {"terrain": {"grid": {"rows": ["#." * 300, ".#" * 300] * 300}}},
            "corners of wall, and the",
        ),
        ({"terrain": {"walls": [{"rect": [0, 0, -1, 1]}]}}, "walls.0: a rect's width and height"),
        ({"terrain": {"bounds": [0, 0, 0, 5]}}, "bounds"),
        ({"doors": {"d": {"polygon": [[0, 0], [1, 1], [2, 2]]}}}, "doors.d: the polygon's points"),
        (
            {
                "terrain": {"walls": [{"rect": [4, -5, 1, 10]}]},
                "spawns": [{"unit": "rat", "at": [4.2, 2]}],
            },
            "[4.2, 2] is inside a wall or a shut door; the nearest free point is [3.6, 2]",
        ),
    ],
)
def test_terrain_that_cannot_be_used(tmp_path, zone, message):
    (tmp_path / "w.yaml").write_text(json.dumps(BASE | {"zones": {"z": zone}}))
    with pytest.raises(ContentError, match=re.escape(message)):
        load(tmp_path / "w.yaml")


def test_check_draws_a_zone_and_names_what_is_cut_off(world, tmp_path, capsys):
    zone = {"entries": {"in": [0.5, 1.5]}, "spawns": [{"unit": "rat", "at": [3.5, 1.5]}]}
    path, image = world(tmx(tiles(*[0, 1, 0, 0] * 3)), zone=zone), tmp_path / "z.png"
    assert main(["check", str(path), "--image", str(image)]) == 0
    assert "rat at [3.5, 1.5] is cut off" in capsys.readouterr().err
    with Image.open(image) as drawn:
        # The picture spans x from -1 to 5 in 1,400 pixels, after a margin.
        colours = [drawn.getpixel((60 + int((x + 1) / 6 * 1400), 450)) for x in (0.5, 1.5, 2.5)]
    assert colours == [(0xF4, 0xF0, 0xE4), (0x45, 0x4B, 0x59), (0xF2, 0xA3, 0xA3)]
    assert main(["check", str(path), "--image", str(image), "--zone", "y"]) == 2


def test_an_exported_workbook_still_names_the_map(world, tmp_path):
    (out := tmp_path / "out").mkdir()
    assert main(["export", str(world(tmx(tiles(0, 1), THINGS))), str(out / "w.xlsx")]) == 0
    world(tmx(tiles(0, 0, 0, 1), THINGS))
    assert_walls(out / "w.xlsx", (3, 2, 4, 3))
    assert len(plan(out / "w.xlsx").spawns) == 2


def test_content_without_terrain_does_not_import_shapely():
    code = "import sys; from aggro.cli.main import main; main(['check', sys.argv[1]]); "
    code += "sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, CASES / "arena.yaml"]).returncode == 0
