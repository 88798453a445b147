"""Compiles a zone's walls and doors, and checks that nothing is placed inside them."""

from itertools import product
from math import dist

from aggro.content.compile.checker import Checker
from aggro.content.schema import terrain as schema
from aggro.content.schema.world import Zone
from aggro.content.source.document import Route
from combat.space.geometry import Point
from combat.space.ground import SNAP_METRES, Ground
from combat.space.terrain import Terrain


def compile_terrain(check: Checker, zone: Zone, route: Route) -> Terrain | None:
    if zone.terrain is None and not zone.doors:
        return None
    # Only now, since shapely takes 29 MiB.
    from aggro.content.maps import shapes
    from aggro.content.maps.baking import DoorShape, bake
    from aggro.content.maps.drawing import Drawing, MapError

    written, drawing, doors = zone.terrain or schema.Terrain(), Drawing(), {}
    here: Route = (*route, "terrain", "grid", "rows")
    try:
        if written.grid:
            drawing = shapes.read_grid(written.grid.rows, written.grid.tile)
        for index, wall in enumerate(written.walls):
            here = (*route, "terrain", "walls", index)
            drawing.walls.append((wall.blocks, shapes.written(wall, wall.holes)))
        for id_, door in zone.doors.items():
            here = (*route, "doors", id_)
            doors[id_] = DoorShape(door.blocks, shapes.written(door), door.open)
        here, bounds = (*route, "terrain"), drawing.bounds
        if written.bounds:
            x, y, width, height = written.bounds
            bounds = x, y, width, height
        return bake(written.radius, bounds, drawing.walls, doors)
    except MapError as error:
        check.complain(here, str(error))
        return None


def check_place(check: Checker, terrain: Terrain | None, at: Point, route: Route) -> None:
    """T12. A place that is only too near to a wall is moved clear of it, with a warning."""
    if terrain is None or (ground := Ground(terrain)).is_free(at):
        return
    x, y = nearest = ground.nearest_free(at)
    inside = dist(at, nearest) > terrain.radius - SNAP_METRES
    # To the centimetre, and still free.
    steps = product((0, -0.01, 0.01), repeat=2)
    rounded = ((round(x + dx, 2), round(y + dy, 2)) for dx, dy in steps)
    x, y = next(filter(ground.is_free, rounded), nearest)
    fault = "inside a wall or a shut door" if inside else f"within {terrain.radius:g} m of a wall"
    advice = f"the nearest free point is [{x + 0:.10g}, {y + 0:.10g}]"
    check.complain(route, f"[{at[0]:g}, {at[1]:g}] is {fault}; {advice}", warning=not inside)
