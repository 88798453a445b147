// What a client knows only of its own unit: its stats, skills, resources and cooldowns.

import { Gauge } from "./motion.js";

/** @import * as wire from "./protocol.js" */
/** @import { Span } from "./motion.js" */

export class Kit {
  /** @type {Record<string, number>} */
  stats = {};
  /** @type {Map<string, wire.SkillDetails>} */
  skills = new Map();
  mana = new Gauge();
  /** @type {Map<string, Gauge>} */
  resources = new Map();

  /** @type {Map<string | null, Span>} By skill, and under null for the global cooldown. */
  #cooldowns = new Map();
  /** @type {Map<string | null, number[]>} By skill: when each spent charge is back. */
  #recharges = new Map();

  /** @param {string} skill @param {number} time @returns {Span | null} */
  cooldown(skill, time) {
    const own = this.#cooldowns.get(skill);
    const shared = this.skills.get(skill)?.global_cooldown ? this.#cooldowns.get(null) : undefined;
    const last = shared && (!own || shared.end > own.end) ? shared : own;
    return last && last.end > time ? last : null;
  }

  /** @param {string} skill @param {number} time */
  charges(skill, time) {
    const most = this.skills.get(skill)?.charges ?? 1;
    const spent = (this.#recharges.get(skill) ?? []).filter((back) => back > time).length;
    return most > 1 ? Math.max(0, most - spent) : null;
  }

  /** @param {string} skill @param {number} time */
  ready(skill, time) {
    const details = this.skills.get(skill);
    if (!details || this.cooldown(skill, time)) return false;
    return Object.entries({ mana: details.cost, ...details.costs }).every(([name, due]) => {
      const gauge = name === "mana" ? this.mana : this.resources.get(name);
      return gauge !== undefined && Math.round(gauge.read(time)) >= due;
    });
  }

  /** @param {wire.Event} event @param {number} time */
  apply(event, time) {
    switch (event.ev) {
      case "welcome":
        this.#replace(event, time);
        this.mana.change(time, { value: event.mana });
        this.#cooldowns.clear();
        this.#recharges.clear();
        for (const cooldown of event.cooldowns) this.#cool(cooldown, time);
        break;
      case "reload":
        return this.#replace(event, time);
      case "cooldown":
        return this.#cool(event, time);
      case "resource":
        this.resources.get(event.resource)?.change(time, { value: event.new });
        break;
      case "stat":
        this.mana.follow("mana", event, time);
        if (Object.hasOwn(this.stats, event.stat)) this.stats[event.stat] = event.new;
    }
  }

  /** @param {wire.WelcomeEvent | wire.ReloadEvent} kit @param {number} time */
  #replace({ stats, skills, resources = {} }, time) {
    this.stats = { ...stats };
    this.skills = new Map(skills.map((skill) => [skill.id, skill]));
    this.mana.change(time, { maximum: stats.max_mana, regen: stats.mana_regen });
    this.resources = new Map();
    for (const [name, { value, max, regen }] of Object.entries(resources)) {
      this.resources.set(name, new Gauge().change(time, { value, maximum: max, regen }));
    }
  }

  /** @param {wire.CooldownInProgress} cooldown @param {number} time */
  #cool({ skill, seconds, recharges = [] }, time) {
    this.#recharges.set(
      skill,
      recharges.map((left) => time + left),
    );
    this.#cooldowns.set(skill, { start: time, end: seconds && time + seconds });
  }
}
