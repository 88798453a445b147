// The zone from above. Drag to pan, scroll to zoom, click to choose a unit or mark a point.

import { byId, fitCanvas } from "../shared/dom.js";
import { clamp, number } from "../shared/format.js";
import { KIND_COLOURS } from "./colours.js";
import { drawGround } from "./map_ground.js";

const TAU = 2 * Math.PI;
const DOT = 6;
const PICK_PIXELS = 16;
const DRAG_PIXELS = 4;
const LABEL_GAP = 4;
const MAX_LABELS = 80;
const WORLD_METRES = 1e6;
const FOCUS_METRES = 90;
const GLIDE_SECONDS = 0.25;

export class ZoneMap {
  /** Whether the reader has used the map, which should then not move by itself. */
  touched = false;
  #canvas = byId("map");
  /** @type {any} */
  #view = { units: [] };
  #units = [];
  #shownAt = 0;
  #centre = [0, 0];
  /** Pixels to a metre. */
  #scale = 8;
  #marker = null;
  #frame = 0;
  #size = { width: 0, height: 0 };

  /** `choice` says which units are chosen. `onPoint` is told of a click on bare ground. */
  constructor(choice, onPoint) {
    this.choice = choice;
    this.onPoint = onPoint;
    this.#listen();
    new ResizeObserver(() => this.#redraw()).observe(this.#canvas);
  }

  /** Each unit glides from where it was last shown, so the map never shows a guess. */
  show(view) {
    const { units } = (this.#view = view);
    const before = new Map(this.#units.map((unit) => [unit.name, this.#position(unit)]));
    this.#units = units.map((unit) => ({ ...unit, from: before.get(unit.name) ?? unit.at }));
    this.#shownAt = performance.now();
    this.#redraw();
  }

  /** Within the world, which is all that the server takes. */
  get centre() {
    return this.#centre.map((each) => clamp(each, -WORLD_METRES, WORLD_METRES));
  }

  fit() {
    if (!this.#units.length) return;
    const [x, y, width, height] = this.#view.terrain?.bounds ?? [...this.#units[0].at, 0, 0];
    const points = [[x, y], [x + width, y + height], ...this.#units.map((unit) => unit.at)];
    const [[west, east], [south, north]] = [0, 1].map((axis) => {
      const values = points.map((point) => point[axis]).sort((a, b) => a - b);
      return [values[0], values.at(-1)];
    });
    const { clientWidth, clientHeight } = this.#canvas;
    this.#centre = [(west + east) / 2, (south + north) / 2];
    this.#scale =
      0.85 * Math.min(clientWidth / (east - west + 12), clientHeight / (north - south + 12));
    this.#redraw();
  }

  /** Comes close enough to tell a fight's units apart. */
  focus(unit) {
    this.#centre = unit.at;
    const close = this.#canvas.clientWidth / FOCUS_METRES;
    this.#scale = this.touched ? Math.max(this.#scale, close) : close;
    byId("follow").checked = true;
    this.#redraw();
  }

  #listen() {
    const canvas = this.#canvas;
    let press = null;
    for (const name of ["pointerdown", "wheel"]) {
      byId("chart").addEventListener(name, () => (this.touched = true), { passive: true });
    }
    canvas.onpointerdown = (event) => {
      press = { x: event.offsetX, y: event.offsetY, centre: this.#centre, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      if (!press) return;
      const [dx, dy] = [offsetX - press.x, offsetY - press.y];
      if (!(press.dragged ||= Math.hypot(dx, dy) > DRAG_PIXELS)) return;
      byId("follow").checked = false;
      this.#centre = [press.centre[0] - dx / this.#scale, press.centre[1] + dy / this.#scale];
      this.#redraw();
    };
    canvas.onpointerup = (event) => {
      if (press && !press.dragged) this.#click(event);
      press = null;
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const pointer = [event.offsetX, event.offsetY];
      const under = this.#toWorld(pointer);
      this.#scale = clamp(this.#scale * Math.exp(-Math.sign(event.deltaY) * 0.15), 1e-4, 80);
      const now = this.#toWorld(pointer);
      this.#centre = this.#centre.map((each, axis) => each + under[axis] - now[axis]);
      this.#redraw();
    };
    for (const id of ["sight", "leash", "follow"]) byId(id).onchange = () => this.#redraw();
    byId("fit").onclick = () => {
      byId("follow").checked = false;
      this.fit();
    };
  }

  #click({ offsetX, offsetY, shiftKey }) {
    const [x, y] = this.#toWorld([offsetX, offsetY]);
    const pixels = (unit) => Math.hypot(unit.at[0] - x, unit.at[1] - y) * this.#scale;
    const [nearest] = this.#units
      .filter((unit) => pixels(unit) < PICK_PIXELS)
      .sort((a, b) => pixels(a) - pixels(b));
    if (nearest)
      return shiftKey ? this.choice.togglePin(nearest.name) : this.choice.select(nearest.name);
    this.#marker = [x, y].map((each) => Math.round(10 * each) / 10);
    this.onPoint(this.#marker);
    this.#redraw();
  }

  #glide() {
    return clamp((performance.now() - this.#shownAt) / 1000 / GLIDE_SECONDS);
  }

  #position({ from, at }) {
    const share = this.#glide();
    return [from[0] + (at[0] - from[0]) * share, from[1] + (at[1] - from[1]) * share];
  }

  /** @param {number[]} point */
  #toScreen([x, y]) {
    const { width, height } = this.#size;
    return [
      width / 2 + (x - this.#centre[0]) * this.#scale,
      height / 2 - (y - this.#centre[1]) * this.#scale,
    ];
  }

  /** @param {number[]} point */
  #toWorld([x, y]) {
    const { width, height } = this.#size;
    return [
      this.#centre[0] + (x - width / 2) / this.#scale,
      this.#centre[1] - (y - height / 2) / this.#scale,
    ];
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { context, width, height } = fitCanvas(this.#canvas);
    this.#size = { width, height };
    const selected = this.#units.find((unit) => unit.name === this.choice.name);
    if (selected && byId("follow").checked) this.#centre = this.#position(selected);
    const places = new Map(
      this.#units.map((unit) => [unit.name, this.#toScreen(this.#position(unit))]),
    );
    const near = this.#units.filter((unit) => {
      const [x, y] = places.get(unit.name);
      return unit === selected || Math.max(-x, -y, x - width, y - height) < 100;
    });
    context.clearRect(0, 0, width, height);
    context.font = '11px Inter, system-ui, "Liberation Sans", sans-serif';
    const [left, top] = this.#toScreen([0, 0]);
    context.textAlign = "left";
    drawGround(context, new DOMMatrix([this.#scale, 0, 0, -this.#scale, left, top]), this.#view);
    this.#drawGrid(context);
    for (const unit of near)
      this.#drawRings(context, unit, places.get(unit.name), unit === selected);
    for (const unit of near) this.#drawLines(context, unit, places);
    for (const unit of near)
      this.#drawUnit(context, unit, places.get(unit.name), unit === selected);
    this.#drawLabels(context, selected ? [selected, ...near] : near, places);
    if (this.#marker) {
      const [x, y] = this.#toScreen(this.#marker);
      line(context, [x - 6, y], [x + 6, y], "#e9bd66");
      line(context, [x, y - 6], [x, y + 6], "#e9bd66");
    }
    const gliding = near.some(({ from, at }) => from[0] !== at[0] || from[1] !== at[1]);
    if (gliding && this.#glide() < 1) this.#redraw();
  }

  #drawGrid(context) {
    const { width, height } = this.#size;
    const decade = 10 ** Math.floor(Math.log10(60 / this.#scale));
    const step = decade * ([1, 2, 5].find((each) => each * decade * this.#scale >= 60) ?? 10);
    const [[west, north], [east, south]] = [this.#toWorld([0, 0]), this.#toWorld([width, height])];
    context.fillStyle = "#6b7688";
    context.textAlign = "left";
    for (let x = Math.ceil(west / step) * step; x < east; x += step) {
      const [across] = this.#toScreen([x, 0]);
      line(context, [across, 0], [across, height], "#ffffff0c");
      context.fillText(number(x + 0), across + 4, height - 6);
    }
    for (let y = Math.ceil(south / step) * step; y < north; y += step) {
      const [, down] = this.#toScreen([0, y]);
      line(context, [0, down], [width, down], "#ffffff0c");
      context.fillText(number(y + 0), 6, down - 4);
    }
  }

  #drawRings(context, unit, place, selected) {
    if (unit.kind === "player" || unit.state === "dead") return;
    if (byId("sight").checked && (unit.aggressive || selected)) {
      circle(context, place, unit.sight * this.#scale);
      context.fillStyle = unit.aggressive ? "#ffb34710" : "#0000";
      context.fill();
      outline(context, selected ? "#ffb347aa" : "#ffb34750", 1, unit.aggressive ? [] : [2, 4]);
    }
    if (byId("leash").checked && (selected || unit.state !== "idle")) {
      const home = this.#toScreen(unit.home);
      circle(context, home, unit.leash * this.#scale);
      outline(context, selected ? "#d79bffcc" : "#d79bff45", 1.2, [7, 5]);
      if (!selected) return;
      line(context, home, place, "#d79bff55", 1, [2, 4]);
      context.strokeRect(home[0] - 3, home[1] - 3, 6, 6);
    }
  }

  #drawLines(context, unit, places) {
    const place = places.get(unit.name);
    const corners = unit.walk ? [unit.walk.to, ...(unit.walk.via ?? [])] : [];
    const path = [place, ...corners.map((corner) => this.#toScreen(corner))];
    for (let leg = 1; leg < path.length; leg++) {
      line(context, path[leg - 1], path[leg], "#ffffff55", 1, [3, 4]);
    }
    if (places.has(unit.target) && unit.kind !== "player") {
      line(context, place, places.get(unit.target), KIND_COLOURS[unit.kind], 2);
    }
  }

  #drawUnit(context, unit, place, selected) {
    const [x, y] = place;
    const dead = unit.state === "dead";
    circle(context, [x, y], dead ? DOT - 2 : DOT - 1.5);
    context.fillStyle = dead ? "#4b5464" : KIND_COLOURS[unit.kind];
    context.fill();
    if (!dead) {
      context.beginPath();
      context.arc(x, y, DOT + 1, -TAU / 4, TAU * (unit.hp / unit.max_hp - 0.25));
      outline(context, `${KIND_COLOURS[unit.kind]}99`, 2);
      line(
        context,
        [x, y],
        [x + DOT * Math.cos(unit.facing), y - DOT * Math.sin(unit.facing)],
        "#0e131a",
        1.5,
      );
    }
    if (selected || this.choice.pins.has(unit.name)) {
      circle(context, [x, y], DOT + 5);
      outline(context, "#fff", 1.5, selected ? [] : [3, 3]);
    }
  }

  /** Each name takes the first free side of its unit, and is left out if there is none. */
  #drawLabels(context, units, places) {
    const chosen = [...new Set(units)].slice(0, MAX_LABELS);
    const taken = chosen.map(({ name }) => [
      places.get(name)[0] - DOT,
      places.get(name)[1] - DOT,
      2 * DOT,
    ]);
    for (const { name, state } of chosen) {
      const [[x, y], { width }] = [places.get(name), context.measureText(name)];
      const sides = [
        [x - width / 2, y - 25],
        [x + 14, y - 6],
        [x - 14 - width, y - 6],
        [x - width / 2, y + 13],
      ];
      const free = sides.find(([left, top]) =>
        taken.every(
          ([l, t, w]) =>
            left > l + w + LABEL_GAP || l > left + width + LABEL_GAP || Math.abs(top - t) >= 12,
        ),
      );
      if (!free) continue;
      taken.push([...free, width]);
      context.fillStyle = state === "dead" ? "#6b7688" : "#e9e6dd";
      context.fillText(name, free[0], free[1] + 10);
    }
  }
}

function circle(context, centre, radius) {
  const [x, y] = centre;
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
}

function outline(context, colour, width = 1, dashes = []) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.setLineDash(dashes);
  context.stroke();
  context.setLineDash([]);
}

/** @param {number[]} from @param {number[]} to */
function line(context, from, to, colour, width = 1, dashes = []) {
  // A steered walk ends a thousand kilometres away, and every dash of it would be worked out.
  const share = Math.min(1, 5000 / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1));
  context.beginPath();
  context.moveTo(...from);
  context.lineTo(from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share);
  outline(context, colour, width, dashes);
}
