// What is drawn on the ground and over the units to explain a fight: areas, fields, the player's
// path, who is selected, and who is after whom.

import { clamp } from "../shared/format.js";
import { placedPath } from "../shared/shapes.js";
import { skillLook } from "./looks.js";
import { TAU, chance, glow, oval, stroke } from "./paint.js";
import { SIDE_COLOURS, castShare, sideOf } from "./sprite.js";

const DANGER = "#ff3b30";
// A steered walk has no end worth showing.
const MAX_PATH_METRES = 300;

export class Marks {
  /** Whether each field is an enemy's, since its caster may be out of view by now. */
  #hostileFields = new WeakMap();
  /** Where each field was first seen. */
  #launches = new WeakMap();

  constructor(scene) {
    this.scene = scene;
    this.world = scene.world;
    this.camera = scene.camera;
  }

  /** Fills and outlines an area, or the inner `share` of it. */
  area(context, placed, colour, { fill = 0.12, edge = 0.7, share = 1 } = {}) {
    const path = this.camera.project(placedPath(placed, share));
    context.save();
    context.fillStyle = context.strokeStyle = colour;
    context.lineWidth = 2;
    context.globalAlpha = fill;
    context.fill(path);
    context.globalAlpha = edge;
    context.stroke(path);
    context.restore();
  }

  /** An enemy's area is red, and fills up as the cast nears its end. */
  telegraphs(context, time) {
    for (const telegraph of this.world.telegraphs()) {
      const { caster, skill, area } = telegraph;
      const { colour } = skillLook(skill);
      const hostile = this.#threatens(caster, area);
      const channelled = caster.cast.stage === "channel";
      this.area(context, telegraph, hostile ? DANGER : colour, hostile ? { fill: 0.2 } : {});
      if (hostile) {
        const share = channelled ? 1 : castShare(caster.cast, this.world.now());
        this.area(context, telegraph, DANGER, { fill: 0.28, edge: 0.4, share });
      }
      if (channelled && area.shape === "circle") this.#motes(context, telegraph, colour, time, -3);
    }
  }

  /** A field has its own colour, and an enemy's has a red edge. */
  fields(context, time) {
    for (const field of this.world.fields.values()) {
      const { colour } = skillLook(field.name);
      const fading = clamp(2 * (field.end - this.world.now()), 0.5);
      this.area(context, field, colour, { fill: 0.3 * fading });
      if (this.#isHostile(field)) this.area(context, field, DANGER, { fill: 0.1, edge: 1 });
      if (field.area.shape === "circle") this.#motes(context, field, colour, time, 0.7);
    }
  }

  /** A field that flies is a bolt, above its own shadow. */
  bolts(context) {
    const { camera } = this;
    for (const field of this.world.fields.values()) {
      const seen = this.#launches.get(field) ?? this.#launches.set(field, field.at).get(field);
      const [[x, y], [fromX, fromY]] = [camera.toScreen(field.at), camera.toScreen(seen)];
      const flown = Math.hypot(x - fromX, y - fromY);
      if (!flown) continue;
      const { colour } = skillLook(field.name);
      const height = 0.8 * camera.scale;
      for (let tail = 9; tail >= 0; tail--) {
        const back = Math.min(1, (8 * tail) / flown);
        const [atX, atY] = [x + (fromX - x) * back, y + (fromY - y) * back - height];
        glow(context, atX, atY, camera.scale * (0.8 - 0.06 * tail), colour, 1 - tail / 11);
      }
      oval(context, x, y - height, 5, 5, "#fffbe8");
    }
  }

  /** Where the player is walking, around any corners. */
  path(context) {
    const { me } = this.world;
    const { path } = me;
    if (!path.length || me.forced || me.distanceTo(path.at(-1)) > MAX_PATH_METRES) return;
    // From the goal, so that the dots stay where they are as the player walks.
    context.beginPath();
    for (const point of [...path.toReversed(), me.at]) {
      context.lineTo(...this.camera.toScreen(point));
    }
    context.setLineDash([3, 9]);
    context.lineDashOffset = 0;
    stroke(context, "#ffe29aaa", 3);
    context.setLineDash([]);
    this.camera.ring(context, path.at(-1), 0.35);
    stroke(context, "#ffe29aaa", 2);
  }

  /** The ring under a unit that is casting. */
  cast(context, sprite) {
    const { cast } = sprite.unit;
    const { colour } = skillLook(cast.skill);
    this.camera.groundPath(context, sprite.at, 0, () =>
      context.arc(0, 0, sprite.radius * 1.5, 0, TAU * castShare(cast, this.world.now())),
    );
    stroke(context, colour, 2);
    const [x, y] = this.camera.toScreen(sprite.at);
    glow(context, x, y, sprite.radius * this.camera.scale * 2, colour, 0.35);
  }

  ring(context, sprite, selected, time) {
    const colour = SIDE_COLOURS[sideOf(this.world, sprite.unit)];
    this.camera.ring(context, sprite.at, sprite.radius * 1.15);
    context.fillStyle = `${colour}22`;
    context.fill();
    stroke(context, `${colour}bb`, 1.5);
    for (let quarter = 0; selected && quarter < 4; quarter++) {
      this.camera.groundPath(context, sprite.at, time + (quarter * TAU) / 4, () =>
        context.arc(0, 0, sprite.radius * 1.15 + 0.25, 0, 1),
      );
      stroke(context, colour, 3);
    }
  }

  /** From a monster to its target: red if that is you. */
  threatLine(context, sprite, time) {
    const { unit } = sprite;
    const target = unit.kind !== "player" && unit.alive && this.world.units.get(unit.target);
    if (!target) return;
    const friendly = !this.world.isHostile(unit);
    const colour = target === this.world.me ? "#ff4a3a" : friendly ? "#7fd8ff" : "#ffb347";
    const goal = this.scene.sprite(target);
    const [dx, dy] = [goal.at[0] - sprite.at[0], goal.at[1] - sprite.at[1]];
    const length = Math.max(0.6, Math.hypot(dx, dy) - goal.radius * 0.8);
    const trace = (path) => this.camera.groundPath(context, sprite.at, Math.atan2(dy, dx), path);
    trace(() => {
      context.moveTo(0, 0);
      context.lineTo(length - 0.5, 0);
    });
    stroke(context, `${colour}45`, 9);
    context.setLineDash([9, 6]);
    context.lineDashOffset = -45 * time;
    stroke(context, colour, 2.5);
    context.setLineDash([]);
    trace(() => {
      for (const [back, side] of [
        [0, 0],
        [0.8, 0.45],
        [0.6, 0],
        [0.8, -0.45],
      ])
        context.lineTo(length - back, side);
    });
    context.fillStyle = colour;
    context.fill();
  }

  /** Over whoever an enemy's cast is aimed at. They close in as the cast nears its end. */
  crosshairs(context, { unit }, time) {
    const { world } = this;
    const victim = world.isHostile(unit) && world.units.get(unit.cast?.target);
    if (!victim || world.isHostile(victim)) return;
    const sprite = this.scene.sprite(victim);
    const radius = sprite.height * (0.8 - 0.3 * castShare(unit.cast, world.now()));
    context.save();
    context.translate(...sprite.chest);
    context.rotate(time);
    context.beginPath();
    for (let quarter = 0; quarter < 4; quarter++) {
      context.rotate(TAU / 4);
      context.moveTo(radius * Math.cos(0.45), -radius * Math.sin(0.45));
      context.arc(0, 0, radius, -0.45, 0.45);
      context.moveTo(radius - 7, 0);
      context.lineTo(radius + 7, 0);
    }
    stroke(context, "#1a0505aa", 5);
    stroke(context, "#ff3d6e", 2.5);
    context.restore();
  }

  /** An enemy's area that is only for its own side is no danger. */
  #threatens(caster, { affects }) {
    return this.world.isHostile(caster) && !["ally", "party"].includes(affects);
  }

  #isHostile(field) {
    const caster = this.world.units.get(field.source);
    if (caster) this.#hostileFields.set(field, this.#threatens(caster, field.area));
    return this.#hostileFields.get(field) ?? field.affects === "enemy";
  }

  /** Specks in a circle, which rise by `metres`, or fall from that far if it is negative. */
  #motes(context, { at, area: { size, inner = 0 } }, colour, time, metres) {
    for (let mote = 0; mote < Math.min(36, 3 * size ** 2); mote++) {
      const age = 1.3 * time + chance(mote, 0);
      const [angle, out] = [1, 2].map((which) => chance(mote, Math.floor(age), which));
      const reach = inner + (size - inner) * Math.sqrt(out);
      const [x, y] = this.camera.toScreen([
        at[0] + reach * Math.cos(TAU * angle),
        at[1] + reach * Math.sin(TAU * angle),
      ]);
      const share = metres < 0 ? 1 - (age % 1) : age % 1;
      glow(context, x, y - share * Math.abs(metres) * this.camera.scale, 7, colour, 1.2 - share);
    }
  }
}
