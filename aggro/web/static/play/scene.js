// Draws the world: the ground, the marks on it, the units from back to front, and their plates.

import { fitCanvas } from "../shared/dom.js";
import { Camera } from "./camera.js";
import { Effects } from "./effects.js";
import { Ground } from "./ground.js";
import { skillLook } from "./looks.js";
import { Marks } from "./marks.js";
import { Sprite } from "./sprite.js";
import { drawDoors, drawPortals } from "./terrain.js";

const SPOT = { shape: "circle", size: 1 };
const OFF_SCREEN_PIXELS = 200;
const MAX_FOREMOST = 30;
const MAX_LIFT_PIXELS = 70;

export class Scene {
  camera = new Camera();
  #ground = new Ground();
  #sprites = new WeakMap();
  #shown = [];
  #time = 0;

  constructor(canvas, world) {
    this.canvas = canvas;
    this.world = world;
    this.marks = new Marks(this);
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

  /** Where an area lies, when it is aimed at a `target` or `at` a point. */
  place(area, sprite, { target = null, at = null }) {
    const aim = at ?? this.world.units.get(target)?.at ?? sprite.at;
    const [dx, dy] = [aim[0] - sprite.at[0], aim[1] - sprite.at[1]];
    const facing = Math.hypot(dx, dy) > 0.1 ? Math.atan2(dy, dx) : sprite.unit.facing;
    return { area, facing, at: ["cone", "line"].includes(area.shape) ? sprite.at : aim };
  }

  draw({ selected, hovered, aim }) {
    const { camera, world, marks } = this;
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

    this.#ground.draw(context, camera, world.zone, ratio, world.terrain);
    if (world.terrain) drawPortals(context, camera, world.terrain, time);
    marks.fields(context, time);
    marks.telegraphs(context, time);
    for (const sprite of sprites) if (sprite.unit.cast) marks.cast(context, sprite);
    this.effects.draw(context, "ground", time);
    if (aim) this.#drawAim(context, aim);
    marks.path(context);
    for (const unit of new Set([world.me, hovered, selected])) {
      if (unit) marks.ring(context, this.sprite(unit), unit === selected, time);
    }
    for (const sprite of sprites) marks.threatLine(context, sprite, time);
    if (world.terrain) drawDoors(context, camera, world);
    const foremost = this.#foremost(selected);
    for (const sprite of this.#shown) sprite.draw(context, time, foremost.includes(sprite));
    marks.bolts(context);
    this.effects.draw(context, "air", time);
    this.#ground.drawMotes(context, camera, time);
    this.#drawPlates(context, foremost, selected);
    for (const sprite of sprites) marks.crosshairs(context, sprite, time);
    this.effects.draw(context, "text", time);
  }

  /** Where the skill that is being aimed would land. */
  #drawAim(context, { skill, at }) {
    const area = this.world.skills.get(skill)?.area ?? SPOT;
    const placed = this.place(area, this.sprite(this.world.me), { at });
    this.marks.area(context, placed, skillLook(skill).colour, { fill: 0.22 });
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
