// Walls, doors and portals. They are drawn under the units, with each wall's face inside its own
// outline, so that what is seen to block is what does.

import { middleOf, polygonPath, transformed, wallsOf } from "../shared/shapes.js";
import { SLANT } from "./camera.js";
import { zoneLabel } from "./catalog.js";
import { TAU, chance, glow, label, stroke } from "./paint.js";

// In metres of the ground to the north, which is how height shows in this view.
const WALL_HEIGHT = 1.15;
const OVERHANG = 0.6;
const RIM = 0.12;
const DOOR_HEIGHT = 2.2;
const DOOR_STEPS = 8;
export const PORTAL_COLOUR = "#9b7bff";

const raised = (path, metres) => transformed(path, new DOMMatrix().translate(0, metres));

function bricks(context) {
  const tile = new OffscreenCanvas(64, 32).getContext("2d");
  tile.fillStyle = "#23222e";
  tile.fillRect(0, 0, 64, 32);
  [
    [0, 0, "#6e6b82"],
    [32, 0, "#636078"],
    [-16, 16, "#69667d"],
    [16, 16, "#767389"],
    [48, 16, "#69667d"],
  ].forEach(([x, y, colour]) => {
    tile.fillStyle = String(colour);
    tile.fillRect(Number(x) + 1, Number(y) + 1, 30, 14);
  });
  const pattern = context.createPattern(tile.canvas, "repeat");
  pattern.setTransform(new DOMMatrix().scale(1 / 32, WALL_HEIGHT / 48));
  return pattern;
}

/** Paints the walls on a tile of the ground, whose origin is the world's, at `scale` pixels a metre. */
export function paintWalls(context, terrain, scale) {
  const { walk, sight, both } = wallsOf(terrain);
  const fill = (path, style) => {
    context.fillStyle = style;
    context.fill(path);
  };
  context.save();
  context.scale(scale, -scale * SLANT);
  // What blocks only walking is water, below its bank. What blocks only sight is a thicket.
  fill(walk, "#1a1c22");
  context.save();
  context.clip(walk);
  fill(raised(walk, -0.4), "#1f4f6e");
  context.restore();
  for (const height of [0, 0.3, 0.6]) fill(raised(sight, height), "#1d402966");

  fill(raised(both, -0.5), "#00000040");
  const [face, crown] = [bricks(context), raised(both, OVERHANG)];
  fill(both, face);
  fill(crown, face);
  context.clip(crown);
  fill(raised(both, WALL_HEIGHT), "#9a97b0");
  // The top is dark inside a pale rim. An outline would also show where two walls meet.
  for (const east of [-RIM, RIM])
    context.clip(transformed(crown, new DOMMatrix().translate(east, -RIM)));
  fill(raised(both, WALL_HEIGHT + RIM), "#1b1a24");
  context.restore();
}

export function drawDoors(context, camera, { terrain, doors }) {
  for (const { door, outline } of terrain.doors) {
    const shape = polygonPath([{ outline }]);
    const sill = camera.project(shape);
    context.fillStyle = "#00000055";
    context.fill(sill);
    context.strokeStyle = "#c9a55a88";
    context.lineWidth = 1.5;
    context.stroke(sill);
    if (doors.get(door)) continue;
    for (let step = 0; step <= DOOR_STEPS; step++) {
      context.fillStyle = step < DOOR_STEPS ? "#4a2f1c" : "#7a5230";
      context.fill(camera.project(raised(shape, (DOOR_HEIGHT * step) / DOOR_STEPS)));
    }
    drawBars(context, camera, outline);
  }
}

/** The ironwork on each side of a shut door. */
function drawBars(context, camera, outline) {
  const height = DOOR_HEIGHT * camera.scale * SLANT;
  context.beginPath();
  outline.forEach((corner, index) => {
    const next = outline[(index + 1) % outline.length];
    const [[x, y], [toX, toY]] = [camera.toScreen(corner), camera.toScreen(next)];
    const bars = Math.min(60, Math.ceil(2 * Math.hypot(next[0] - corner[0], next[1] - corner[1])));
    for (let bar = 0; bar < bars; bar++) {
      const [footX, footY] = [x + ((toX - x) * bar) / bars, y + ((toY - y) * bar) / bars];
      context.moveTo(footX, footY);
      context.lineTo(footX, footY - height);
    }
    for (const rail of [0.3, 0.85]) {
      context.moveTo(x, y - rail * height);
      context.lineTo(toX, toY - rail * height);
    }
  });
  stroke(context, "#17131c", 4.5);
  stroke(context, "#c9a55a", 2);
}

export function drawPortals(context, camera, { portals = [] }, time) {
  for (const { outline, zone } of portals) {
    const [ground, middle] = [camera.project(polygonPath([{ outline }])), middleOf(outline)];
    const [x, y] = camera.toScreen(middle);
    const metres = Math.max(...outline.map(([east]) => east - middle[0]));
    context.fillStyle = "#1a0f3acc";
    context.fill(ground);
    context.strokeStyle = PORTAL_COLOUR;
    context.lineWidth = 3;
    context.stroke(ground);
    context.save();
    context.clip(ground);
    for (let arm = 1; arm <= 6; arm++) {
      camera.groundPath(context, middle, 2.4 * arm - (6 * time) / (arm + 1), () =>
        context.arc(0, 0, (metres * arm) / 6.5, 0, 2.6),
      );
      stroke(context, `${PORTAL_COLOUR}aa`, 2);
    }
    context.restore();
    glow(context, x, y, 1.6 * metres * camera.scale, PORTAL_COLOUR, 0.4);
    for (let mote = 0; mote < 12; mote++) {
      const age = (0.4 * time + chance(mote, 3)) % 1;
      const across = Math.cos(TAU * chance(mote, 4)) * metres * camera.scale * 0.8;
      glow(context, x + across, y - 2.5 * age * camera.scale, 6, "#cdbbff", 1 - age);
    }
    const above = y - metres * camera.scale * SLANT - 10;
    label(context, `To the ${zoneLabel(zone)}`, x, above, "#e2d8ff", 14);
  }
}
