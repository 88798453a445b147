"""Seeded random terrain, and shapely as the judge of it. The judge shares no code with aggro."""

import math
from random import Random

import shapely

SIZE = 48


def random_zone(seed):
    """A zone as content would write it: shapes at any angle, often over a grid, and doors."""
    rng = Random(seed)

    def spot():
        return [round(rng.uniform(0, SIZE), 2) for _ in "xy"]

    def shape():
        x, y = spot()
        kind = rng.choice(["rect", "circle", "polygon", "polygon"])
        if kind == "rect":
            return {"rect": [x, y, *rng.sample([0.05, 0.4, 1, 3, 9, 20], 2)]}
        if kind == "circle":
            return {"circle": [x, y, rng.choice([0.2, 1, 4])]}
        count, turn = rng.randint(3, 7), rng.random()
        angles = [(turn + each + rng.random() * 0.4) * math.tau / count for each in range(count)]
        reaches = [rng.uniform(0.3, 7) for _ in angles]
        corners = zip(angles, reaches, strict=True)
        return {"polygon": [[x + r * math.cos(a), y + r * math.sin(a)] for a, r in corners]}

    def blocks():
        return {"blocks": rng.choice(["both", "both", "walk", "sight"])}

    terrain = {"radius": rng.choice([0.1, 0.4, 0.4, 0.9])}
    terrain["walls"] = [shape() | blocks() for _ in range(rng.randint(3, 25))]
    if seed % 2:
        rows = ["".join(rng.choices("#~.", [3, 1, 22], k=SIZE // 2)) for _ in range(SIZE // 2)]
        terrain["grid"] = {"tile": 2, "rows": rows}
    doors = {f"door{n}": shape() | {"open": rng.random() < 0.5} for n in range(3)}
    return {"terrain": terrain, "doors": doors}


class Judge:
    def __init__(self, zone, doors):
        """`doors` says which are open."""
        terrain = zone["terrain"]
        self.radius = terrain["radius"]
        pieces = [(wall["blocks"], _shape(wall)) for wall in terrain["walls"]]
        pieces += [("both", _shape(zone["doors"][id_])) for id_ in doors if not doors[id_]]
        if "grid" in terrain:
            for y, row in enumerate(reversed(terrain["grid"]["rows"])):
                pieces += [
                    (
                        "both" if tile == "#" else "walk",
                        shapely.box(2 * x, 2 * y, 2 * x + 2, 2 * y + 2),
                    )
                    for x, tile in enumerate(row)
                    if tile != "."
                ]
            outside = shapely.box(-99, -99, 199, 199) - shapely.box(0, 0, SIZE, SIZE)
            pieces.append(("both", outside))
        self.solid = shapely.union_all([shape for kind, shape in pieces if kind != "sight"])
        self.opaque = shapely.union_all([shape for kind, shape in pieces if kind != "walk"])
        shapely.prepare([self.solid, self.opaque])

    def clearance(self, *points):
        """How near a point or a path comes to what blocks walking."""
        return self.solid.distance(line(*points))


def line(*points):
    return shapely.LineString(points) if len(set(points)) > 1 else shapely.Point(points[0])


def _shape(keys):
    if "rect" in keys:
        x, y, width, height = keys["rect"]
        return shapely.box(x, y, x + width, y + height)
    if "circle" in keys:
        x, y, radius = keys["circle"]
        return shapely.Point(x, y).buffer(radius, quad_segs=16)
    return shapely.Polygon(keys["polygon"])
