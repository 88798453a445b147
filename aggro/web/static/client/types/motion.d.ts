/** @import * as wire from "../protocol.js" */
/** @typedef {[number, number]} Point */
/** @typedef {{ start: number, end: number }} Span Game times, in seconds. */
/** @param {Point} from @param {Point} to */
export function distance(from: Point, to: Point): number;
/** @param {Point} from @param {Point} to */
export function bearing(from: Point, to: Point): number;
/** @param {Point} from @param {Point} to @param {number} share @returns {Point} */
export function between(from: Point, to: Point, share: number): Point;
/** Straight legs at one speed, from the game time `start`. With one point, it stands still. */
export class Walk {
    /**
     * @param {Point} at
     * @param {{ to?: Point, via?: Point[], speed?: number } | null} walk
     * @param {number} start
     */
    static of(at: Point, walk: {
        to?: Point;
        via?: Point[];
        speed?: number;
    } | null, start: number): Walk;
    /** @param {Point[]} points @param {number} speed @param {number} start */
    constructor(points: Point[], speed: number, start: number);
    start: number;
    end: number;
    goal: Point;
    /** @param {number} time @returns {Point} */
    at(time: number): Point;
    /** The ends of the legs that are not over yet. @param {number} time */
    ahead(time: number): Point[];
    #private;
}
/** Health, mana or another resource, whose regeneration the server does not announce. */
export class Gauge {
    value: number;
    maximum: number;
    regen: number;
    time: number;
    /** @param {number} time */
    read(time: number): number;
    /** @param {number} time @param {{ value?: number, maximum?: number, regen?: number }} changes */
    change(time: number, changes: {
        value?: number;
        maximum?: number;
        regen?: number;
    }): this & {
        value: number;
        time: number;
    } & {
        value?: number;
        maximum?: number;
        regen?: number;
    };
    /** @param {string} name @param {wire.StatEvent} event @param {number} time */
    follow(name: string, event: wire.StatEvent, time: number): void;
}
export type Point = [number, number];
/**
 * Game times, in seconds.
 */
export type Span = {
    start: number;
    end: number;
};
import type * as wire from "../protocol.js";
