// Endless ground, painted from noise a tile at a time. Only the walls on it block.

import { clamp, hashText } from "../shared/format.js";
import { SLANT } from "./camera.js";
import { TAU, chance, glow, oval, stroke } from "./paint.js";
import { paintWalls } from "./terrain.js";

const TILE = 256;
const SAMPLE = 4;
const SPARE_TILES = 60;
// How far a detail may reach from its own square metre, and so into the next tile.
const REACH_METRES = 3;
// Details are drawn in units of this size.
const UNITS_PER_METRE = 30;

const ease = (share) => share * share * (3 - 2 * share);

function noise(x, y, salt) {
  const left = Math.floor(x);
  const top = Math.floor(y);
  const across = ease(x - left);
  const upper = between(chance(left, top, salt), chance(left + 1, top, salt), across);
  const lower = between(chance(left, top + 1, salt), chance(left + 1, top + 1, salt), across);
  return between(upper, lower, ease(y - top));
}

const between = (from, to, share) => from + (to - from) * share;
const mix = (a, b, share) => [
  between(a[0], b[0], share),
  between(a[1], b[1], share),
  between(a[2], b[2], share),
];

/** From 0 on grass to 1 on the trodden paths that wind through it. */
function bareness(x, y, salt) {
  const course = 0.8 * noise(x / 24, y / 24, salt) + 0.2 * noise(x / 7, y / 7, salt + 1);
  const ragged = 0.022 * (noise(x * 1.7, y * 1.7, salt + 2) - 0.5);
  return clamp((0.04 - Math.abs(course - 0.5) + ragged) * 55);
}

function stone(context, roll, colour) {
  const size = 3 + 8 * roll(20) ** 3;
  oval(context, 1, 1, size * 1.25, size * 0.5, "#00000038");
  context.beginPath();
  for (const [x, y] of [
    [-1, 0.1],
    [-0.8, -0.6],
    [-0.1, -1],
    [0.7, -0.7],
    [1, 0.1],
    [0, 0.35],
  ]) {
    context.lineTo(x * size, y * size * (0.7 + 0.4 * roll(21)));
  }
  context.fillStyle = colour;
  context.fill();
  oval(context, -0.15 * size, -0.5 * size, 0.5 * size, 0.22 * size, "#ffffff2b");
}

function tuft(context, roll) {
  context.beginPath();
  for (let blade = -2; blade <= 2; blade++) {
    const height = 5 + 7 * roll(30 + blade);
    context.moveTo(blade * 1.5 - 1, 0);
    context.quadraticCurveTo(blade * 1.7, -height / 2, blade * 3.2 + 1, -height);
    context.lineTo(blade * 1.5 + 1, 0);
  }
  context.fillStyle = ["#27502f99", "#6f9c4a99", "#8ab35577", "#2f5e3599"][Math.floor(4 * roll(5))];
  context.fill();
}

function flowers(context, roll) {
  const colour = ["#f6f1d8", "#f3cf5c", "#b9a2f0", "#f08f8f"][Math.floor(4 * roll(6))];
  for (let each = 0; each < 4; each++) {
    const [x, y] = [26 * roll(40 + each) - 13, 14 * roll(50 + each) - 7];
    oval(context, x, y + 3, 0.6, 3, "#24492b");
    oval(context, x, y, 2.1, 1.7, colour);
    oval(context, x, y, 0.7, 0.6, "#a8741f");
  }
}

function shrub(context, roll) {
  oval(context, 3, 2, 30, 10, "#0a1c1245");
  ["#1d4029", "#2a5733", "#3d7340", "#5b9250"].forEach((colour, layer) => {
    for (let leaf = 0; leaf < 11; leaf++) {
      const x = (roll(60 + leaf + 11 * layer) - 0.5) * (42 - 6 * layer) - layer;
      const y = -4 - 3.5 * layer - 10 * roll(110 + leaf + 11 * layer) + (x * x) / 70;
      oval(context, x, y, 9 - 2 * layer, 7 - 1.6 * layer, colour);
    }
  });
}

function bones(context, roll) {
  if (roll(7) < 0.35) {
    oval(context, 0, -3, 5, 4.2, "#b9b4a1");
    oval(context, 1, 1, 3, 2, "#b9b4a1");
    for (const x of [-0.8, 2.8]) oval(context, x, -2.5, 1.2, 1.4, "#1b1a22");
    return;
  }
  context.rotate(roll(8) * TAU);
  oval(context, 0, 0, 8, 1.1, "#a5a08f");
  for (const x of [-8, 8]) oval(context, x, 0, 1.6, 2.4, "#a5a08f");
}

function candles(context, roll) {
  glow(context, 0, -4, 70, "#ff9a3c", 0.3);
  for (const [x, y] of [
    [-6, -1],
    [5, -2],
    [0, 3],
  ]) {
    const height = 5 + 7 * roll(70 + x);
    context.fillStyle = "#e5d8b4";
    context.fillRect(x - 1.7, y - height, 3.4, height);
    oval(context, x, y - height - 2.5, 1.4, 2.8, "#ffd879");
    glow(context, x, y - height - 2, 9, "#ffb347", 0.7);
  }
}

function crystals(context, roll) {
  glow(context, 0, -4, 55, "#3fb8ff", 0.3);
  for (const lean of [-0.5, 0.6, 0]) {
    const height = 12 + 12 * roll(80 + 10 * lean);
    context.save();
    context.rotate(lean);
    context.fillStyle = lean ? "#4796cf" : "#8fdcff";
    context.fill(new Path2D(`M-2 0L-3.5 ${4 - height}L0 ${-height}L3.5 ${4 - height}L2 0Z`));
    context.restore();
  }
}

/** One flagstone covers two metres by two, and every other row is shifted. */
function flagstone(context, x, y, roll) {
  if (y % 2 || (x + y / 2) % 2) return;
  const [width, height] = [2 * UNITS_PER_METRE, 2 * UNITS_PER_METRE * SLANT];
  context.beginPath();
  context.roundRect(1, 1, width - 2, height - 2, 3);
  context.fillStyle =
    roll(9) < 0.5 ? `rgb(0 0 0 / ${0.3 * roll(10)})` : `rgb(190 200 255 / ${0.07 * roll(10)})`;
  context.fill();
  stroke(context, "#0c0c14aa", 2);
  context.fillStyle = "#ffffff12";
  context.fillRect(4, 2.5, width - 8, 1.5);
  if (roll(11) > 0.2) return;
  context.beginPath();
  for (let step = 0; step < 4; step++)
    context.lineTo(width * (0.3 + 0.4 * roll(12 + step)), 2 + step * 8);
  stroke(context, "#0c0c1488", 1);
}

const MEADOW = {
  mote: "#f4f0a0",
  colour(x, y, salt) {
    const lush = 0.65 * noise(x / 8, y / 8, salt + 3) + 0.35 * noise(x / 2, y / 2, salt + 4);
    const grass = mix([38, 78, 52], [98, 134, 66], lush);
    return mix(grass, mix([112, 92, 62], [150, 126, 84], lush), bareness(x, y, salt));
  },
  detail(context, x, y, roll, salt) {
    const [pick, bare] = [roll(3), bareness(x, y, salt)];
    if (bare > 0.3) return pick < 0.16 && stone(context, (n) => 0.55 * roll(n), "#8c7d68");
    if (pick < 0.012 && !bare) shrub(context, roll);
    else if (pick < 0.028) stone(context, roll, "#7f8781");
    else if (pick < 0.3 * noise(x / 5, y / 5, salt + 5) ** 3 + 0.03) flowers(context, roll);
    else if (pick < 0.75) tuft(context, roll);
  },
};

const CRYPT = {
  mote: "#7fe8d8",
  colour(x, y, salt) {
    const slab = mix([40, 40, 56], [70, 68, 86], noise(x / 4, y / 4, salt));
    return mix(slab, [44, 70, 60], clamp(3 * noise(x / 3, y / 3, salt + 1) - 2));
  },
  paving: flagstone,
  detail(context, x, y, roll) {
    if (roll(3) < 0.009) candles(context, roll);
    else if (roll(3) < 0.035) bones(context, roll);
    else if (roll(3) < 0.07) stone(context, roll, "#55556a");
  },
};

const CAVE = {
  mote: "#7fc8ff",
  colour(x, y, salt) {
    const height = 0.7 * noise(x / 5, y / 5, salt) + 0.3 * noise(x, y, salt + 1);
    return mix([34, 34, 44], [86, 76, 72], height);
  },
  detail(context, x, y, roll) {
    if (roll(3) < 0.012) crystals(context, roll);
    else if (roll(3) < 0.02) bones(context, roll);
    else if (roll(3) < 0.22) stone(context, roll, "#625c60");
  },
};

export class Ground {
  #tiles = new Map();
  #tilesAreFor = "";
  #biome = MEADOW;
  #salt = 0;
  #terrain = null;

  /** `zone` picks the kind of ground, and every instance of a zone has the same. */
  draw(context, camera, zone, ratio, terrain = null) {
    const [plan] = zone.toLowerCase().split(":");
    const wanted = `${plan} ${camera.scale} ${ratio}`;
    const onScreen = (camera.width / TILE + 2) * (camera.height / TILE + 2);
    if (wanted !== this.#tilesAreFor || terrain !== this.#terrain) {
      this.#tiles.clear();
      this.#terrain = terrain;
      this.#tilesAreFor = wanted;
      this.#salt = Math.floor(1000 * hashText(plan));
      const paved = /tomb|crypt|dungeon|castle|keep|hall|arena/.test(plan);
      this.#biome = paved ? CRYPT : /cave|mine|lair/.test(plan) ? CAVE : MEADOW;
    }
    const [left, top] = camera.origin;
    for (let row = Math.floor(-top / TILE); top + row * TILE < camera.height; row++) {
      for (let column = Math.floor(-left / TILE); left + column * TILE < camera.width; column++) {
        const key = `${column} ${row}`;
        const tile = this.#tiles.get(key) ?? this.#paint(column, row, camera.scale, ratio);
        // Set again, so that the map's first tile is the one unseen for longest.
        this.#tiles.delete(key);
        this.#tiles.set(key, tile);
        // A hair larger, since at a fractional pixel ratio the edges would show.
        const size = TILE + (Number.isInteger(ratio) ? 0 : 1);
        context.drawImage(tile, left + column * TILE, top + row * TILE, size, size);
      }
    }
    while (this.#tiles.size > onScreen + SPARE_TILES)
      this.#tiles.delete(this.#tiles.keys().next().value);
  }

  /** Specks of light that drift over the ground. */
  drawMotes(context, camera, time) {
    const [left, top] = camera.origin;
    const wrap = (value, size) => ((value % size) + size) % size;
    for (let mote = 0; mote < 22; mote++) {
      const x = wrap(
        left + 4000 * chance(mote, 1) + 9 * time + 20 * Math.sin(time / 2 + mote),
        camera.width,
      );
      const y = wrap(top + 4000 * chance(mote, 2) - 5 * time, camera.height);
      glow(context, x, y, 5, this.#biome.mote, 0.7 * Math.sin(0.9 * time + 2 * mote));
    }
  }

  #paint(column, row, scale, ratio) {
    const [biome, salt] = [this.#biome, this.#salt];
    const pixels = Math.ceil(TILE * ratio);
    const context = new OffscreenCanvas(pixels, pixels).getContext("2d", { alpha: false });
    context.scale(pixels / TILE, pixels / TILE);
    context.translate(-column * TILE, -row * TILE);
    const metres = (x, y) => [x / scale, y / scale / SLANT];

    // One sample beyond each edge, so that the smoothing agrees with the next tile's.
    const samples = TILE / SAMPLE + 2;
    const [left, top] = [column * TILE - SAMPLE, row * TILE - SAMPLE];
    const image = new ImageData(samples, samples);
    for (let index = 0; index < samples * samples; index++) {
      const [x, y] = [
        left + SAMPLE * (index % samples),
        top + SAMPLE * Math.floor(index / samples),
      ];
      const grain = 7 * chance(x, y) - 3.5;
      const [east, south] = metres(x, y);
      const [red, green, blue] = biome.colour(east, south, salt);
      image.data.set([red + grain, green + grain, blue + grain, 255], 4 * index);
    }
    const coarse = new OffscreenCanvas(samples, samples);
    coarse.getContext("2d").putImageData(image, 0, 0);
    context.drawImage(coarse, left, top, samples * SAMPLE, samples * SAMPLE);

    const [west, north] = metres(left, top).map((edge) => Math.floor(edge) - REACH_METRES);
    const [east, south] = metres(left + TILE, top + TILE).map((edge) => edge + REACH_METRES);
    const scatter = (draw, stray) => {
      for (let y = north; y < south; y++) {
        for (let x = west; x < east; x++) {
          const roll = (which) => chance(x, y, salt + which);
          const [atX, atY] = [x + stray * roll(1), y + stray * roll(2)];
          context.save();
          context.translate(atX * scale, atY * scale * SLANT);
          context.scale(scale / UNITS_PER_METRE, scale / UNITS_PER_METRE);
          draw(context, atX, atY, roll, salt);
          context.restore();
        }
      }
    };
    if ("paving" in biome) scatter(biome.paving, 0);
    scatter(biome.detail, 1);
    if (this.#terrain) paintWalls(context, this.#terrain, scale);
    return context.canvas;
  }
}
