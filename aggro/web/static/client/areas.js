// Ground that a field lies on, or that a cast is about to hit.

import { Walk, bearing, distance } from "./motion.js";

/** @import * as wire from "./protocol.js" */
/** @import { Point, Span } from "./motion.js" */
/** @import { Unit } from "./unit.js" */
/** @typedef {{ area: wire.AreaDetails, at: Point, facing: number }} Placed */
/** @typedef {Placed & Span & { caster: Unit, skill: string, follows: number | null }} Telegraph */

/** An area with a lifetime. It may fly, so `at` is worked out when it is read. */
export class Field {
  #flight;
  #now;

  /** @param {wire.FieldEvent} event @param {number} time @param {() => number} now */
  constructor(event, time, now) {
    this.id = event.field;
    this.name = event.name;
    this.source = event.source;
    this.area = event.area;
    this.affects = event.affects;
    this.facing = event.facing;
    this.start = time;
    this.end = time + (event.remaining ?? Infinity);
    this.#flight = Walk.of(event.at, event, time);
    this.#now = now;
  }

  /** @returns {Point} */
  get at() {
    return this.#flight.at(this.#now());
  }
}

/**
 * Where a unit's cast would land now. Null if it has no area, or lies on a unit out of view.
 * @param {Unit} caster
 * @param {Map<number, Unit>} units
 * @returns {Telegraph | null}
 */
export function telegraphOf(caster, units) {
  const { cast } = caster;
  if (!cast?.area) return null;
  const { skill, area, start, end } = cast;
  const target = area.fixed || cast.target === null ? undefined : units.get(cast.target);
  const fromCaster = area.shape === "cone" || area.shape === "line";
  const at = fromCaster ? caster.at : (target?.at ?? cast.at);
  if (!at) return null;
  const facing = target && distance(at, target.at) > 1e-3 ? bearing(at, target.at) : cast.facing;
  return { caster, skill, area, at, facing, follows: target?.id ?? null, start, end };
}

/**
 * Whether a point is in a field or a telegraph.
 * @param {Placed} placed
 * @param {Point} point
 */
export function covers({ area, at, facing }, point) {
  const heading = facing + ((area.turn ?? 0) * Math.PI) / 180;
  const [metres, angle] = [distance(at, point), bearing(at, point) - heading];
  const [ahead, aside] = [metres * Math.cos(angle), Math.abs(metres * Math.sin(angle))];
  if (metres < (area.inner ?? 0)) return false;
  if (area.shape === "line") return ahead >= 0 && ahead <= area.size && aside <= area.width / 2;
  const outsideCone = metres > 0 && Math.atan2(aside, ahead) > (area.angle * Math.PI) / 360;
  return metres <= area.size && !(area.shape === "cone" && outsideCone);
}
