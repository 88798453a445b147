"""Draws a zone as the server understands it, for `aggro check --image`."""

import math
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageDraw, ImageFont

from combat.definitions import Spawn, ZonePlan
from combat.space.geometry import Point
from combat.space.ground import Ground
from combat.space.terrain import Rect, Terrain

_LONGEST_SIDE = 1400
_MARGIN = 44
_LEGEND_WIDTH = 170
_MOST_LABELS = 150
# Drawn this many times larger and then reduced, since Pillow does not smooth its edges.
_FINENESS = 2
_INK, _PAPER = "#1d2330", "#ffffff"
_COLOURS = {
    "ground": "#f4f0e4",
    "too near a wall": "#d9d4c4",
    "cut off": "#f2a3a3",
    "wall": "#454b59",
    "blocks walking": "#7fb2e0",
    "blocks sight": "#8fc48a",
    "shut door": "#a8600f",
    "open door": "#f0c15c",
    "portal": "#a77be0",
    "entry": "#0a8f5a",
    "spawn": "#c4262e",
}
_WALLS = {"sight": "blocks sight", "walk": "blocks walking", "both": "wall"}


def cut_off_spawns(plan: ZonePlan) -> list[Spawn]:
    """Those to which no entry has a way, even with every door open."""
    ground, entries = Ground(plan.terrain), _entries(plan)
    return [
        each for each in plan.spawns if not ground.joined(ground.nearest_free(each.at), entries)
    ]


def draw_zone(plan: ZonePlan) -> Image.Image:
    canvas, terrain = _Canvas(_extent(plan)), plan.terrain
    labels: list[tuple[Point, str]] = []
    if terrain is not None:
        _draw_terrain(canvas, terrain, _entries(plan))
        for id_, door in terrain.doors.items():
            canvas.polygon(door.outline, "open door" if door.starts_open else "shut door")
            labels.append((max(door.outline), id_))
    for id_, portal in plan.portals.items():
        canvas.polygon(portal.outline, "portal")
        labels.append((max(portal.outline), f"{id_}, to {portal.zone}"))
    for id_, at in plan.entries.items():
        canvas.dot(at, "entry")
        labels.append((at, id_))
    for spawn in plan.spawns:
        canvas.dot(spawn.at, "spawn")
        labels.append((spawn.at, spawn.name or spawn.type.id))
    for at, text in labels[:_MOST_LABELS]:
        canvas.label(at, text)
    return canvas.finish(plan.id)


def _entries(plan: ZonePlan) -> list[Point]:
    ground = Ground(plan.terrain)
    return [ground.nearest_free(at) for at in plan.entries.values() or [(0, 0)]]


def _draw_terrain(canvas: "_Canvas", terrain: Terrain, entries: list[Point]) -> None:
    mesh, ground = terrain.mesh, Ground(terrain)
    reached = {mesh.island(at.polygon, 0) for at in map(ground.footing, entries) if at}
    canvas.fill("too near a wall")
    for index, edges in enumerate(mesh.polygons):
        kind = "ground" if mesh.island(index, 0) in reached else "cut off"
        canvas.polygon([edge[:2] for edge in edges], kind)
    for blocks, kind in _WALLS.items():
        walls = [(each.outline, each.holes) for each in terrain.walls if each.blocks == blocks]
        canvas.shapes(walls, kind)
    if terrain.bounds:
        canvas.shapes([(_corners(canvas.extent), (_corners(terrain.bounds),))], "wall")


def _extent(plan: ZonePlan) -> Rect:
    xs, ys = zip(*_points(plan), strict=True)
    pad = max(1, (max(xs) - min(xs)) / 40, (max(ys) - min(ys)) / 40)
    return min(xs) - pad, min(ys) - pad, max(xs) - min(xs) + 2 * pad, max(ys) - min(ys) + 2 * pad


def _points(plan: ZonePlan) -> Iterator[Point]:
    terrain = plan.terrain
    if terrain and terrain.bounds:
        yield from _corners(terrain.bounds)
        return
    yield from _entries(plan)
    yield from (spawn.at for spawn in plan.spawns)
    yield from (point for portal in plan.portals.values() for point in portal.outline)
    if terrain:
        yield from (point for wall in terrain.walls for point in wall.outline)
        yield from (point for door in terrain.doors.values() for point in door.outline)


def _corners(rect: Rect) -> list[Point]:
    x, y, width, height = rect
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


class _Canvas:
    """Takes metres, with y upward."""

    def __init__(self, extent: Rect) -> None:
        self.extent = extent
        self._scale = _LONGEST_SIDE * _FINENESS / max(extent[2:])
        width, height = (math.ceil(side * self._scale / _FINENESS) for side in extent[2:])
        self._image = Image.new("RGB", (width * _FINENESS, height * _FINENESS), _COLOURS["ground"])
        self._pen = ImageDraw.Draw(self._image)
        self._font = ImageFont.load_default(14 * _FINENESS)

    def fill(self, kind: str) -> None:
        self._image.paste(_COLOURS[kind], (0, 0, *self._image.size))

    def polygon(self, outline: Iterable[Point], kind: str) -> None:
        self._pen.polygon([*map(self._pixel, outline)], _COLOURS[kind])

    def shapes(
        self, shapes: Iterable[tuple[Sequence[Point], Sequence[Sequence[Point]]]], kind: str
    ) -> None:
        """Outlines with holes. From left to right, since one may lie in another's hole."""
        mask = Image.new("1", self._image.size)
        pen = ImageDraw.Draw(mask)
        for outline, holes in sorted(shapes, key=lambda each: min(each[0])):
            for ring, value in ((outline, 1), *((hole, 0) for hole in holes)):
                pen.polygon([*map(self._pixel, ring)], value)
        self._image.paste(_COLOURS[kind], mask=mask)

    def dot(self, at: Point, kind: str) -> None:
        x, y, radius = *self._pixel(at), 6 * _FINENESS
        box = x - radius, y - radius, x + radius, y + radius
        self._pen.ellipse(box, _COLOURS[kind], _PAPER, _FINENESS)

    def label(self, at: Point, text: str) -> None:
        x, y = self._pixel(at)
        side = -1 if x > self._image.width * 0.85 else 1
        place, anchor = (x + side * 9 * _FINENESS, y), "lm" if side > 0 else "rm"
        self._pen.text(place, text, _INK, self._font, anchor, stroke_width=3, stroke_fill=_PAPER)

    def finish(self, title: str) -> Image.Image:
        """With a title, axes in metres and a legend."""
        drawn, font = self._image.reduce(_FINENESS), ImageFont.load_default(14)
        height = max(drawn.height, 24 * len(_COLOURS)) + 2 * _MARGIN
        page = Image.new("RGB", (drawn.width + 2 * _MARGIN + _LEGEND_WIDTH, height), _PAPER)
        left, pen = _MARGIN + 16, ImageDraw.Draw(page)
        page.paste(drawn, (left, _MARGIN))
        pen.text((left, _MARGIN / 2), f"{title} (metres)", _INK, font, "lm")
        x, y, width, tall = self.extent
        step = _round_step(max(width, tall) / 20)
        for metres in range(math.ceil(x / step) * step, math.floor(x + width) + 1, step):
            across, foot = left + self._pixel((metres, y))[0] / _FINENESS, _MARGIN + drawn.height
            pen.line((across, foot, across, foot + 4), _INK)
            pen.text((across, foot + 8), str(metres), _INK, font, "mt")
        for metres in range(math.ceil(y / step) * step, math.floor(y + tall) + 1, step):
            down = _MARGIN + self._pixel((x, metres))[1] / _FINENESS
            pen.line((left - 4, down, left, down), _INK)
            pen.text((left - 8, down), str(metres), _INK, font, "rm")
        for row, (kind, colour) in enumerate(_COLOURS.items()):
            across, down = left + drawn.width + 20, _MARGIN + 24 * row
            pen.rectangle((across, down, across + 16, down + 16), colour, _INK)
            pen.text((across + 24, down + 8), kind, _INK, font, "lm")
        return page

    def _pixel(self, point: Point) -> Point:
        x, y, _, height = self.extent
        return (point[0] - x) * self._scale, (y + height - point[1]) * self._scale


def _round_step(least: float) -> int:
    steps = (int(n * 10**power) for power in range(9) for n in (1, 2, 5))
    return next(step for step in steps if step >= least)
