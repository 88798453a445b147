export { Unit };
export class Mirror {
    /** @param {() => number} clock Seconds, from any origin. */
    constructor(clock?: () => number);
    /** @type {Map<number, Unit>} Everything in view, with your own unit and the dead. */
    units: Map<number, Unit>;
    /** @type {Unit | null} */
    me: Unit | null;
    /** @type {string[]} */
    hostile: string[];
    zone: string;
    view: number;
    /** @type {Map<number, Field>} */
    fields: Map<number, Field>;
    /** @type {wire.TerrainEvent | null} */
    terrain: wire.TerrainEvent | null;
    /** @type {Map<string, boolean>} Whether each is open. */
    doors: Map<string, boolean>;
    /** @type {Map<string, wire.EncounterChangedEvent>} The latest event of each that has ever begun. */
    encounters: Map<string, wire.EncounterChangedEvent>;
    /** @type {number | null} When you may rise, if you are dead and the zone has a rule for it. */
    reviveTime: number | null;
    /** The game time in seconds, which runs on smoothly between frames. */
    now(): number;
    get stats(): Record<string, number>;
    get skills(): Map<string, wire.SkillDetails>;
    get mana(): number;
    /** Such as rage. Mana is not among them. @returns {Map<string, {value: number, max: number}>} */
    get resources(): Map<string, {
        value: number;
        max: number;
    }>;
    /** @param {Unit} unit */
    isHostile(unit: Unit): boolean;
    /** The living hostile units in view, nearest first. */
    enemies(): Unit[];
    /** The living units of your faction in view, with your own, nearest first. */
    allies(): Unit[];
    /** The areas of the casts in progress, as they lie now. */
    telegraphs(): import("./areas.js").Telegraph[];
    /**
     * The cooldown that a skill is waiting for, be it its own or the global one.
     * @param {string} skill
     * @returns {Span | null}
     */
    cooldown(skill: string): Span | null;
    /** How many are left, or null for a skill that has no charges. @param {string} skill */
    charges(skill: string): number | null;
    /**
     * Whether you are alive and not casting, and the skill has cooled and can be paid for.
     * @param {string} skill
     */
    ready(skill: string): boolean;
    /**
     * Starts the walk that a command will cause, before the server answers. The answer must follow.
     * @param {wire.Command} command
     * @param {number} ref
     */
    predict(command: wire.Command, ref: number): void;
    /**
     * @param {wire.Frame | unknown[]} frame Plain or compact.
     * @param {(event: wire.Event) => void} [applied] Called after each event has taken effect.
     */
    applyFrame(frame: wire.Frame | unknown[], applied?: (event: wire.Event) => void): void;
    #private;
}
import { Unit } from "./unit.js";
import { Field } from "./areas.js";
import type * as wire from "../protocol.js";
import type { Span } from "./motion.js";
