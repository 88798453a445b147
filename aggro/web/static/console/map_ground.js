// What lies under the units on the map: walls, doors, portals and fields.

import { middleOf, placedPath, polygonPath, transformed, wallsOf } from "../shared/shapes.js";

const WALL_COLOURS = { walk: "#1f4f6e88", sight: "#2f5e3577", both: "#2a313d" };
const [DOOR, PORTAL, FIELD] = ["#e9bd66", "#9b7bff", "#ff8fa3"];
// Below this many pixels to a metre, the names would bury the map.
const NAMED_SCALE = 4;

/** `matrix` takes metres to pixels. `doors` says by name whether each is open. */
export function drawGround(context, matrix, { terrain, doors = {}, fields = [] }) {
  const draw = (path, fill, edge = "#0000", dashes = []) => {
    const onScreen = transformed(path, matrix);
    context.save();
    context.fillStyle = fill;
    context.fill(onScreen);
    context.strokeStyle = edge;
    context.lineWidth = 1.5;
    context.setLineDash(dashes);
    context.stroke(onScreen);
    context.restore();
  };
  const name = (text, at, colour) => {
    if (matrix.a < NAMED_SCALE) return;
    const { x, y } = matrix.transformPoint({ x: at[0], y: at[1] });
    context.fillStyle = colour;
    context.fillText(text, x + 8, y - 8);
  };
  if (terrain) {
    for (const [kind, path] of Object.entries(wallsOf(terrain))) draw(path, WALL_COLOURS[kind]);
    for (const door of terrain.doors) {
      const open = doors[door.door];
      draw(polygonPath([door]), open ? "#0000" : DOOR, DOOR, open ? [2, 3] : []);
      name(door.door, middleOf(door.outline), DOOR);
    }
    for (const portal of terrain.portals ?? []) {
      draw(polygonPath([portal]), `${PORTAL}44`, PORTAL);
      name(`to ${portal.zone}`, middleOf(portal.outline), PORTAL);
    }
  }
  for (const field of fields) draw(placedPath(field), `${FIELD}2a`, `${FIELD}aa`);
}
