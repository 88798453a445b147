// What changes steadily between events, and so is worked out when it is read.

/** @import * as wire from "./protocol.js" */
/** @typedef {[number, number]} Point */
/** @typedef {{ start: number, end: number }} Span Game times, in seconds. */

/** @param {Point} from @param {Point} to */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** @param {Point} from @param {Point} to */
export function bearing(from, to) {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function between(from, to, share) {
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** Straight legs at one speed, from the game time `start`. With one point, it stands still. */
export class Walk {
  #points;
  #times;

  /** @param {Point[]} points @param {number} speed @param {number} start */
  constructor(points, speed, start) {
    this.#points = points;
    this.#times = [start];
    for (let leg = 1; leg < points.length; leg++) {
      const seconds = speed ? distance(points[leg - 1], points[leg]) / speed : 0;
      this.#times.push(this.#times[leg - 1] + seconds);
    }
    this.start = start;
    this.end = this.#times[points.length - 1];
    this.goal = points[points.length - 1];
  }

  /**
   * @param {Point} at
   * @param {{ to?: Point, via?: Point[], speed?: number } | null} walk
   * @param {number} start
   */
  static of(at, walk, start) {
    const points = walk?.to ? [at, walk.to, ...(walk.via ?? [])] : [at];
    return new Walk(points, walk?.speed ?? 0, start);
  }

  /** @param {number} time @returns {Point} */
  at(time) {
    for (let leg = 1; leg < this.#points.length; leg++) {
      const [start, end] = [this.#times[leg - 1], this.#times[leg]];
      if (time >= end || start === end) continue;
      const share = Math.max(0, time - start) / (end - start);
      return between(this.#points[leg - 1], this.#points[leg], share);
    }
    return this.goal;
  }

  /** The ends of the legs that are not over yet. @param {number} time */
  ahead(time) {
    return this.#points.filter((_, index) => index > 0 && time < this.#times[index]);
  }
}

/** Health, mana or another resource, whose regeneration the server does not announce. */
export class Gauge {
  value = 0;
  maximum = 0;
  regen = 0;
  time = 0;

  /** @param {number} time */
  read(time) {
    const value = this.value + this.regen * Math.max(0, time - this.time);
    return Math.max(0, Math.min(this.maximum, value));
  }

  /** @param {number} time @param {{ value?: number, maximum?: number, regen?: number }} changes */
  change(time, changes) {
    return Object.assign(this, { value: this.read(time), time }, changes);
  }

  /** @param {string} name @param {wire.StatEvent} event @param {number} time */
  follow(name, event, time) {
    if (event.stat === name) this.change(time, { value: event.new });
    if (event.stat === `max_${name}`) this.change(time, { maximum: event.new });
    if (event.stat === `${name}_regen`) this.change(time, { regen: event.new });
  }
}
