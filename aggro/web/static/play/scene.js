// Draws the world: the ground, the marks on it, the units from back to front, and their plates.

import { fitCanvas } from "../shared/dom.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { Ground } from "./ground.js";
import { skillLook } from "./looks.js";
import { TAU, chance, glow, stroke } from "./paint.js";
import { SIDE_COLOURS, Sprite, castShare, sideOf } from "./sprite.js";

const OFF_SCREEN_PIXELS = 200;
const MAX_FOREMOST = 30;
const MAX_LIFT_PIXELS = 70;

export class Scene {
  camera = new Camera();
  #ground = new Ground();
  #sprites = new WeakMap();
  #shown = [];
  #time = 0;

  /** `knownSkills` holds every player unit's, since an event does not tell a skill's area. */
  constructor(canvas, world, knownSkills) {
    this.canvas = canvas;
    this.world = world;
    this.knownSkills = knownSkills;
    this.effects = new Effects(this);
  }

  sprite(unit) {
    if (!this.#sprites.has(unit)) this.#sprites.set(unit, new Sprite(unit, this.camera));
    return this.#sprites.get(unit);
  }

  hear(event) {
    const unit = this.world.units.get(event.id ?? event.target);
    if (unit) this.sprite(unit).hear(event, performance.now() / 1000);
    this.effects.hear(event);
  }

  /** The unit under a point of the screen. The living come first, and yourself last. */
  unitAt(point) {
    const awkward = ({ unit }) => 2 * Number(!unit.alive) + Number(unit === this.world.me);
    const under = this.#shown.filter((sprite) => sprite.covers(point)).reverse();
    return under.sort((a, b) => awkward(a) - awkward(b))[0]?.unit ?? null;
  }

  /** Where a cast's area lies, if it has one that is known. */
  areaOf(sprite, { skill, target = null, at = null }) {
    const area = (this.world.skills.get(skill) ?? this.knownSkills.get(skill))?.area;
    if (!area) return null;
    const aim = this.world.units.get(target)?.at ?? at ?? sprite.at;
    const [dx, dy] = [aim[0] - sprite.at[0], aim[1] - sprite.at[1]];
    const facing = Math.hypot(dx, dy) > 0.1 ? Math.atan2(dy, dx) : sprite.unit.facing;
    return { area, facing, at: area.shape === "circle" ? aim : sprite.at };
  }

  draw({ selected, hovered, aim }) {
    const { camera, world } = this;
    const { context, width, height, ratio } = fitCanvas(this.canvas);
    const time = performance.now() / 1000;
    const sprites = [...world.units.values()].map((unit) => this.sprite(unit));
    for (const sprite of sprites) sprite.advance(time - this.#time);
    const foe = selected?.alive && selected.state === "combat" && world.isHostile(selected);
    camera.resize(width, height);
    camera.follow(this.sprite(world.me).at, foe ? selected.at : null, time - this.#time);
    this.#time = time;
    this.#shown = sprites
      .filter(({ chest: [x, y] }) => Math.max(-x, -y, x - width, y - height) < OFF_SCREEN_PIXELS)
      .sort((a, b) => a.unit.alive - b.unit.alive || b.at[1] - a.at[1]);

    this.#ground.draw(context, camera, world.zone, ratio);
    for (const sprite of sprites) if (sprite.unit.cast) this.#drawCast(context, sprite, time);
    this.effects.draw(context, "ground", time);
    if (aim) this.#drawArea(context, this.areaOf(this.sprite(world.me), aim), aim);
    for (const unit of new Set([world.me, hovered, selected])) {
      if (unit) this.#drawRing(context, this.sprite(unit), unit === selected, time);
    }
    for (const sprite of sprites) this.#drawThreatLine(context, sprite, time);
    const foremost = this.#foremost(selected);
    for (const sprite of this.#shown) sprite.draw(context, time, foremost.includes(sprite));
    this.effects.draw(context, "air", time);
    this.#ground.drawMotes(context, camera, time);
    this.#drawPlates(context, foremost, selected);
    for (const sprite of sprites) this.#drawCrosshairs(context, sprite, time);
    this.effects.draw(context, "text", time);
  }

  #drawRing(context, sprite, selected, time) {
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
  #drawThreatLine(context, sprite, time) {
    const { unit } = sprite;
    const target = unit.kind !== "player" && unit.alive && this.world.units.get(unit.target);
    if (!target) return;
    const friendly = !this.world.isHostile(unit);
    const colour = target === this.world.me ? "#ff4a3a" : friendly ? "#7fd8ff" : "#ffb347";
    const goal = this.sprite(target);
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
  #drawCrosshairs(context, { unit }, time) {
    const { world } = this;
    const victim = world.isHostile(unit) && world.units.get(unit.cast?.target);
    if (!victim || world.isHostile(victim)) return;
    const sprite = this.sprite(victim);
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

  #drawArea(context, place, { skill, at }) {
    const { colour } = skillLook(skill);
    if (place) this.camera.area(context, place.at, place.facing, place.area);
    else this.camera.ring(context, at, 1);
    context.save();
    context.fillStyle = colour;
    context.globalAlpha = 0.1;
    context.fill();
    context.globalAlpha = 0.6;
    stroke(context, colour, 1.5);
    context.restore();
  }

  #drawCast(context, sprite, time) {
    const { cast } = sprite.unit;
    const { colour } = skillLook(cast.skill);
    const share = castShare(cast, this.world.now());
    this.camera.groundPath(context, sprite.at, 0, () =>
      context.arc(0, 0, sprite.radius * 1.5, 0, TAU * share),
    );
    stroke(context, colour, 2);
    const [x, y] = this.camera.toScreen(sprite.at);
    glow(context, x, y, sprite.radius * this.camera.scale * 2, colour, 0.35);
    const place = this.areaOf(sprite, cast);
    if (!place) return;
    this.#drawArea(context, place, cast);
    if (cast.stage !== "channel" || place.area.shape !== "circle") return;
    for (let flake = 0; flake < 36; flake++) {
      const age = 1.6 * time + chance(flake, 0);
      const [angle, out] = [1, 2].map((which) => chance(flake, Math.floor(age), which));
      const reach = place.area.size * Math.sqrt(out);
      const [landX, landY] = this.camera.toScreen([
        place.at[0] + reach * Math.cos(TAU * angle),
        place.at[1] + reach * Math.sin(TAU * angle),
      ]);
      const above = (1 - (age % 1)) * this.camera.scale * 3;
      glow(context, landX - above / 4, landY - above, 7, colour, 0.3 + (age % 1));
    }
  }

  /** The units that matter most, which in a crowd are the only ones with plates and animation. */
  #foremost(selected) {
    const { world } = this;
    const tier = (unit) =>
      unit === selected || unit === world.me ? 0 : !unit.alive ? 3 : world.isHostile(unit) ? 1 : 2;
    return (
      this.#shown
        .map((sprite) => ({
          sprite,
          tier: tier(sprite.unit),
          metres: world.me.distanceTo(sprite.unit),
        }))
        .sort((a, b) => a.tier - b.tier || a.metres - b.metres)
        .slice(0, MAX_FOREMOST)
        // By id and not by distance, or plates would swap places as units move.
        .sort((a, b) => a.tier - b.tier || a.sprite.unit.id - b.sprite.unit.id)
        .map(({ sprite }) => sprite)
    );
  }

  /** Each plate is lifted clear of those before it, or left out if that would take it too far. */
  #drawPlates(context, sprites, selected) {
    const placed = [];
    for (const sprite of sprites.filter(({ unit }) => unit.alive)) {
      const box = sprite.plateBox();
      const highest = box.y - MAX_LIFT_PIXELS;
      const overlaps = (other) =>
        Math.abs(other.x - box.x) <= (other.width + box.width) / 2 + 2 &&
        box.y > other.y - other.height &&
        box.y - box.height < other.y;
      for (let other; (other = placed.find(overlaps)); ) box.y = other.y - other.height;
      if (box.y < highest) continue;
      placed.push(box);
      sprite.drawPlate(context, box, this.world, sprite.unit === selected);
    }
  }
}
