"""Terrain: routes, their lengths, loading, and a crowd that all sets out at once.

With MOVINGAI set to a folder of Moving AI's `.map` and `.map.scen` files, these are the maps.
Otherwise it is one seeded cave, which has no published lengths to compare with.
"""

import gc
import math
import os
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import mean, median

import numpy as np
import orjson
import shapely

from actors.players.player import Player
from actors.world.inputs import Inputs
from actors.world.world import World
from actors.zone.outbox import Outbox
from aggro.content.loader import load
from aggro.content.source.problems import ContentError
from combat.definitions import Content, Spawn
from combat.space.geometry import Point
from combat.space.ground import Ground
from combat.space.routes import Route, SearchBudget
from combat.ticks import to_seconds
from protocol import commands
from scripts.bench.result import CannotMeasure, Result

SIDE = 512
QUERIES = 1000
PLAYERS = 1000

Rows = tuple[str, ...]


def routes() -> Iterator[Result]:
    for name, rows in _maps(SIDE):
        ground, rng, free = _ground(rows), Random(1), _cells(rows, ".")
        blocked: list[float] = []
        while len(blocked) < QUERIES:
            start, angle, metres = rng.choice(free), rng.uniform(0, math.tau), rng.uniform(0, 40)
            goal = start[0] + metres * math.cos(angle), start[1] + metres * math.sin(angle)
            if ground.reachable(start, goal, 0) and not ground.is_clear(start, goal):
                began = time.perf_counter()
                path = _path(ground, start, goal)
                if _length(path) <= 40:
                    blocked.append(time.perf_counter() - began)
        everywhere, refused = free + _cells(rows, "#"), list[float]()
        while len(refused) < QUERIES:
            start, goal, began = rng.choice(free), rng.choice(everywhere), time.perf_counter()
            if len(_path(ground, start, goal)) == 1:
                refused.append(time.perf_counter() - began)
        for what, times, most in (("blocked route", blocked, 150), ("no way", refused, 50)):
            middle, p95 = np.percentile(times, [50, 95]) * 1e6
            figures = f"{middle:.0f} (p95 {p95:.0f})"
            yield Result(f"{name}: median µs, {what}", figures, f"at most {most}", middle <= most)


def lengths() -> Iterator[Result]:
    if "MOVINGAI" not in os.environ:
        yield Result("lengths", "not measured: set MOVINGAI")
        return
    for name, rows in _maps():
        ground, ratios, touching = _ground(rows), [], 0
        xs, ys = np.array(_cells(rows, "#")).T
        walls = shapely.STRtree(shapely.box(xs - 0.5, ys - 0.5, xs + 0.5, ys + 0.5))
        scenarios = Path(os.environ["MOVINGAI"], f"{name}.map.scen").read_text().splitlines()[1:]
        for x0, y0, x1, y1, optimal in (
            map(float, each.split()[-5:]) for each in scenarios if each
        ):
            start, goal = ((x + 0.5, len(rows) - y - 0.5) for x, y in ((x0, y0), (x1, y1)))
            # A few published scenarios begin or end in a wall.
            if optimal and rows[int(y0)][int(x0)] == rows[int(y1)][int(x1)] == ".":
                path = _path(ground, start, goal)
                if path[-1] != goal:
                    raise CannotMeasure(f"{name}: no route from {start} to {goal}")
                ratios.append(_length(path) / optimal)
                touching += len(walls.query(shapely.LineString(path), "dwithin", 0.39)) > 0
        yield Result(
            f"{name}: {len(ratios):,} paths ÷ the grid's optimum",
            f"mean {mean(ratios):.3f}, worst {max(ratios):.3f}, {touching} touch a wall",
            "at most 1, 1.2 and 0",
            mean(ratios) <= 1 and max(ratios) <= 1.2 and not touching,
        )


def loading() -> Iterator[Result]:
    for name, rows in _maps(SIDE):
        for times, most in ((1, 2), (2, 10), (4, 1)):
            began, what = time.perf_counter(), "load"
            try:
                # A radius of its own, or the mesh of another workload would be used again.
                _content(tuple(row * times for row in rows) * times, radius=0.41)
            except ContentError:
                what = "be refused"
            took = time.perf_counter() - began
            met = took <= most and (what == "load") == (times < 4)
            title = f"{name} at {SIDE * times}²: s to {what}"
            yield Result(title, f"{took:.2f}", f"at most {most}", met)


def rush() -> Iterator[Result]:
    """In one process with no sockets, so a tick is the commands, the searches and the walking."""
    for name, rows in _maps(SIDE):
        world, rng = World(_content(rows), 1), Random(1)
        (zone,), free, inputs = world.zones.values(), _cells(rows, "."), Inputs(world)
        orders: list[tuple[Player, commands.Move]] = []
        while len(orders) < PLAYERS:
            start, goal = rng.sample(free, 2)
            if math.dist(start, goal) > SIDE / 2 and zone.ground.reachable(start, goal, 0):
                spawn = Spawn(world.content.units["hero"], start, f"p{len(orders)}")
                player = world.players[world.spawn(spawn, zone, Outbox()).name]
                orders.append((player, commands.Move(to=goal)))
        for _ in range(20):
            world.advance()
        # As a server does once its world is loaded.
        gc.freeze()
        ticks, waits, waiting = list[float](), list[float](), [player for player, _ in orders]
        while waiting:
            began = time.perf_counter()
            world.advance()
            for order in orders if not ticks else ():
                inputs.command(*order)
            ticks.append((time.perf_counter() - began) * 1000)
            for player, _ in orders:
                assert player.outbox is not None
                player.outbox.clear()
            waits += [to_seconds(len(ticks)) for each in waiting if each.presence.walk]
            waiting = [each for each in waiting if not each.presence.walk]
        figures = f"{max(ticks):.0f} (median {median(ticks):.0f})"
        yield Result(f"{name}: longest tick, ms", figures, "at most 50", max(ticks) <= 50)
        yield Result(
            f"{name}: s until they set out", f"{median(waits):.1f} (last {max(waits):.1f})"
        )


def _maps(side: int | None = None) -> list[tuple[str, Rows]]:
    if "MOVINGAI" not in os.environ:
        return [("cave", _cave())]
    maps = [
        (path.stem, tuple(_as_row(line) for line in path.read_text().splitlines()[4:]))
        for path in sorted(Path(os.environ["MOVINGAI"]).glob("*.map"))
    ]
    if not maps:
        raise CannotMeasure(f"{os.environ['MOVINGAI']} has no .map files")
    return [(name, rows) for name, rows in maps if side in (None, len(rows))]


def _as_row(line: str) -> str:
    return "".join("." if tile in ".GS" else "#" for tile in line)


@cache
def _cave() -> Rows:
    """Blurred noise, of which the highest 30% is rock."""
    noise = np.random.default_rng(1).random((SIDE, SIDE))
    for axis in (0, 1) * 3:
        noise = sum((np.roll(noise, shift, axis) for shift in range(1, 14)), noise)
    return tuple("".join(row) for row in np.where(noise > np.percentile(noise, 70), "#", "."))


def _cells(rows: Rows, tile: str) -> list[Point]:
    return [
        (x + 0.5, y + 0.5)
        for y, row in enumerate(reversed(rows))
        for x, each in enumerate(row)
        if each == tile
    ]


def _content(rows: Rows, radius: float = 0.4) -> Content:
    content = {
        "factions": {"heroes": {}},
        "units": {"hero": {"kind": "player", "faction": "heroes"}},
        "zones": {"map": {"terrain": {"radius": radius, "grid": {"rows": rows}}}},
    }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "map.yaml")).write_bytes(orjson.dumps(content))
        return load(path).content


def _ground(rows: Rows) -> Ground:
    return Ground(_content(rows).zones["map"].terrain)


def _path(ground: Ground, start: Point, goal: Point) -> list[Point]:
    """As a `move` plans it."""
    route, budget, tick = Route(goal, 2), SearchBudget(), 0
    while (
        first := route.next_leg(start, ground, budget, tick, not tick)
    ) is None and route.waiting:
        tick += 1
    return [start] if first is None else [start, first, *(route.corners or ())]


def _length(path: list[Point]) -> float:
    return sum(math.dist(*leg) for leg in pairwise(path))
