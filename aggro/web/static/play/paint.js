// Small canvas helpers for the figures, the effects and the scene.

export const TAU = 2 * Math.PI;
export const INK = "#17131c";

const glows = new Map();
const GLOW_PIXELS = 64;

/** A soft light, added to what is beneath it. */
export function glow(context, x, y, radius, colour, strength = 1) {
  if (!glows.has(colour)) {
    const sprite = new OffscreenCanvas(GLOW_PIXELS, GLOW_PIXELS).getContext("2d");
    const middle = GLOW_PIXELS / 2;
    const fade = sprite.createRadialGradient(middle, middle, 0, middle, middle, middle);
    fade.addColorStop(0, "#fff");
    fade.addColorStop(0.35, "#fff6");
    fade.addColorStop(1, "#fff0");
    sprite.fillStyle = fade;
    sprite.fillRect(0, 0, GLOW_PIXELS, GLOW_PIXELS);
    sprite.globalCompositeOperation = "source-in";
    sprite.fillStyle = colour;
    sprite.fillRect(0, 0, GLOW_PIXELS, GLOW_PIXELS);
    glows.set(colour, sprite.canvas);
  }
  const alpha = context.globalAlpha;
  context.globalCompositeOperation = "lighter";
  context.globalAlpha = alpha * Math.max(0, strength);
  context.drawImage(glows.get(colour), x - radius, y - radius, 2 * radius, 2 * radius);
  context.globalCompositeOperation = "source-over";
  context.globalAlpha = alpha;
}

export function oval(context, x, y, width, height, colour) {
  context.beginPath();
  context.ellipse(x, y, width, height, 0, 0, TAU);
  context.fillStyle = colour;
  context.fill();
}

export function stroke(context, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** Centred text with a dark edge, which can be read on any ground. */
export function label(context, text, x, y, colour, pixels, weight = 600) {
  context.font = `${weight} ${pixels}px Inter, system-ui, "Liberation Sans", sans-serif`;
  context.textAlign = "center";
  context.lineJoin = "round";
  context.strokeStyle = "#0b0a0ecc";
  context.lineWidth = 2 + pixels / 10;
  context.strokeText(text, x, y);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

/** A number from 0 to 1 that depends only on three whole numbers. */
export function chance(x, y, salt = 0) {
  let hash = Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(salt, 1274126177);
  hash = Math.imul(hash ^ (hash >>> 13), 1103515245);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822519);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}
