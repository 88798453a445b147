"""Sight, straight moves and routes on random terrain, with shapely as the judge."""

import math
import os
from functools import cache
from itertools import pairwise
from random import Random

import pytest
import shapely

from combat.space import routes
from combat.space.ground import Ground
from combat.space.routes import Route, SearchBudget
from tests.support.arena import compile_content
from tests.support.terrain import SIZE, Judge, line, random_zone

# The mesh is in millimetres.
SNAP = 0.003
# A circle is a polygon around it, and a grown corner is cut a little outside its arc.
DOUBT = 0.06

seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("TERRAIN_SEEDS", 8))))


def ground_of(zone):
    return Ground(compile_content(zones={"z": zone}).content.zones["z"].terrain)


@cache
def baked(seed):
    zone = random_zone(seed)
    ground = ground_of(zone)
    return ground, Judge(zone, ground.doors)


def points(seed, count):
    """Half of them are on whole metres, where the mesh's own edges and corners lie."""
    rng = Random(seed)
    return [
        (round(rng.uniform(0, SIZE), n % 2 * 9), round(rng.uniform(0, SIZE), n % 2 * 9))
        for n in rng.sample(range(count), count)
    ]


def free_pairs(seed, count):
    """Many are right beside a wall."""
    free = [baked(seed)[0].nearest_free(each) for each in points(seed, 2 * count)]
    return list(zip(free[::2], free[1::2], strict=True))


def walk(ground, start, route):
    """The ends of its legs, and how many ticks it waited."""
    path, budget, tick = [start], SearchBudget(), 0
    while True:
        end = route.next_leg(path[-1], ground, budget, tick, not tick)
        if end is not None:
            path.append(end)
            assert len(path) < 2000
        elif route.waiting:
            tick += 1
        else:
            return path, tick


@seeds
def test_sight_is_symmetric_and_blocked_by_exactly_what_is_opaque(seed):
    ground, judge = baked(seed)
    core = judge.opaque.buffer(-SNAP)
    outside = [each for each in points(seed, 500) if judge.opaque.distance(line(each)) > DOUBT]
    verdicts = set()
    for one, other in pairwise(outside):
        seen = ground.sees(one, other)
        verdicts.add(seen)
        assert seen == ground.sees(other, one) == (ground.obstacle(one, other) is None)
        if seen:
            assert not core.intersects(line(one, other))
        else:
            assert judge.opaque.distance(line(ground.obstacle(one, other).at)) < DOUBT
            assert not core.intersects(line(one, ground.sight_limit(one, other)))
    assert verdicts == {True, False}


@seeds
def test_the_free_ground_is_all_that_is_a_radius_clear(seed):
    ground, judge = baked(seed)
    room = shapely.box(-50, -50, 99, 99) - judge.solid.buffer(judge.radius * 1.5 + DOUBT)
    for point in points(seed, 200):
        if not ground.is_free(point):
            assert not room.contains(line(point))
        nearest = ground.nearest_free(point)
        assert judge.clearance(nearest) >= judge.radius - SNAP
        assert math.dist(point, nearest) <= room.distance(line(point)) + SNAP


@seeds
def test_a_straight_move_goes_until_a_radius_short_of_a_wall(seed):
    ground, judge = baked(seed)
    for start, goal in free_pairs(seed, 150):
        end = ground.walk_limit(start, goal)
        assert judge.clearance(start, end) >= judge.radius - SNAP
        assert end == goal or judge.clearance(end) <= judge.radius * 1.5 + DOUBT


@seeds
def test_a_route_keeps_clear_and_is_found_wherever_there_is_room(seed):
    ground, judge = baked(seed)
    room = shapely.box(-50, -50, 99, 99) - judge.solid.buffer(judge.radius * 1.5 + DOUBT)
    for start, goal in free_pairs(seed, 100):
        path, _ = walk(ground, start, Route(goal))
        assert judge.clearance(*path) >= judge.radius - SNAP
        assert ground.is_clear(*path)
        arrived = math.dist(path[-1], goal) <= SNAP
        assert arrived == (ground.reachable(start, goal, 0) is not None)
        if any(part.covers(shapely.MultiPoint([start, goal])) for part in shapely.get_parts(room)):
            assert arrived


@seeds
def test_a_slide_keeps_clear_and_never_goes_backward(seed):
    ground, judge = baked(seed)
    for start, (x, y) in free_pairs(seed, 40):
        far = start[0] + (x - SIZE / 2) * 1e4, start[1] + (y - SIZE / 2) * 1e4
        path, waited = walk(ground, start, Route(far, slides=True))
        assert judge.clearance(*path) >= judge.radius - SNAP and not waited
        left = [math.dist(each, far) for each in path]
        assert left == sorted(left, reverse=True)


@seeds
def test_the_short_cuts_claim_only_what_is_so(seed):
    rng, zone = Random(seed), random_zone(2 * seed)
    zone["terrain"]["walls"][2:] = [
        {"circle": [*spot, rng.uniform(0.1, 2)], "blocks": "both"} for spot in points(seed, 9)
    ]
    ground, claims = ground_of(zone), 0
    judge = Judge(zone, ground.doors)
    for start in map(ground.nearest_free, points(seed + 1, 300)):
        end = start[0] + rng.uniform(-9, 9), start[1] + rng.uniform(-9, 9)
        if ground.is_surely_clear(start, end):
            claims += 1
            assert ground.walk_limit(start, end) == end
        if (margin := ground.sight_margin(*start, *end)) > 0:
            assert judge.opaque.boundary.distance(line(start, end)) >= margin
    assert claims


def test_tiles_that_touch_at_a_corner_block_walking_and_sight():
    ground = ground_of({"terrain": {"radius": 0.01, "grid": {"rows": ["#.", ".#"]}}})
    assert not ground.sees((0.5, 0.5), (1.5, 1.5))
    assert ground.reachable((0.5, 0.5), (1.5, 1.5), 0) is None


def test_a_gap_lets_through_only_a_unit_that_fits():
    def passes(radius):
        grid = {"rows": [".....", ".....", "##.##", ".....", "....."]}
        return bool(
            ground_of({"terrain": {"radius": radius, "grid": grid}}).reachable((1, 1), (1, 4), 0)
        )

    assert passes(0.49) and not passes(0.51)


def test_a_long_route_is_found_over_several_ticks(monkeypatch):
    monkeypatch.setattr(routes, "POLYGONS_AT_ONCE", 20)
    monkeypatch.setattr(routes, "WAITING_POLYGONS_PER_TICK", 20)
    rows = ["." * 99 if y % 2 else "." + ".#" * 49 for y in range(12)]
    rows = [*rows[:2], "#" * 98 + ".", *rows[1:-1]]
    ground = ground_of({"terrain": {"grid": {"rows": rows}}})
    path, waited = walk(ground, (0.5, 0.5), Route((0.5, 12.5)))
    assert waited > 1 and path[-1] == (0.5, 12.5) and ground.is_clear(*path)
