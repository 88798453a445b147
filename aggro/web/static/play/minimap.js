// The player's surroundings from above, as far as they can see.

import { byId, fitCanvas } from "../shared/dom.js";
import { middleOf, polygonPath, wallsOf } from "../shared/shapes.js";
import { oval } from "./paint.js";
import { SIDE_COLOURS, sideOf } from "./sprite.js";
import { PORTAL_COLOUR } from "./terrain.js";

const MAX_METRES = 35;

export function drawMinimap(world, selected) {
  const { context, width } = fitCanvas(byId("minimap"));
  if (!width) return;
  const { me, terrain } = world;
  const [[x, y], metres] = [me.at, Math.min(MAX_METRES, world.view)];
  const scale = width / 2 / metres;
  const dot = (at, pixels, colour) =>
    oval(context, at[0], at[1], pixels / scale, pixels / scale, colour);
  const fill = (path, colour) => {
    context.fillStyle = colour;
    context.fill(path);
  };
  context.clearRect(0, 0, width, width);
  context.transform(scale, 0, 0, -scale, width / 2 - x * scale, width / 2 + y * scale);
  if (terrain) {
    fill(wallsOf(terrain).walk, "#1f4f6e");
    fill(wallsOf(terrain).both, "#5a586c99");
    fill(polygonPath(terrain.doors.filter(({ door }) => !world.doors.get(door))), "#e9bd66");
  }
  // A portal that is further away stays on the rim, and so shows the way.
  for (const { outline } of terrain?.portals ?? []) {
    const [toX, toY] = middleOf(outline);
    const share = Math.min(1, (0.9 * metres) / Math.hypot(toX - x, toY - y));
    dot([x + (toX - x) * share, y + (toY - y) * share], 4.5, PORTAL_COLOUR);
  }
  for (const unit of [...world.units.values(), me].filter(({ alive }) => alive)) {
    if (unit === selected) dot(unit.at, 5, "#fff");
    dot(unit.at, 3, SIDE_COLOURS[sideOf(world, unit)]);
  }
}
