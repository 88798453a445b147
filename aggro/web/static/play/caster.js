// From pressing a skill to its `cast`: choosing the target, walking into range, and waiting a turn.

import { distance } from "../client/motion.js";
import { nameOf, skillLabel } from "./catalog.js";
import { whyRefused } from "./refusals.js";

// A skill that is pressed this soon before it is ready waits its turn, and is not refused.
const QUEUE_SECONDS = 0.8;
// How far inside a skill's range to walk, since the target may be moving too.
const RANGE_SHARE = 0.92;
const REPATH_SECONDS = 0.4;

/** A skillshot, which goes from its caster towards the pointer, however far away that is. */
export const isDirected = ({ targets, area }) =>
  targets === "ground" && ["line", "cone"].includes(area?.shape);

/** By resource, with mana among them. */
export const costsOf = (skill) =>
  Object.entries({ mana: skill.cost, ...skill.costs }).filter(([, amount]) => amount > 0);

/** A resource of which the player has too little for this skill, if there is one. */
export function lacking(world, skill) {
  const held = (name) => (name === "mana" ? world.mana : (world.resources.get(name)?.value ?? 0));
  return costsOf(skill).find(([name, amount]) => held(name) < amount)?.[0];
}

export class Caster {
  /** The ground skill that is waiting for a click. */
  aiming = null;
  /** The cast that is waiting for its cooldown, or for the walk into range. */
  #intent = null;
  /** The skill whose key or button is down. */
  #held = null;
  #charging = null;

  constructor(controls) {
    this.controls = controls;
    this.world = controls.world;
  }

  /** The skill that is being aimed, or is waiting its turn. */
  get pending() {
    return this.aiming ?? this.#intent?.skill ?? null;
  }

  /** Forgets the waiting cast, since the player has given another order. */
  drop() {
    this.#intent = null;
  }

  press(id) {
    const skill = this.world.skills.get(id);
    if (!skill) return;
    const confirmed = this.aiming === id;
    this.aiming = null;
    this.#held = id;
    if (!this.world.me.alive) return this.controls.complain(whyRefused({ code: "dead" }));
    if (skill.targets !== "ground") {
      const target = this.#targetFor(skill);
      if (target) this.#intend(skill, { target: target.id });
    } else if (confirmed) {
      this.#intend(skill, { at: this.controls.aimPoint });
    } else {
      this.aiming = id;
    }
  }

  /** With no id, it lets go of whatever is held. */
  release(id = this.#held) {
    if (this.#held === id) this.#held = null;
    if (this.#charging === null || this.#charging !== id) return;
    this.#charging = null;
    this.controls.send({ op: "release" });
  }

  /** Carries the waiting cast a step further. */
  advance() {
    const [intent, { world, controls }] = [this.#intent, this];
    if (!intent) return;
    const { skill, aim } = intent;
    const details = world.skills.get(skill);
    const target = world.units.get(aim.target);
    if (details && isDirected(details)) aim.at = this.#within(details.range / 2, aim.at);
    const goal = aim.at ?? target?.at;
    if (!details || !goal || (target && !target.alive && details.targets !== "dead_ally")) {
      return this.drop();
    }
    // The server judges the range, and the predicted walk may be ahead of its own.
    const gap = distance(world.me.serverAt, goal);
    const walks = world.me.alive && !controls.steering;
    if (walks && gap > details.range * (intent.walked ? RANGE_SHARE : 1)) {
      if (world.now() - (intent.walked ?? -Infinity) < REPATH_SECONDS) return;
      intent.walked = world.now();
      return controls.send({ op: "move", to: goal });
    }
    const wait = this.#secondsUntilReady(skill);
    if (intent.walked) controls.send({ op: "steer", direction: [0, 0] });
    intent.walked = null;
    if (wait > 0 && wait < QUEUE_SECONDS) return;
    this.drop();
    controls.send({ op: "cast", skill, ...aim }, (refused) => this.#refused(refused, intent));
    if (details.charge) {
      this.#charging = skill;
      // It was let go while it waited its turn.
      if (this.#held !== skill) this.release(skill);
    }
    if (details.targets === "enemy" && world.stats.attack > 0 && world.me.alive) {
      const chase = gap <= world.stats.attack_range && walks && !details.cast_time;
      controls.send({ op: "attack", target: aim.target, chase });
    }
  }

  #refused(refused, intent) {
    const { world, controls } = this;
    const skill = world.skills.get(intent.skill);
    const lack = refused.code === "not_enough_resource" && skill && lacking(world, skill);
    controls.complain(lack ? `Not enough ${lack}` : whyRefused(refused));
  }

  /** The point itself, or as far towards it as `metres` go. */
  #within(metres, point) {
    const { me } = this.world;
    const share = Math.min(1, metres / me.distanceTo(point));
    return me.at.map((own, axis) => own + (point[axis] - own) * share);
  }

  #secondsUntilReady(skill) {
    const { world } = this;
    const cooling = (world.cooldown(skill)?.end ?? 0) - world.now();
    // A bar that is full has not ended until the server says so.
    return Math.max(cooling, world.me.cast ? Math.max(0.01, world.me.cast.end - world.now()) : 0);
  }

  #intend(skill, aim) {
    if (this.#secondsUntilReady(skill.id) >= QUEUE_SECONDS) {
      const code = this.world.me.cast ? "casting" : "on_cooldown";
      return this.controls.complain(whyRefused({ code }));
    }
    this.#intent = { skill: skill.id, aim, walked: null };
    this.advance();
  }

  /** Where there is none, the player is told why. */
  #targetFor({ id, targets }) {
    const { world, controls } = this;
    const { selected, complain } = controls;
    const allied = (unit) => unit?.faction === world.me.faction;
    switch (targets) {
      case "enemy":
        return controls.enemy() ?? complain("No enemy in sight");
      case "ally":
        if (!allied(selected)) return world.me;
        return selected.alive
          ? selected
          : complain(`${nameOf(selected)} has fallen, and ${skillLabel(id)} is for the living`);
      case "dead_ally":
        return (
          [selected, ...world.units.values()].find((unit) => allied(unit) && !unit.alive) ??
          complain("No fallen ally in sight")
        );
      default:
        return world.me;
    }
  }
}
