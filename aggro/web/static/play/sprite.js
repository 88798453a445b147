// One unit on the screen: its eased position, its animation and its nameplate.

import { clamp } from "../shared/format.js";
import { nameOf, skillLabel } from "./catalog.js";
import { conditionsOf } from "./descriptions.js";
import { drawFigure, drawStill, figureHeight } from "./figures.js";
import { skillLook, unitLook } from "./looks.js";
import { glow, label, oval } from "./paint.js";

const BLOW_SECONDS = 0.38;
const FLASH_SECONDS = 0.1;
const FALL_SECONDS = 0.35;
// Beyond this a unit has jumped, and is not eased there.
const JUMP_METRES = 6;
const MAX_NAME_CHARS = 20;
export const SIDE_COLOURS = {
  me: "#ffe29a",
  ally: "#7fd8ff",
  enemy: "#ff6b5b",
  neutral: "#e6d98a",
};

export function sideOf(world, unit) {
  if (unit === world.me) return "me";
  if (world.isHostile(unit)) return "enemy";
  return unit.faction === world.me.faction ? "ally" : "neutral";
}

/** How full a cast's bar is. A channel's drains. */
export function castShare(cast, now) {
  const share = clamp((now - cast.start) / (cast.end - cast.start));
  return cast.stage === "channel" ? 1 - share : share;
}

export class Sprite {
  floats = 0;
  lastCast = null;
  #heading = 1;
  #gait = 0;
  #thrown = 0;
  #struck = -Infinity;
  #hurt = -Infinity;
  #died = -Infinity;
  #born = performance.now() / 1000;

  constructor(unit, camera) {
    this.unit = unit;
    this.camera = camera;
    this.look = unitLook(unit);
    this.at = unit.at;
  }

  get height() {
    return figureHeight(this.look) * this.camera.figureScale;
  }

  /** In metres. */
  get radius() {
    return this.look.size * (this.look.beast ? 1.1 : 0.8);
  }

  get chest() {
    const [x, y] = this.camera.toScreen(this.at);
    return [x, y - this.height / 2];
  }

  hear(event, time) {
    if (event.ev === "cast") this.lastCast = event;
    const released = event.ev === "cast" ? !event.seconds : event.outcome === "done";
    if (event.ev === "swing" || released) this.#struck = time;
    if (event.ev === "damage" && !event.buff) this.#hurt = time;
    if (event.ev === "death") this.#died = time;
  }

  advance(seconds) {
    const [[x, y], [toX, toY]] = [this.at, this.unit.at];
    const share = Math.hypot(toX - x, toY - y) > JUMP_METRES ? 1 : 1 - Math.exp(-22 * seconds);
    this.at = [x + (toX - x) * share, y + (toY - y) * share];
    const { moving, forced } = this.unit;
    const ease = Math.min(1, 14 * seconds);
    this.#gait += (Number(moving && !forced) - this.#gait) * ease;
    this.#thrown += (Number(forced) - this.#thrown) * ease;
    const east = Math.cos(this.unit.facing);
    if (Math.abs(east) > 0.1) this.#heading = Math.sign(east);
  }

  covers([x, y]) {
    const [middleX, middleY] = this.chest;
    const halfWidth = this.radius * this.camera.scale + 4;
    return Math.abs(x - middleX) < halfWidth && Math.abs(y - middleY) < this.height / 2 + 8;
  }

  draw(context, time, animated) {
    const { unit, look, camera } = this;
    const [x, y] = camera.toScreen(this.at);
    const fallen = unit.alive ? 0 : clamp((time - this.#died) / FALL_SECONDS);
    const blow = (time - this.#struck) / BLOW_SECONDS;
    const flash = time - this.#hurt < FLASH_SECONDS ? "#ffffff40" : null;
    const faint =
      unit.state === "returning" ||
      unit.states.has("untargetable") ||
      [...unit.buffs.keys()].some((key) => /stealth/.test(key));
    const shadow = this.radius * camera.scale * 0.8;
    context.save();
    context.globalAlpha = clamp(4 * (time - this.#born)) * (faint ? 0.55 : 1);
    oval(context, x, y, shadow, shadow * 0.4, "#00000050");
    if (unit.states.has("invulnerable"))
      glow(context, x, y - this.height / 2, this.height, "#ffe98c", 0.7);
    context.translate(x, y - 0.6 * camera.scale * this.#thrown);
    context.scale(camera.figureScale * this.#heading, camera.figureScale);
    context.rotate(-0.4 * this.#thrown);
    if (look.beast) {
      context.scale(1, 1 - 0.45 * fallen);
    } else {
      context.translate(20 * look.size * fallen, -4 * fallen);
      context.rotate(-1.5 * fallen ** 2);
    }
    const pose = {
      time: unit.alive ? time + unit.id : 0,
      stride: this.#gait * Math.sin((11 * time) / Math.sqrt(look.size) + unit.id),
      blow: unit.alive && blow < 1 ? Math.max(0, blow) : 0,
      casting: unit.cast && skillLook(unit.cast.skill).colour,
      wash: unit.alive ? flash : "#2c3038a0",
    };
    if (animated) drawFigure(context, look, pose);
    else drawStill(context, look);
    context.restore();
  }

  /** Where the nameplate would like to be: its middle, its foot and its size. */
  plateBox() {
    const [x, y] = this.camera.toScreen(this.at);
    const width = Math.round(52 * Math.max(1, this.look.size * 0.85));
    return {
      x: Math.round(x),
      y: Math.round(y - this.height - 4),
      width,
      height: 22 + (this.unit.cast ? 13 : 0) + (conditionsOf(this.unit).length ? 13 : 0),
    };
  }

  drawPlate(context, { x, y, width }, world, selected) {
    const { unit } = this;
    const side = sideOf(world, unit);
    const bar = (top, height, share, colour) => {
      context.fillStyle = selected ? "#fff3d0" : "#0b0a0ed9";
      context.fillRect(x - width / 2 - 1, top - 1, width + 2, height + 2);
      context.fillStyle = "#1c1a20";
      context.fillRect(x - width / 2, top, width, height);
      context.fillStyle = colour;
      context.fillRect(x - width / 2, top, width * clamp(share), height);
    };
    let foot = y;
    if (unit.cast) {
      bar(y - 10, 10, castShare(unit.cast, world.now()), "#b98630");
      label(context, skillLabel(unit.cast.skill), x, y - 1, "#fff", 11);
      foot -= 13;
    }
    bar(
      foot - 5,
      5,
      unit.hp / unit.maxHp,
      { enemy: "#e2483a", neutral: "#d6c45a" }[side] ?? "#56c774",
    );
    const letters = [...nameOf(unit)];
    const name =
      letters.length > MAX_NAME_CHARS
        ? `${letters.slice(0, MAX_NAME_CHARS).join("")}…`
        : nameOf(unit);
    const [condition] = conditionsOf(unit);
    if (condition) label(context, condition, x, foot - 23, "#ffe066", 11, 800);
    label(context, name, x, foot - 10, side === "enemy" ? "#ffc4bb" : SIDE_COLOURS[side], 11);
  }
}
