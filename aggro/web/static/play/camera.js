import { clamp } from "../shared/format.js";
import { transformed } from "../shared/shapes.js";

/** The ground is seen at a slant, so a metre to the north is shorter than one to the east. */
export const SLANT = 0.64;
const FIGURE_UNITS_PER_METRE = 23;

export class Camera {
  at = [0, 0];
  width = 0;
  height = 0;
  /** Pixels to a metre. */
  scale = 30;
  #zoom = 1;
  #lean = [0, 0];

  resize(width, height) {
    this.width = width;
    this.height = height;
    this.scale = Math.round(this.#zoom * clamp(Math.min(width / 38, height / 23), 18, 56));
  }

  /** Keeps to the player, and leans towards their foe so that the fight is in the middle. */
  follow([x, y], foe, seconds) {
    const toFoe = foe ? [foe[0] - x, foe[1] - y] : [0, 0];
    const most = this.width / this.scale / 7;
    const share = Math.min(0.4, most / (Math.hypot(...toFoe) || 1));
    const ease = 1 - Math.exp(-2 * seconds);
    this.#lean = this.#lean.map((lean, axis) => lean + (share * toFoe[axis] - lean) * ease);
    this.at = [x + this.#lean[0], y + this.#lean[1]];
  }

  zoomBy(factor) {
    this.#zoom = clamp(this.#zoom * factor, 0.45, 1.7);
  }

  /** Pixels to one unit of a figure's drawing. */
  get figureScale() {
    return this.scale / FIGURE_UNITS_PER_METRE;
  }

  /** Where the world's origin is on the screen: on a whole pixel, so that the ground stays sharp. */
  get origin() {
    return [
      Math.round(this.width / 2 - this.at[0] * this.scale),
      Math.round(this.height * 0.56 + this.at[1] * this.scale * SLANT),
    ];
  }

  toScreen([x, y]) {
    const [left, top] = this.origin;
    return [left + x * this.scale, top - y * this.scale * SLANT];
  }

  toWorld([x, y]) {
    const [left, top] = this.origin;
    return [(x - left) / this.scale, (top - y) / this.scale / SLANT];
  }

  /** Makes a path with `trace`, in metres on the ground, from `at` and turned by `facing`. */
  groundPath(context, at, facing, trace) {
    context.save();
    context.translate(...this.toScreen(at));
    context.scale(this.scale, -this.scale * SLANT);
    context.rotate(facing);
    context.beginPath();
    trace();
    context.restore();
  }

  ring(context, at, metres) {
    this.groundPath(context, at, 0, () => context.arc(0, 0, metres, 0, 2 * Math.PI));
  }

  /** A path in the world's metres, as it lies on the screen. */
  project(path) {
    const [left, top] = this.origin;
    return transformed(path, new DOMMatrix([this.scale, 0, 0, -this.scale * SLANT, left, top]));
  }
}
