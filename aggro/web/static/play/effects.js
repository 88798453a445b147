// What flashes, flies and floats for a moment after an event.

import { number, title } from "../shared/format.js";
import { schoolColour, skillLook } from "./looks.js";
import { TAU, chance, glow, label, oval, stroke } from "./paint.js";

// A hidden tab draws nothing, and so would gather effects without end.
const MAX_EFFECTS = 300;

export class Effects {
  #running = [];
  #count = 0;

  constructor(scene) {
    this.scene = scene;
    this.world = scene.world;
    this.camera = scene.camera;
  }

  /** The layers are "ground", "air" and "text". */
  draw(context, layer, time) {
    this.#running = this.#running.filter((effect) => time < effect.start + effect.seconds);
    for (const effect of this.#running) {
      if (effect.layer !== layer || time < effect.start) continue;
      context.save();
      effect.draw(context, (time - effect.start) / effect.seconds);
      context.restore();
    }
  }

  hear(event) {
    const unit = this.world.units.get(event.id ?? event.target);
    if (event.ev === "field_end") this.ripple(event.at, 1.2, "#ffffff");
    if (event.ev === "welcome" || event.ev === "zone") this.#running = [];
    if (!unit) return;
    const sprite = this.scene.sprite(unit);
    switch (event.ev) {
      case "damage":
        return this.#damage(sprite, event);
      case "heal":
        if (!event.amount || event.cause) return;
        this.#sparks(sprite, "#7be38f", { rise: true });
        return this.#float(
          sprite,
          `+${number(event.amount)}`,
          "#86f09c",
          this.#mine(event) ? 19 : 13,
        );
      case "evade":
      case "immune":
      case "avoid":
        if (!this.#mine(event)) return;
        return this.#float(
          sprite,
          title(event.ev === "avoid" ? event.what : event.ev),
          "#d5dbe6",
          14,
        );
      case "projectile":
        return this.#projectile(sprite, event);
      case "cast":
        return event.seconds || this.#release(sprite, event);
      case "cast_end":
        if (event.outcome === "interrupted") this.#float(sprite, "Interrupted", "#ffb199", 13);
        return event.outcome === "done" && this.#release(sprite, sprite.lastCast ?? event);
      case "revive":
      case "teleport":
        this.#sparks(sprite, "#ffe98c", { rise: true });
        return this.ripple(unit.at, 2.5, "#ffe98c");
      case "move":
        return event.forced && this.ripple(event.at, 1.6, "#ffffff");
      case "level":
        this.#sparks(sprite, "#ffe98c", { rise: true });
        return this.#float(sprite, `Level ${event.level}`, "#ffe98c", 19);
      case "phase":
        return event.phase && this.ripple(unit.at, 12, "#c78bff");
      case "death":
        return this.#sparks(sprite, "#cfd6e2", { rise: true });
    }
  }

  ripple(at, metres, colour) {
    this.#add("ground", 0.55, (context, share) => {
      context.globalAlpha = 1 - share;
      this.camera.ring(context, at, metres * Math.sqrt(share));
      stroke(context, colour, 1 + 4 * (1 - share));
    });
  }

  #add(layer, seconds, draw, delay = 0) {
    if (this.#running.length >= MAX_EFFECTS) this.#running.shift();
    this.#running.push({ layer, seconds, draw, start: performance.now() / 1000 + delay });
  }

  #mine({ source, target }) {
    return [source, target].includes(this.world.me.id);
  }

  #damage(sprite, event) {
    // In a party's fight, the others' every poison tick would bury the player's own numbers.
    if (event.buff && !this.#mine(event)) return;
    const onMe = sprite.unit === this.world.me;
    const plain = event.school ? schoolColour(event.school) : event.skill ? "#ffe08a" : "#ffffff";
    const note = event.absorbed ? " absorbed" : event.blocked ? " blocked" : "";
    const text = number(event.amount) + (event.critical ? "!" : "");
    const pixels = (this.#mine(event) ? 21 : 13) * (event.critical ? 1.45 : 1);
    this.#float(sprite, text + (onMe ? note : ""), onMe ? "#ff7a6b" : plain, pixels);
    if (event.buff) return;
    const colour = event.skill ? skillLook(event.skill).colour : "#ffe9c2";
    this.#sparks(sprite, colour, { rise: false });
    if (!event.school) this.#slash(sprite, colour);
  }

  #float(sprite, text, colour, pixels) {
    // Each takes the next of five lanes, so that numbers that come together can all be read.
    const lane = [-1, 1, -0.5, 0.6, 1.5][sprite.floats++ % 5];
    const at = sprite.at;
    this.#add("text", 1.25, (context, share) => {
      const [x, y] = this.camera.toScreen(at);
      const pop = 1 + 0.6 * Math.max(0, 1 - 9 * share);
      context.globalAlpha = Math.min(1, 3 * (1 - share));
      context.translate(
        x + lane * (30 + 45 * Math.sqrt(share)),
        y - 0.6 * sprite.height - 55 * share,
      );
      context.scale(pop, pop);
      label(context, text, 0, 0, colour, Math.round(pixels), 800);
    });
  }

  #sparks(sprite, colour, { rise }) {
    const seed = this.#count++;
    this.#add("air", rise ? 0.9 : 0.4, (context, share) => {
      const [x, y] = sprite.chest;
      const reach = this.camera.scale;
      glow(context, x, y, reach * 1.3, colour, (rise ? 0.4 : 0.8) * (1 - share) ** 2);
      for (let spark = 0; spark < 8; spark++) {
        const [angle, speed] = [TAU * chance(seed, spark), 0.6 + chance(seed, spark, 1)];
        const dx = Math.cos(angle) * (rise ? 0.7 : 1.3 * speed * Math.sqrt(share));
        const dy = rise ? 0.9 - 1.7 * speed * share : Math.sin(angle) * speed * Math.sqrt(share);
        glow(context, x + dx * reach, y + dy * reach, reach / 5, colour, 1 - share ** 2);
      }
    });
  }

  #slash(sprite, colour) {
    const tilt = 2.4 * chance(this.#count++, 0) - 1.2;
    this.#add("air", 0.22, (context, share) => {
      const reach = this.camera.scale * (0.8 + 0.5 * share);
      context.translate(...sprite.chest);
      context.rotate(tilt);
      context.globalAlpha = 1 - share ** 2;
      context.beginPath();
      context.moveTo(-reach, 0);
      context.quadraticCurveTo(0, -0.7 * reach, reach, 0);
      context.quadraticCurveTo(0, -0.35 * reach, -reach, 0);
      context.fillStyle = colour;
      context.fill();
    });
  }

  #projectile(sprite, { skill, target, to, seconds }) {
    const { colour } = skillLook(skill);
    const aim = this.world.units.get(target);
    const goal = aim && this.scene.sprite(aim);
    this.#add("air", Math.max(0.1, seconds), (context, share) => {
      const [[x, y], [toX, toY]] = [sprite.chest, goal?.chest ?? this.camera.toScreen(to)];
      const step = 7 / Math.max(1, Math.hypot(toX - x, toY - y));
      for (let tail = 11; tail >= 0; tail--) {
        const part = Math.max(0, share - tail * step);
        const arch = 18 * Math.sin(Math.PI * part);
        const [atX, atY] = [x + (toX - x) * part, y + (toY - y) * part - arch];
        glow(context, atX, atY, this.camera.scale * (0.75 - 0.05 * tail), colour, 1 - tail / 13);
        if (!tail) oval(context, atX, atY, 4, 4, "#fffbe8");
      }
    });
  }

  /** A skill goes off, and its area flashes. */
  #release(sprite, cast) {
    const { colour } = skillLook(cast.skill);
    if (!cast.area) return this.ripple(sprite.at, sprite.look.size * 1.5, colour);
    const placed = this.scene.place(cast.area, sprite, cast);
    if (cast.area.fixed) placed.facing = cast.facing;
    if (cast.area.shape === "circle") this.ripple(placed.at, cast.area.size, colour);
    this.#add("ground", 0.45, (context, share) =>
      this.scene.marks.area(context, placed, colour, { fill: 0.35 * (1 - share), edge: 0 }),
    );
  }
}
