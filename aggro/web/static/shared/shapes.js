// Areas and walls as paths, in metres, for whichever page draws them.

const RADIANS = Math.PI / 180;

/** An area that lies at the origin and faces east. `share` draws only its inner part. */
export function areaPath({ shape, size, angle, width, inner = 0, turn = 0 }, share = 1) {
  const [path, outer] = [new Path2D(), inner + (size - inner) * share];
  if (shape === "line") {
    path.rect(inner, -width / 2, outer - inner, width);
  } else if (shape === "cone" && angle < 360) {
    const half = (angle * RADIANS) / 2;
    path.arc(0, 0, outer, -half, half);
    path.arc(0, 0, inner, half, -half, true);
    path.closePath();
  } else if (shape === "chain") {
    // Only its first victim is known beforehand.
    path.arc(0, 0, share, 0, 2 * Math.PI);
  } else {
    path.arc(0, 0, outer, 0, 2 * Math.PI);
    path.moveTo(inner, 0);
    path.arc(0, 0, inner, 2 * Math.PI, 0, true);
  }
  return transformed(path, new DOMMatrix().rotate(turn));
}

export function transformed(path, matrix) {
  const result = new Path2D();
  result.addPath(path, matrix);
  return result;
}

/** An area where it lies in the world. */
export function placedPath({ area, at, facing }, share = 1) {
  const matrix = new DOMMatrix().translate(...at).rotate(facing / RADIANS);
  return transformed(areaPath(area, share), matrix);
}

/** Outlines all wind one way and holes the other, so that shapes that overlap are filled as one. */
export function polygonPath(polygons) {
  const path = new Path2D();
  const add = (ring, sign) => {
    const next = (index) => ring[(index + 1) % ring.length];
    const area = ring.reduce((sum, [x, y], i) => sum + x * next(i)[1] - y * next(i)[0], 0);
    const [first, ...rest] = area * sign < 0 ? ring.toReversed() : ring;
    path.moveTo(first[0], first[1]);
    for (const [x, y] of rest) path.lineTo(x, y);
    path.closePath();
  };
  for (const { outline, holes = [] } of polygons) {
    add(outline, 1);
    for (const hole of holes) add(hole, -1);
  }
  return path;
}

export function middleOf(outline) {
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  return [0, 1].map((axis) => middle(outline.map((point) => point[axis])));
}

// Further than anybody can see from inside a zone's bounds.
const OUTSIDE_METRES = 500;
const wallPaths = new WeakMap();

/** A terrain's walls, as one path for each of `walk`, `sight` and `both`. */
export function wallsOf(terrain) {
  if (!wallPaths.has(terrain)) {
    const walls = [...terrain.walls];
    if (terrain.bounds) {
      const [x, y, width, height] = terrain.bounds;
      const box = (by) => [
        [x - by, y - by],
        [x + width + by, y - by],
        [x + width + by, y + height + by],
        [x - by, y + height + by],
      ];
      walls.push({ blocks: "both", outline: box(OUTSIDE_METRES), holes: [box(0)] });
    }
    const pathOf = (kind) => polygonPath(walls.filter(({ blocks }) => blocks === kind));
    wallPaths.set(terrain, { walk: pathOf("walk"), sight: pathOf("sight"), both: pathOf("both") });
  }
  return wallPaths.get(terrain);
}
