/**
 * As far as a straight walk gets before a wall or a shut door. The server knows the way round.
 * @param {wire.TerrainEvent} terrain
 * @param {Map<string, boolean>} doors
 * @param {Point} from
 * @param {Point} to
 */
export function beforeWalls(terrain: wire.TerrainEvent, doors: Map<string, boolean>, from: Point, to: Point): Point;
/**
 * A command starts a guess. Once the server accepts it, the server's walk is shown in its place,
 * but ahead by the time that the answer took, so the two meet. What gap remains is blended away.
 */
export class Prediction {
    /** @param {Walk} confirmed */
    constructor(confirmed: Walk);
    /** The walk to show, and the time at which to read it. @param {number} now */
    shown(now: number): {
        walk: Walk;
        time: number;
    };
    /** @param {number} now @returns {Point} */
    at(now: number): Point;
    /** @param {number} ref @param {Point} goal @param {number} speed @param {number} now */
    guess(ref: number, goal: Point, speed: number, now: number): void;
    /** @param {Walk} walk @param {boolean} forced @param {number} now */
    confirm(walk: Walk, forced: boolean, now: number): void;
    /** @param {wire.OkEvent | wire.ErrorEvent} answer @param {number} time @param {number} now */
    answer(answer: wire.OkEvent | wire.ErrorEvent, time: number, now: number): void;
    #private;
}
import type * as wire from "../protocol.js";
import type { Point } from "./motion.js";
import { Walk } from "./motion.js";
