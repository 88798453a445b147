// A client's picture of its surroundings, built from events alone. It touches no DOM or socket.

import { Field, telegraphOf } from "./areas.js";
import { FrameReader } from "./frames.js";
import { Kit } from "./kit.js";
import { beforeWalls } from "./prediction.js";
import { Unit } from "./unit.js";

export { Unit };

/** @import * as wire from "./protocol.js" */
/** @import { Point, Span } from "./motion.js" */

// A frame later than this means that the server's clock has slipped, and not just the network.
const SLIP_SECONDS = 0.5;
const DRIFT_SHARE = 0.05;
const HOLDING_STATES = ["stun", "root", "feared"];
const STEER_METRES = 1000;

export class Mirror {
  /** @type {Map<number, Unit>} Everything in view, with your own unit and the dead. */
  units = new Map();
  /** @type {Unit | null} */
  me = null;
  /** @type {string[]} */
  hostile = [];
  zone = "";
  view = 0;
  /** @type {Map<number, Field>} */
  fields = new Map();
  /** @type {wire.TerrainEvent | null} */
  terrain = null;
  /** @type {Map<string, boolean>} Whether each is open. */
  doors = new Map();
  /** @type {Map<string, wire.EncounterChangedEvent>} The latest event of each that has ever begun. */
  encounters = new Map();
  /** @type {number | null} When you may rise, if you are dead and the zone has a rule for it. */
  reviveTime = null;

  #clock;
  #tickSeconds = 0;
  #frameTime = 0;
  #clockOffset = 0;
  #reader = new FrameReader();
  #kit = new Kit();

  /** @param {() => number} clock Seconds, from any origin. */
  constructor(clock = () => performance.now() / 1000) {
    this.#clock = clock;
  }

  /** The game time in seconds, which runs on smoothly between frames. */
  now() {
    return this.#clock() + this.#clockOffset;
  }

  get stats() {
    return this.#kit.stats;
  }

  get skills() {
    return this.#kit.skills;
  }

  get mana() {
    return Math.round(this.#kit.mana.read(this.now()));
  }

  /** Such as rage. Mana is not among them. @returns {Map<string, {value: number, max: number}>} */
  get resources() {
    const resources = new Map();
    for (const [name, gauge] of this.#kit.resources) {
      resources.set(name, { value: Math.round(gauge.read(this.now())), max: gauge.maximum });
    }
    return resources;
  }

  /** @param {Unit} unit */
  isHostile(unit) {
    return unit !== this.me && this.hostile.includes(unit.faction);
  }

  /** The living hostile units in view, nearest first. */
  enemies() {
    return this.#living((unit) => this.isHostile(unit));
  }

  /** The living units of your faction in view, with your own, nearest first. */
  allies() {
    return this.#living((unit) => unit.faction === this.me?.faction);
  }

  /** The areas of the casts in progress, as they lie now. */
  telegraphs() {
    return [...this.units.values()].flatMap((unit) => telegraphOf(unit, this.units) ?? []);
  }

  /**
   * The cooldown that a skill is waiting for, be it its own or the global one.
   * @param {string} skill
   * @returns {Span | null}
   */
  cooldown(skill) {
    return this.#kit.cooldown(skill, this.now());
  }

  /** How many are left, or null for a skill that has no charges. @param {string} skill */
  charges(skill) {
    return this.#kit.charges(skill, this.now());
  }

  /**
   * Whether you are alive and not casting, and the skill has cooled and can be paid for.
   * @param {string} skill
   */
  ready(skill) {
    return Boolean(this.me?.alive && !this.me.cast && this.#kit.ready(skill, this.now()));
  }

  /**
   * Starts the walk that a command will cause, before the server answers. The answer must follow.
   * @param {wire.Command} command
   * @param {number} ref
   */
  predict(command, ref) {
    const { me } = this;
    if (!me?.alive || me.forced || HOLDING_STATES.some((state) => me.states.has(state))) return;
    const from = me.at;
    const goal = goalOf(command, from);
    // What is no pair of numbers is for the server to refuse.
    if (goal?.length !== 2 || !goal.every?.(Number.isFinite)) return;
    const reached = this.terrain ? beforeWalls(this.terrain, this.doors, from, goal) : goal;
    me.predict(ref, reached, this.stats.move_speed);
  }

  /**
   * @param {wire.Frame | unknown[]} frame Plain or compact.
   * @param {(event: wire.Event) => void} [applied] Called after each event has taken effect.
   */
  applyFrame(frame, applied) {
    const { tick, events } = this.#reader.read(frame);
    this.#keepTime(tick, { answers: events.some((event) => "ref" in event) });
    // Every `switch` here passes over the events that it does not know.
    for (const event of events) {
      if (event.ev === "welcome") {
        this.#tickSeconds = event.tick_seconds;
        this.#keepTime(tick, { afresh: true });
      }
      this.#apply(event, this.#frameTime);
      const unit = this.#subject(event);
      unit?.apply(event, this.#frameTime);
      if (unit === this.me) this.#kit.apply(event, this.#frameTime);
      applied?.(event);
    }
  }

  /**
   * Follows the frames that came soonest, so that a late one does not jerk every walker back.
   * One that `answers` a command may come up to a tick before its time.
   * @param {number} tick
   */
  #keepTime(tick, { afresh = false, answers = false }) {
    this.#frameTime = tick * this.#tickSeconds;
    let late = this.now() - this.#frameTime;
    if (answers && late < 0) late = Math.min(0, late + this.#tickSeconds);
    this.#clockOffset -= afresh || late < 0 || late > SLIP_SECONDS ? late : late * DRIFT_SHARE;
  }

  /** The unit that an event changes. One that names none is about your own.
   * @param {wire.Event} event */
  #subject(event) {
    if (event.ev === "damage" || event.ev === "heal") return this.units.get(event.target);
    return "id" in event && event.id !== null ? this.units.get(event.id) : this.me;
  }

  /** @param {wire.Event} event @param {number} time */
  #apply(event, time) {
    switch (event.ev) {
      case "welcome":
        this.me = new Unit(event, time, () => this.now());
        this.units.clear();
        this.units.set(event.you, this.me);
        this.hostile = event.hostile;
        return this.#enter(event);
      case "zone":
        return this.#enter(event);
      case "reload":
        this.view = event.view;
        this.hostile = event.hostile;
        if (!event.terrain) this.terrain = null;
        break;
      case "faction":
        if (event.id === this.me?.id) this.hostile = event.hostile;
        break;
      case "appear":
        this.units.set(event.id, new Unit(event, time, () => this.now()));
        break;
      case "vanish":
        this.units.delete(event.id);
        break;
      case "field":
        this.fields.set(event.field, new Field(event, time, () => this.now()));
        break;
      case "field_end":
        this.fields.delete(event.field);
        break;
      case "terrain":
        this.terrain = event;
        this.doors = new Map(event.doors.map(({ door, open }) => [door, open]));
        break;
      case "door":
        this.doors.set(event.door, event.open);
        break;
      case "encounter":
        this.encounters.set(event.encounter, event);
        break;
      case "revival":
        this.reviveTime = event.where === "never" ? Infinity : time + event.seconds;
        break;
      case "revive":
        if (event.id === this.me?.id) this.reviveTime = null;
    }
  }

  /** @param {{ zone: string, view: number }} event */
  #enter({ zone, view }) {
    this.zone = zone;
    this.view = view;
    this.terrain = this.reviveTime = null;
    for (const ofTheLastZone of [this.fields, this.doors, this.encounters]) ofTheLastZone.clear();
  }

  /** @param {(unit: Unit) => boolean} test */
  #living(test) {
    const me = this.me;
    const units = [...this.units.values()].filter((unit) => unit.alive && test(unit));
    return me ? units.sort((a, b) => me.distanceTo(a) - me.distanceTo(b)) : [];
  }
}

/** @param {wire.Command} command @param {Point} from @returns {Point | undefined} */
function goalOf(command, from) {
  if (command.op === "move") return command.to;
  if (command.op === "stop") return from;
  if (command.op !== "steer" || !Array.isArray(command.direction)) return undefined;
  const [dx, dy] = command.direction;
  const scale = STEER_METRES / (Math.hypot(dx, dy) || 1);
  return [from[0] + dx * scale, from[1] + dy * scale];
}
