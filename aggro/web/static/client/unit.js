// One unit, as a client sees it.

import { Gauge, Walk, bearing, distance } from "./motion.js";
import { Prediction } from "./prediction.js";

/** @import * as wire from "./protocol.js" */
/** @import { Point, Span } from "./motion.js" */
/** @typedef {Omit<wire.BuffInProgress, "remaining"> & Span} Buff `end` may be Infinity. */
/**
 * @typedef {Pick<wire.CastInProgress, "skill" | "target" | "stage" | "area"> & Span
 *   & { at?: Point, facing: number }} Cast
 */

/** One unit in view. `at` and `hp` are worked out for the moment at which they are read. */
export class Unit {
  /** @type {Map<string, Buff>} */
  buffs = new Map();
  /** @type {Cast | null} */
  cast = null;
  /** @type {wire.StandingEvent | null} Your place in this monster's hate table. */
  standing = null;

  #now;
  #health = new Gauge();
  #walk = new Walk([[0, 0]], 0, 0);
  #forced = false;
  /** @type {Prediction | null} Only your own unit has one, from its first command on. */
  #prediction = null;

  /**
   * @param {wire.AppearEvent | wire.WelcomeEvent} event
   * @param {number} time
   * @param {() => number} now
   */
  constructor(event, time, now) {
    this.id = event.id;
    this.name = event.name;
    this.label = event.label ?? null;
    /** @type {unknown} */
    this.meta = event.meta ?? null;
    this.party = event.party ?? null;
    this.equipment = event.equipment ?? [];
    this.unit = event.unit;
    this.kind = event.kind;
    this.faction = event.faction;
    this.level = event.level;
    this.state = event.state;
    this.target = event.target;
    this.owner = event.owner;
    this.phase = event.phase;
    this.facing = event.facing;
    this.#now = now;
    this.#health.change(time, { value: event.hp, maximum: event.max_hp, regen: event.hp_regen });
    for (const buff of event.buffs) this.#gain(buff, time);
    if (event.cast) {
      const { seconds, remaining, ...cast } = event.cast;
      const span = { start: time + remaining - seconds, end: time + remaining };
      this.cast = { ...cast, facing: event.facing, ...span };
    }
    this.#place(event.at, time, event.walk);
  }

  get alive() {
    return this.state !== "dead";
  }

  get hp() {
    return this.alive ? Math.round(this.#health.read(this.#now())) : 0;
  }

  get maxHp() {
    return this.#health.maximum;
  }

  /** What its buffs make it, such as `invulnerable` or `feared`. @returns {Set<string>} */
  get states() {
    return new Set([...this.buffs.values()].flatMap((buff) => buff.states ?? []));
  }

  /** Where to draw it. For your own unit, that is predicted. @returns {Point} */
  get at() {
    return this.#prediction?.at(this.#now()) ?? this.serverAt;
  }

  /** Where the server's events alone put it. @returns {Point} */
  get serverAt() {
    return this.#walk.at(this.#now());
  }

  /** The corners that it has still to reach, and last its goal. @returns {Point[]} */
  get path() {
    const now = this.#now();
    const { walk, time } = this.#prediction?.shown(now) ?? { walk: this.#walk, time: now };
    return walk.ahead(time);
  }

  get moving() {
    return this.path.length > 0;
  }

  /** Whether it is being pushed or pulled, or runs in fear. */
  get forced() {
    return this.#forced && this.#now() < this.#walk.end;
  }

  /** @param {Unit | Point} other */
  distanceTo(other) {
    return distance(this.at, other instanceof Unit ? other.at : other);
  }

  /** @param {number} ref @param {Point} goal @param {number} speed */
  predict(ref, goal, speed) {
    if (distance(this.at, goal) > 0.01) this.facing = bearing(this.at, goal);
    this.#prediction ??= new Prediction(this.#walk);
    this.#prediction.guess(ref, goal, speed, this.#now());
  }

  /** @param {wire.Event} event @param {number} time */
  apply(event, time) {
    switch (event.ev) {
      case "move":
        return this.#place(event.at, time, event);
      case "stop":
        return this.#place(event.at, time, null);
      case "teleport":
      case "zone":
        return this.#jump(event.at, time);
      case "revive":
        this.state = "idle";
        this.#health.change(time, { value: event.hp });
        return this.#jump(event.at, time);
      case "ok":
      case "error":
        return this.#prediction?.answer(event, time, this.#now());
      case "damage":
      case "heal":
        this.#health.change(time, { value: event.hp });
        break;
      case "stat":
        return this.#health.follow("hp", event, time);
      case "buff":
        return this.#gain(event, time);
      case "buff_end":
        this.buffs.delete(buffKey(event));
        break;
      case "death":
        this.state = "dead";
        break;
      case "state":
        this.state = event.state;
        break;
      case "target":
        this.target = event.target;
        break;
      case "phase":
        this.phase = event.phase;
        break;
      case "faction":
        this.faction = event.faction;
        break;
      case "level":
      case "reload":
        this.level = event.level;
        break;
      case "equipment":
        this.equipment = event.equipment;
        break;
      case "party":
        this.party = event.party;
        break;
      case "label":
        this.label = event.label;
        this.meta = event.meta;
        break;
      case "swing":
        this.facing = event.facing;
        break;
      case "cast":
        this.facing = event.facing;
        if (event.seconds > 0) {
          const { skill, target, at, facing, area, stage = "cast" } = event;
          const span = { start: time, end: time + event.seconds };
          this.cast = { skill, target, at, facing, area, stage, ...span };
        }
        break;
      case "cast_end":
        this.cast = null;
        break;
      case "standing":
        this.standing = event.rank > 0 ? event : null;
    }
  }

  /** @param {Point} at @param {number} time @param {wire.WalkInProgress | null} walk */
  #place(at, time, walk) {
    this.#walk = Walk.of(at, walk, time);
    this.#forced = walk?.forced ?? false;
    const pushed = this.#forced && !this.states.has("feared");
    if (walk && !pushed && this.#walk.end > time) this.facing = bearing(at, walk.to);
    this.#prediction?.confirm(this.#walk, this.#forced, this.#now());
  }

  /** @param {Point} at @param {number} time */
  #jump(at, time) {
    this.#prediction = null;
    this.#place(at, time, null);
  }

  /** @param {wire.BuffInProgress} event @param {number} time */
  #gain({ buff, source, stacks, shield, states, remaining }, time) {
    const span = { start: time, end: time + (remaining ?? Infinity) };
    this.buffs.set(buffKey({ buff, source }), { buff, source, stacks, shield, states, ...span });
  }
}

/** @param {{ buff: string, source: number }} buff */
function buffKey({ buff, source }) {
  return `${source}:${buff}`;
}
