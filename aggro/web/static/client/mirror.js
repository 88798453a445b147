// A client's picture of its surroundings, built from events alone. It touches no DOM or socket.

/** @import * as wire from "./protocol.js" */
/** @typedef {[number, number]} Point */
/** @typedef {{ start: number, end: number }} Span Game times, in seconds. */
/** @typedef {Omit<wire.BuffInProgress, "remaining"> & Span} Buff `end` may be Infinity. */
/** @typedef {Pick<wire.CastInProgress, "skill" | "target" | "stage"> & Span & { at?: Point }} Cast */

// A frame later than this means that the server's clock has slipped, and not just the network.
const SLIP_SECONDS = 0.5;
const DRIFT_SHARE = 0.05;

/** Health or mana, whose regeneration the server does not announce. */
class Gauge {
  value = 0;
  maximum = 0;
  regen = 0;
  time = 0;

  /** @param {number} time */
  read(time) {
    return Math.min(this.maximum, this.value + this.regen * Math.max(0, time - this.time));
  }

  /** @param {number} time @param {{ value?: number, maximum?: number, regen?: number }} changes */
  change(time, changes) {
    Object.assign(this, { value: this.read(time), time }, changes);
  }

  /** @param {"hp" | "mana"} name @param {wire.StatEvent} event @param {number} time */
  follow(name, event, time) {
    if (event.stat === name) this.change(time, { value: event.new });
    if (event.stat === `max_${name}`) this.change(time, { maximum: event.new });
    if (event.stat === `${name}_regen`) this.change(time, { regen: event.new });
  }
}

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
  /** @type {Span & { from: Point, to: Point }} */
  #walk = { from: [0, 0], to: [0, 0], start: 0, end: 0 };

  /**
   * @param {wire.AppearEvent | wire.WelcomeEvent} event
   * @param {number} time
   * @param {() => number} now
   */
  constructor(event, time, now) {
    this.id = event.id;
    this.name = event.name;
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
    this.#place(event.at, time, event.walk);
    for (const buff of event.buffs) this.#gain(buff, time);
    if (event.cast) {
      const { seconds, remaining, ...cast } = event.cast;
      this.cast = { ...cast, start: time + remaining - seconds, end: time + remaining };
    }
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

  get moving() {
    return this.#now() < this.#walk.end;
  }

  /** @returns {Point} */
  get at() {
    const { from, to, start, end } = this.#walk;
    const now = this.#now();
    if (now >= end || end === start) return to;
    const share = Math.max(0, now - start) / (end - start);
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  }

  /** @param {Unit | Point} other */
  distanceTo(other) {
    const [[x, y], [otherX, otherY]] = [this.at, other instanceof Unit ? other.at : other];
    return Math.hypot(otherX - x, otherY - y);
  }

  /** @param {wire.Event} event @param {number} time */
  apply(event, time) {
    switch (event.ev) {
      case "move":
        return this.#place(event.at, time, event);
      case "stop":
      case "teleport":
      case "zone":
        return this.#place(event.at, time, null);
      case "revive":
        this.state = "idle";
        this.#health.change(time, { value: event.hp });
        return this.#place(event.at, time, null);
      case "damage":
      case "heal":
        return this.#health.change(time, { value: event.hp });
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
      case "swing":
        this.facing = event.facing;
        break;
      case "cast":
        this.facing = event.facing;
        if (event.seconds > 0) {
          const { skill, target, at, stage = "cast" } = event;
          this.cast = { skill, target, at, stage, start: time, end: time + event.seconds };
        }
        break;
      case "cast_end":
        this.cast = null;
        break;
      case "standing":
        this.standing = event.rank > 0 ? event : null;
    }
  }

  /** @param {Point} from @param {number} time @param {wire.WalkInProgress | null} walk */
  #place(from, time, walk) {
    const to = walk?.to ?? from;
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const seconds = walk?.speed ? Math.hypot(dx, dy) / walk.speed : 0;
    if (seconds) this.facing = Math.atan2(dy, dx);
    this.#walk = { from, to, start: time, end: time + seconds };
  }

  /** @param {wire.BuffInProgress} event @param {number} time */
  #gain({ buff, source, stacks, shield, remaining }, time) {
    const span = { start: time, end: time + (remaining ?? Infinity) };
    this.buffs.set(buffKey({ buff, source }), { buff, source, stacks, shield, ...span });
  }
}

/** @param {{ buff: string, source: number }} buff */
function buffKey({ buff, source }) {
  return `${source}:${buff}`;
}

export class Mirror {
  /** @type {Map<number, Unit>} Everything in view, with your own unit and the dead. */
  units = new Map();
  /** @type {Unit | null} */
  me = null;
  /** @type {Map<string, wire.SkillDetails>} */
  skills = new Map();
  /** @type {Record<string, number>} */
  stats = {};
  /** @type {string[]} */
  hostile = [];
  zone = "";
  view = 0;

  #clock;
  #tickSeconds = 0;
  #frameTime = 0;
  #clockOffset = 0;
  #mana = new Gauge();
  /** @type {Map<string | null, Span>} By skill, and under null for the global cooldown. */
  #cooldowns = new Map();

  /** @param {() => number} clock Seconds, from any origin. */
  constructor(clock = () => performance.now() / 1000) {
    this.#clock = clock;
  }

  /** The game time in seconds, which runs on smoothly between frames. */
  now() {
    return this.#clock() + this.#clockOffset;
  }

  get mana() {
    return Math.round(this.#mana.read(this.now()));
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

  /**
   * The cooldown that a skill is waiting for, be it its own or the global one.
   * @param {string} skill
   * @returns {Span | null}
   */
  cooldown(skill) {
    const own = this.#cooldowns.get(skill);
    const shared = this.skills.get(skill)?.global_cooldown ? this.#cooldowns.get(null) : undefined;
    const last = shared && (!own || shared.end > own.end) ? shared : own;
    return last && last.end > this.now() ? last : null;
  }

  /**
   * Whether you are alive and not casting, and the skill has cooled and can be paid for.
   * @param {string} skill
   */
  ready(skill) {
    const cost = this.skills.get(skill)?.cost ?? Infinity;
    return Boolean(this.me?.alive && !this.me.cast && !this.cooldown(skill) && this.mana >= cost);
  }

  /**
   * @param {wire.Frame} frame
   * @param {(event: wire.Event) => void} [applied] Called after each event has taken effect.
   */
  applyFrame({ tick, events }, applied) {
    this.#keepTime(tick, false);
    // Every `switch` here passes over the events that it does not know.
    for (const event of /** @type {wire.Event[]} */ (events)) {
      if (event.ev === "welcome") {
        this.#tickSeconds = event.tick_seconds;
        this.#keepTime(tick, true);
      }
      this.#apply(event, this.#frameTime);
      applied?.(event);
    }
  }

  /**
   * Follows the frames that came soonest, so that a late one does not jerk every walker back.
   * @param {number} tick @param {boolean} afresh
   */
  #keepTime(tick, afresh) {
    this.#frameTime = tick * this.#tickSeconds;
    const late = this.now() - this.#frameTime;
    this.#clockOffset -= afresh || late < 0 || late > SLIP_SECONDS ? late : late * DRIFT_SHARE;
  }

  /** @param {wire.Event} event @param {number} time */
  #apply(event, time) {
    switch (event.ev) {
      case "welcome":
        return this.#startAfresh(event, time);
      case "reload":
        if (this.me) this.me.level = event.level;
        return this.#takeKit(event, time);
      case "appear":
        this.units.set(event.id, new Unit(event, time, () => this.now()));
        return;
      case "vanish":
        this.units.delete(event.id);
        return;
      case "cooldown":
        this.#cooldowns.set(event.skill, { start: time, end: time + event.seconds });
        return;
      case "damage":
      case "heal":
        return this.units.get(event.target)?.apply(event, time);
      case "zone":
        this.zone = event.zone;
        this.view = event.view;
        break;
      case "stat":
        if (event.id !== this.me?.id) break;
        this.#mana.follow("mana", event, time);
        if (Object.hasOwn(this.stats, event.stat)) this.stats[event.stat] = event.new;
    }
    if ("id" in event) this.units.get(event.id)?.apply(event, time);
  }

  /** @param {wire.WelcomeEvent} event @param {number} time */
  #startAfresh(event, time) {
    this.me = new Unit(event, time, () => this.now());
    this.zone = event.zone;
    this.units.clear();
    this.units.set(event.you, this.me);
    this.#takeKit(event, time);
    this.#mana.change(time, { value: event.mana });
    this.#cooldowns.clear();
    for (const { skill, seconds } of event.cooldowns) {
      this.#cooldowns.set(skill, { start: time, end: time + seconds });
    }
  }

  /** @param {wire.WelcomeEvent | wire.ReloadEvent} event @param {number} time */
  #takeKit({ view, hostile, stats, skills }, time) {
    this.view = view;
    this.hostile = hostile;
    this.stats = { ...stats };
    this.skills = new Map(skills.map((skill) => [skill.id, skill]));
    this.#mana.change(time, { maximum: stats.max_mana, regen: stats.mana_regen });
  }

  /** @param {(unit: Unit) => boolean} test */
  #living(test) {
    const me = this.me;
    const units = [...this.units.values()].filter((unit) => unit.alive && test(unit));
    return me ? units.sort((a, b) => me.distanceTo(a) - me.distanceTo(b)) : [];
  }
}
