/**
 * Where a unit's cast would land now. Null if it has no area, or lies on a unit out of view.
 * @param {Unit} caster
 * @param {Map<number, Unit>} units
 * @returns {Telegraph | null}
 */
export function telegraphOf(caster: Unit, units: Map<number, Unit>): Telegraph | null;
/**
 * Whether a point is in a field or a telegraph.
 * @param {Placed} placed
 * @param {Point} point
 */
export function covers({ area, at, facing }: Placed, point: Point): boolean;
/** @import * as wire from "../protocol.js" */
/** @import { Point, Span } from "./motion.js" */
/** @import { Unit } from "./unit.js" */
/** @typedef {{ area: wire.AreaDetails, at: Point, facing: number }} Placed */
/** @typedef {Placed & Span & { caster: Unit, skill: string, follows: number | null }} Telegraph */
/** An area with a lifetime. It may fly, so `at` is worked out when it is read. */
export class Field {
    /** @param {wire.FieldEvent} event @param {number} time @param {() => number} now */
    constructor(event: wire.FieldEvent, time: number, now: () => number);
    id: number;
    name: string;
    source: number;
    area: wire.AreaDetails;
    affects: string;
    facing: number;
    start: number;
    end: number;
    /** @returns {Point} */
    get at(): Point;
    #private;
}
export type Placed = {
    area: wire.AreaDetails;
    at: Point;
    facing: number;
};
export type Telegraph = Placed & Span & {
    caster: Unit;
    skill: string;
    follows: number | null;
};
import type { Unit } from "./unit.js";
import type { Point } from "./motion.js";
import type * as wire from "../protocol.js";
import type { Span } from "./motion.js";
