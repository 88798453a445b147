/** @import * as wire from "../protocol.js" */
/** @import { Span } from "./motion.js" */
export class Kit {
    /** @type {Record<string, number>} */
    stats: Record<string, number>;
    /** @type {Map<string, wire.SkillDetails>} */
    skills: Map<string, wire.SkillDetails>;
    mana: Gauge;
    /** @type {Map<string, Gauge>} */
    resources: Map<string, Gauge>;
    /** @param {string} skill @param {number} time @returns {Span | null} */
    cooldown(skill: string, time: number): Span | null;
    /** @param {string} skill @param {number} time */
    charges(skill: string, time: number): number | null;
    /** @param {string} skill @param {number} time */
    ready(skill: string, time: number): boolean;
    /** @param {wire.Event} event @param {number} time */
    apply(event: wire.Event, time: number): void;
    #private;
}
import type * as wire from "../protocol.js";
import { Gauge } from "./motion.js";
import type { Span } from "./motion.js";
