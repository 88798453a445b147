// Shows the player's own walk at once, without waiting for the server to confirm it.

import { Walk, between, distance } from "./motion.js";

/** @import * as wire from "./protocol.js" */
/** @import { Point } from "./motion.js" */

// A guess runs no longer than this, so a server that has gone silent leaves the unit near by.
const GUESS_SECONDS = 1;
const BLEND_SECONDS = 0.2;

/**
 * A command starts a guess. Once the server accepts it, the server's walk is shown in its place,
 * but ahead by the time that the answer took, so the two meet. What gap remains is blended away.
 */
export class Prediction {
  #confirmed;
  /** @type {{ ref: number, walk: Walk } | null} For the latest command, until it is answered. */
  #guess = null;
  #lead = 0;
  /** @type {Point} */
  #gap = [0, 0];
  #gapTime = 0;

  /** @param {Walk} confirmed */
  constructor(confirmed) {
    this.#confirmed = confirmed;
  }

  /** The walk to show, and the time at which to read it. @param {number} now */
  shown(now) {
    if (this.#guess) return { walk: this.#guess.walk, time: now };
    return { walk: this.#confirmed, time: now + this.#lead };
  }

  /** @param {number} now @returns {Point} */
  at(now) {
    const { walk, time } = this.shown(now);
    const [x, y] = walk.at(time);
    const left = Math.min(1, Math.max(0, 1 - (now - this.#gapTime) / BLEND_SECONDS));
    return [x + this.#gap[0] * left, y + this.#gap[1] * left];
  }

  /** @param {number} ref @param {Point} goal @param {number} speed @param {number} now */
  guess(ref, goal, speed, now) {
    const from = this.at(now);
    const share = Math.min(1, (speed * GUESS_SECONDS) / (distance(from, goal) || 1));
    this.#guess = { ref, walk: new Walk([from, between(from, goal, share)], speed, now) };
    this.#gap = [0, 0];
  }

  /** @param {Walk} walk @param {boolean} forced @param {number} now */
  confirm(walk, forced, now) {
    this.#blend(now, () => {
      if (forced) this.#guess = null;
      // A walk to somewhere else, such as a chase, is the server's own and has no lead.
      if (!this.#guess && distance(walk.goal, this.#confirmed.goal) > 0) this.#lead = 0;
      this.#confirmed = walk;
    });
  }

  /** @param {wire.OkEvent | wire.ErrorEvent} answer @param {number} time @param {number} now */
  answer(answer, time, now) {
    const guess = this.#guess;
    if (!guess || guess.ref !== answer.ref) return;
    this.#blend(now, () => {
      if (answer.ev === "ok") this.#lead = Math.min(GUESS_SECONDS, time - guess.walk.start);
      this.#guess = null;
    });
  }

  /** @param {number} now @param {() => void} change */
  #blend(now, change) {
    const before = this.at(now);
    change();
    const { walk, time } = this.shown(now);
    const after = walk.at(time);
    this.#gap = [before[0] - after[0], before[1] - after[1]];
    this.#gapTime = now;
  }
}

/**
 * As far as a straight walk gets before a wall or a shut door. The server knows the way round.
 * @param {wire.TerrainEvent} terrain
 * @param {Map<string, boolean>} doors
 * @param {Point} from
 * @param {Point} to
 */
export function beforeWalls(terrain, doors, from, to) {
  const shut = terrain.doors.filter(({ door }) => !doors.get(door));
  const rings = [...terrain.walls, ...shut]
    .filter(({ blocks }) => blocks !== "sight")
    .flatMap((shape) => [shape.outline, ...("holes" in shape ? shape.holes : [])]);
  if (terrain.bounds) {
    const [x, y, width, height] = terrain.bounds;
    // prettier-ignore
    rings.push([[x, y], [x + width, y], [x + width, y + height], [x, y + height]]);
  }
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  let share = 1;
  for (const ring of rings) {
    ring.forEach(([x, y], index) => {
      const [nextX, nextY] = ring[(index + 1) % ring.length];
      const [edgeX, edgeY, startX, startY] = [nextX - x, nextY - y, x - from[0], y - from[1]];
      const cross = dx * edgeY - dy * edgeX;
      const alongWalk = (startX * edgeY - startY * edgeX) / cross;
      const alongEdge = (startX * dy - startY * dx) / cross;
      if (!(alongWalk >= 0 && alongEdge >= 0 && alongEdge <= 1)) return;
      const clearance = (terrain.radius * Math.hypot(edgeX, edgeY)) / Math.abs(cross);
      share = Math.min(share, Math.max(0, alongWalk - clearance));
    });
  }
  return between(from, to, share);
}
