// Draws a unit from its look. A figure faces right, with its feet at the origin and y downwards.

import { INK, glow } from "./paint.js";

const METAL = "#dfe6ee";
const GOLD = "#f0c65e";
const WOOD = "#80582f";
const LEATHER = "#4a3222";
const SHADE = "#0000002e";
const SHINE = "#ffffff45";

const STILL_SHARPNESS = 2;

const paths = new Map();
const stills = new Map();
const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** How far above its feet a figure ends, in its own units. */
export function figureHeight(look) {
  const headgear = look.head?.some((part) => ["hat", "crown", "helm", "feathers"].includes(part));
  return look.size * (look.beast ? 35 : headgear ? 59 : 51);
}

class Pen {
  constructor(context, wash) {
    this.context = context;
    this.wash = wash;
  }

  /** Fills an SVG path, with no outline. */
  flat(outline, colour) {
    if (!paths.has(outline)) paths.set(outline, new Path2D(outline));
    for (const style of this.wash && colour.length !== 9 ? [colour, this.wash] : [colour]) {
      this.context.fillStyle = style;
      this.context.fill(paths.get(outline));
    }
  }

  shape(outline, colour) {
    this.flat(outline, colour);
    this.context.stroke(paths.get(outline));
  }

  joint(x, y, angle, draw) {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate(angle);
    draw();
    this.context.restore();
  }
}

/**
 * In the pose, `stride` is -1 to 1, `blow` runs from 0 to 1 through an attack, `casting` is the
 * colour of a spell, and `wash` is a translucent colour laid over the figure.
 */
export function drawFigure(context, look, pose) {
  const { time = 0, stride = 0, blow = 0, casting = null, wash = null } = pose;
  const lunge = Math.sin(Math.PI * blow);
  context.save();
  context.scale(look.size, look.size);
  context.translate(5 * lunge, 0);
  context.strokeStyle = INK;
  context.lineWidth = 1.25 / Math.sqrt(look.size);
  context.lineJoin = "round";
  const bob = 0.5 * Math.sin(2.4 * time) - 1.6 * Math.abs(stride);
  const motion = { time, stride, blow, lunge, bob, casting };
  (look.beast ? drawBeast : drawPerson)(new Pen(context, wash), look, motion);
  context.restore();
}

/** A figure at rest, from a picture that is painted once. It costs far less, for crowds. */
export function drawStill(context, look) {
  const [reach, height] = [40 * look.size, 70 * look.size];
  if (!stills.has(look)) {
    const still = new OffscreenCanvas(2 * reach * STILL_SHARPNESS, (height + 4) * STILL_SHARPNESS);
    const painter = still.getContext("2d");
    painter.scale(STILL_SHARPNESS, STILL_SHARPNESS);
    painter.translate(reach, height);
    drawFigure(painter, look, {});
    stills.set(look, still);
  }
  context.drawImage(stills.get(look), -reach, -height, 2 * reach, height + 4);
}

function drawPerson(pen, look, { time, stride, blow, lunge, bob, casting }) {
  const wide = 8 * look.girth;
  if (look.cape) {
    pen.joint(-2, bob - 33, 0.05 * Math.sin(2 * time) + 0.25 * Math.abs(stride), () =>
      pen.shape("M-5 0Q-13 12-14 29L-8 27-3 30 2 27 7 28 6 0Z", look.cape),
    );
  }
  for (const side of [1, -1]) {
    pen.joint(side * wide * 0.45, -14, 0.6 * side * stride, () => {
      pen.shape("M-3-1H3L2.6 9H-2.6Z", look.legs ?? "#39333f");
      pen.shape("M-3.2 7H3V10.5Q6.5 11 6.5 14H-3.2Z", LEATHER);
    });
  }
  pen.joint(0, bob, 0.14 * lunge, () => {
    // The weapon is drawn back, and then falls fast.
    const swing = blow
      ? blow < 0.25
        ? -4.4 * blow
        : 2 * Math.sin(Math.PI * Math.sqrt((blow - 0.25) / 0.75))
      : 0;
    const raised = casting ? -0.7 + 0.06 * Math.sin(9 * time) : 0;
    pen.joint(wide - 2, -29, 0.4 * swing + raised - 0.2 * stride, () => {
      pen.shape("M-2-2 3-3 9 6 5 9Z", look.cloth);
      const tilt =
        (look.weapon === "staff" || look.weapon === "spear" ? 0.08 : 0.45) - 0.8 * raised;
      pen.joint(7.5, 7.5, tilt + 0.5 * swing, () => {
        WEAPONS[look.weapon](pen, look);
        pen.shape(disc(0, 0, 2.7), look.skin);
        if (casting) glow(pen.context, 0, -26, 17 + 3 * Math.sin(14 * time), casting);
      });
    });
    drawTorso(pen, look);
    pen.joint(1, -40, 0, () => drawHead(pen, look));
    pen.joint(1 - wide, -29, 0.4 * stride, () => drawNearArm(pen, look));
  });
}

function drawTorso(pen, look) {
  pen.context.save();
  pen.context.scale(look.girth, 1);
  if (look.robe) {
    pen.shape("M-7-32Q0-36 7-32L11-2Q0 2-11-2Z", look.cloth);
    pen.flat("M-7-32-3-33-5 0-11-2Z", SHADE);
    if (look.tabard) pen.flat("M0-33H4L6-1H0Z", look.tabard);
  } else {
    pen.shape("M-8-32Q0-36 8-32Q9.5-22 7.5-12Q0-9-7.5-12Q-9-22-8-32Z", look.cloth);
    pen.flat("M-8-32-3-33Q-5-22-3-11L-7.5-12Q-9-22-8-32Z", SHADE);
    if (look.tabard) pen.shape("M-2.5-33H5.5V-9L1.5-6-2.5-9Z", look.tabard);
  }
  if (look.ribs)
    pen.flat("M-5-31H7V-29H-5ZM-4-27H6.5V-25H-4ZM-3-23H5.5V-21H-3ZM0-33H2V-18H0Z", look.skin);
  if (look.strap) pen.flat("M-7-32-4-33.5 8-19 5-17Z", LEATHER);
  pen.shape("M-8.3-19Q0-17 8.3-19V-15.5Q0-13.5-8.3-15.5Z", LEATHER);
  pen.flat("M0-18H3.5V-14.5H0Z", GOLD);
  pen.context.restore();
}

function drawNearArm(pen, look) {
  pen.shape("M-3-2H3L2 10H-3.5Z", look.cloth);
  if (look.offhand) pen.joint(-1, 11, 1.9, () => WEAPONS.dagger(pen));
  pen.shape(disc(-0.7, 11, 2.7), look.skin);
  if (look.pauldron) {
    pen.shape("M-6 2Q-6-6 0-6T6 2Q0 0-6 2Z", look.pauldron);
    pen.flat("M-3-3Q0-6 3-3Z", SHINE);
  }
  if (look.shield) {
    pen.shape("M-8 3 0 0 8 3V12Q7 20 0 24Q-7 20-8 12Z", METAL);
    pen.flat("M-6 4.5 0 2.3 6 4.5V12Q5 18.5 0 21.5Q-5 18.5-6 12Z", look.shield);
    pen.flat("M0 5 3.5 11 0 18-3.5 11Z", GOLD);
  }
}

function drawHead(pen, look) {
  pen.shape(disc(0, 0, 8), look.skin);
  pen.flat("M-2-7.7A8 8 0 0 0 0 8Q-7 1-2-7.7Z", SHADE);
  pen.flat("M1-1.5h1.7v3.2H1ZM5-1.5h1.6v3.2H5Z", INK);
  for (const part of look.head) HEADS[part](pen, look);
}

const HEADS = {
  hair(pen, look) {
    pen.shape("M-8 4Q-12-5-6-9L-7-12-2-10 2-13 3-9.5 9-9 7.5-3 2-4.5-3-3-4 3Z", look.hood);
    pen.flat("M-8.5-4.5 7.5-5.5V-3.3L-8.5-2Z", "#d9483b");
  },
  helm(pen, look) {
    pen.shape("M0-8Q-1-18-9-16Q-15-13-14-4Q-10-11-4-8Z", look.plume);
    pen.shape("M-8.5 7V-2Q-8-10 0-10T9-2V6L3 9Z", "#c5cfdb");
    pen.flat("M-8.5 7V-2Q-8-9-2-10Q-5-3-3 8Z", SHADE);
    pen.flat("M-1-2H9V.6H5.5V6H3.3V.6H-1Z", INK);
    pen.flat("M1-8Q6-7.5 7-4H3Z", SHINE);
  },
  hood(pen, look) {
    pen.shape("M8.5-2Q9-11-1-11L-12-9Q-9-5-10.5 2Q-11 9-3 10L7 9Q-3 7-2.5-1Q0-6 8.5-2Z", look.hood);
    pen.flat("M-12-9Q-9-5-10.5 2Q-11 9-3 10Q-9 2-5-10Z", SHADE);
  },
  mask: (pen) => pen.shape("M-2 2.5H8Q7 8 2 9.5Q-2 7-2 2.5Z", "#262a33"),
  beard: (pen) => pen.shape("M-3 2Q3 5 8 2.5Q8 10 3 15Q-3 10-3 2Z", "#eceaf2"),
  hat(pen, look) {
    pen.shape("M-7-5Q-4-13-4-17L-11-18Q-3-24 2-18L8-5Z", look.hood);
    pen.flat("M-6-8.5H6.5L7.5-6H-7Z", GOLD);
    pen.shape("M-14-3Q0-10 14-4Q0-1-14-3Z", look.hood);
  },
  skull(pen, look) {
    pen.shape("M-1 6H6.5V10.5H-1ZM1.5 7V10.5M4 7V10.5", look.skin);
    pen.flat(disc(1, 0, 2.4) + disc(5.9, 0, 1.9) + "M3.8 2.5 4.8 5H2.8Z", INK);
    pen.flat(disc(1.3, 0, 0.9) + disc(6, 0, 0.8), look.glow);
    glow(pen.context, 3.5, 0, 7, look.glow, 0.55);
  },
  crown(pen) {
    pen.shape("M-8-4-10-15-5-10.5-2.5-17 1-11 4.5-17 6-10.5 10-15 8-4Q0-6-8-4Z", GOLD);
    pen.flat(disc(1, -7.7, 1.4), "#d3304f");
  },
  ears(pen, look) {
    pen.shape("M-5-3-18-7Q-14 3-5 3", look.skin);
    pen.shape("M7 0 12.5 3.5 7 4", look.skin);
  },
  feathers(pen) {
    pen.shape("M-3-7Q-12-12-10-19Q-3-16-3-7ZM3-7Q3-16 9-18Q10-11 3-7Z", "#e2573f");
    pen.shape("M0-7Q-5-15-1-21Q4-15 0-7Z", GOLD);
  },
  tusks(pen, look) {
    pen.shape("M-3-7.5Q-8-15 0-13Q3-11 1-8Z", "#3b2c22");
    pen.flat("M-.5-3.8 3.5-2 8-3.8V-2.3L3.5-.8-.5-2.3Z", INK);
    pen.shape("M-3 4H9Q10 11 3 11T-3 4Z", look.skin);
    pen.shape("M-1 5-1 0.5 1.7 5ZM6 5 9 .5 8.5 5Z", "#fff8e2");
  },
  horns: (pen) => pen.shape("M-6-4Q-14-8-10-16Q-8-9-2-7.5ZM3-7.5Q8-9 9-16Q14-8 7-4Z", "#efe4c6"),
};

function blade(pen, length, width) {
  pen.shape(`M-1.2-3H1.2V6H-1.2Z`, LEATHER);
  pen.shape(`M${-width} -4V${4 - length}L0 ${-length}L${width} ${4 - length}V-4Z`, METAL);
  pen.flat(`M0 -4V${-length}L${width} ${4 - length}V-4Z`, SHADE);
  pen.shape(`M${-width - 3} -5H${width + 3}V-2.6H${-width - 3}Z`, GOLD);
}

const WEAPONS = {
  dagger: (pen) => blade(pen, 17, 1.7),
  sword: (pen) => blade(pen, 28, 2.1),
  greatsword: (pen) => blade(pen, 37, 3),
  staff(pen, look) {
    pen.shape("M-1.2 20V-22L-5-27-3-28 0-24 3-28 5-27 1.2-22V20Z", WOOD);
    pen.shape("M0-36 3.5-30.5 0-25.5-3.5-30.5Z", look.glow);
    glow(pen.context, 0, -30, 11, look.glow, 0.7);
  },
  spear(pen) {
    pen.shape("M-1 20V-28H1V20Z", WOOD);
    pen.shape("M0-40 3-30 0-27-3-30Z", METAL);
  },
  axe(pen) {
    pen.shape("M-1.3 8V-29H1.3V8Z", WOOD);
    pen.shape("M1-25Q6-25 9-30Q15-21 9-12Q6-18 1-18ZM-1-24-7-21.5-1-19Z", "#aab4c2");
  },
  club(pen) {
    pen.shape("M3-23 9-24 4-19ZM-4-19-9-18-3-14ZM-2-27-1-33 2-27Z", METAL);
    pen.shape("M-1.5 5-5-22Q-4-29 1-28Q6-27 5-21L1.5 5Z", WOOD);
    pen.flat("M-1.5 5-5-22Q-4-27-1-28Z", SHADE);
  },
};

function drawBeast(pen, look, { time, stride, lunge, bob }) {
  const leg = (x, angle, far) =>
    pen.joint(x, -12, angle, () => {
      const outline = "M-3.5-2H3.5L1.8 9 4 12H-2Z";
      pen.shape(outline, look.fur);
      if (far) pen.flat(outline, "#00000050");
    });
  leg(-8, 0.7 * stride, true);
  leg(11, -0.7 * stride, true);
  leg(-12, -0.7 * stride, false);
  leg(7, 0.7 * stride, false);
  const wag = 0.2 * Math.sin(4 * time);
  pen.joint(0, bob, 0, () => (look.beast === "boar" ? drawBoar : drawWolf)(pen, look, wag, lunge));
}

function drawBoar(pen, look, wag, lunge) {
  pen.joint(-18, -20, wag, () => pen.shape("M1 0Q-6-3-6 6Q-3 1 1 2Z", look.mane));
  pen.shape("M-15-24-13-30-9-27-6-34-2-29 2-36 5-30 10-34 12-25Z", look.mane);
  pen.shape("M-19-17Q-19-27-4-28Q14-32 16-18Q15-7 0-8Q-19-6-19-17Z", look.fur);
  pen.flat("M-19-16Q-2-10 16-17Q15-7 0-8Q-18-6-19-16Z", SHADE);
  pen.flat("M-13-23Q-3-28 7-26Q-3-25-13-23Z", SHINE);
  pen.joint(12, -18, 0.15 - 0.6 * lunge, () => {
    pen.shape("M-2-9Q6-10 15 0V6Q4 10-3 6Q-6-2-2-9Z", look.fur);
    pen.shape("M-1-7-3-15 4-8ZM14-1H17.5V6H14Z", "#c98f82");
    pen.shape("M7 6Q14 8 13-4Q11 3 7 3Z", "#fff8e2");
    pen.flat(disc(5, -2.5, 1.3), INK);
  });
}

function drawWolf(pen, look, wag, lunge) {
  pen.joint(-15, -20, wag, () => pen.shape("M1-2Q-9-8-18 2Q-8 7 1 3Z", look.fur));
  pen.shape("M-17-17Q-17-25-6-24L4-27Q15-27 15-17Q13-8 3-10L-7-13Q-17-8-17-17Z", look.fur);
  pen.flat("M-17-17Q-17-25-6-24L4-27 8-22Q-6-18-17-17Z", SHADE);
  pen.shape("M8-24Q18-22 16-13L13-14 11-8 8-12 5-11Q3-19 8-24Z", look.mane);
  pen.joint(13, -24, 0.4 * lunge, () => {
    pen.joint(3, 3, 0.6 * lunge, () => pen.shape("M0-1H11L9 2.5H0Z", look.mane));
    pen.shape("M-5-2-5-13 0-6 3-12 5-5 8-2 16-.5 15 3H3Q-5 7-5-2Z", look.fur);
    pen.flat(disc(15, 0.3, 1.6), INK);
    pen.flat("M3-3.2 7-1.5 3.5-.7Z", look.glow ?? INK);
  });
}

/** Fills a canvas with a unit's head and shoulders. */
export function drawPortrait(canvas, look) {
  const context = canvas.getContext("2d");
  const scale = canvas.width / 38 / look.size;
  const [x, y] = look.beast ? [17, -22] : [1, -39];
  context.reset();
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(scale, scale);
  context.translate(-x * look.size, -y * look.size);
  drawFigure(context, look, {});
}
