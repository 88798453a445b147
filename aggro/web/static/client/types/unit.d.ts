/** @import * as wire from "../protocol.js" */
/** @import { Point, Span } from "./motion.js" */
/** @typedef {Omit<wire.BuffInProgress, "remaining"> & Span} Buff `end` may be Infinity. */
/**
 * @typedef {Pick<wire.CastInProgress, "skill" | "target" | "stage" | "area"> & Span
 *   & { at?: Point, facing: number }} Cast
 */
/** One unit in view. `at` and `hp` are worked out for the moment at which they are read. */
export class Unit {
    /**
     * @param {wire.AppearEvent | wire.WelcomeEvent} event
     * @param {number} time
     * @param {() => number} now
     */
    constructor(event: wire.AppearEvent | wire.WelcomeEvent, time: number, now: () => number);
    /** @type {Map<string, Buff>} */
    buffs: Map<string, Buff>;
    /** @type {Cast | null} */
    cast: Cast | null;
    /** @type {wire.StandingEvent | null} Your place in this monster's hate table. */
    standing: wire.StandingEvent | null;
    id: number;
    name: string;
    label: string | null;
    /** @type {unknown} */
    meta: unknown;
    party: string | null;
    equipment: string[];
    unit: string;
    kind: "player" | "monster" | "npc";
    faction: string;
    level: number;
    state: "idle" | "combat" | "returning" | "dead";
    target: number | null;
    owner: number | null;
    phase: string | null;
    facing: number;
    get alive(): boolean;
    get hp(): number;
    get maxHp(): number;
    /** What its buffs make it, such as `invulnerable` or `feared`. @returns {Set<string>} */
    get states(): Set<string>;
    /** Where to draw it. For your own unit, that is predicted. @returns {Point} */
    get at(): Point;
    /** Where the server's events alone put it. @returns {Point} */
    get serverAt(): Point;
    /** The corners that it has still to reach, and last its goal. @returns {Point[]} */
    get path(): Point[];
    get moving(): boolean;
    /** Whether it is being pushed or pulled, or runs in fear. */
    get forced(): boolean;
    /** @param {Unit | Point} other */
    distanceTo(other: Unit | Point): number;
    /** @param {number} ref @param {Point} goal @param {number} speed */
    predict(ref: number, goal: Point, speed: number): void;
    /** @param {wire.Event} event @param {number} time */
    apply(event: wire.Event, time: number): void;
    #private;
}
/**
 * `end` may be Infinity.
 */
export type Buff = Omit<wire.BuffInProgress, "remaining"> & Span;
export type Cast = Pick<wire.CastInProgress, "skill" | "target" | "stage" | "area"> & Span & {
    at?: Point;
    facing: number;
};
import type * as wire from "../protocol.js";
import type { Point } from "./motion.js";
import type { Span } from "./motion.js";
