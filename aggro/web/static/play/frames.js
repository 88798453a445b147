// The frames of the player, the target and the party: portrait, bars and buffs.

import { el, keyedList, setText } from "../shared/dom.js";
import { number, percent, title } from "../shared/format.js";
import { buffLabel, nameOf, skillLabel, unitLabel } from "./catalog.js";
import { conditionsOf, describeBuff } from "./descriptions.js";
import { drawPortrait } from "./figures.js";
import { skillIcon, skillLook, unitLook } from "./looks.js";
import { castShare, sideOf } from "./sprite.js";
import { withTooltip } from "../shared/tooltip.js";

export function bar(kind) {
  // The trail follows the fill late, which shows how much a hit took.
  const [trail, fill, left, right] = [el(".trail"), el(".fill"), el("span.clip"), el("span")];
  const element = el(`.bar.${kind}`, {}, trail, fill, left, right);
  const show = (share, leftText = "", rightText = "") => {
    trail.style.width = fill.style.width = percent(share);
    setText(left, leftText);
    setText(right, rightText);
  };
  return { element, show };
}

export function castBar(world) {
  const { element, show } = bar("cast");
  const update = (unit) => {
    const cast = unit?.cast;
    element.hidden = !cast;
    if (!cast) return;
    const left = Math.max(0, cast.end - world.now());
    const victim = cast.target !== unit.id && world.units.get(cast.target);
    const onMe = victim === world.me;
    const aim = victim && unit !== world.me ? ` ▸ ${onMe ? "you" : nameOf(victim)}` : "";
    element.classList.toggle("at-me", onMe && world.isHostile(unit));
    show(castShare(cast, world.now()), skillLabel(cast.skill) + aim, left.toFixed(1));
  };
  return { element, update };
}

/** The player's mana and other resources. Nobody else's are known. */
function poolBars(world) {
  const element = el(".pools");
  const show = keyedList(
    element,
    ([name]) => name,
    ([name]) => {
      const { element, show } = bar(name === "mana" ? "mana" : "resource");
      if (name !== "mana") element.style.setProperty("--fill", skillLook(name).colour);
      const update = ([, { value, max }]) =>
        show(value / max, `${number(value)} / ${number(max)}`, title(name));
      return { element, update };
    },
  );
  const update = (mine) => {
    /** @type {any} */
    const mana = ["mana", { value: world.mana, max: world.stats.max_mana }];
    show(mine ? [mana, ...world.resources].filter(([, { max }]) => max > 0) : []);
  };
  return { element, update };
}

function buffRow(world) {
  const element = el(".buffs");
  const show = keyedList(
    element,
    ([key]) => key,
    ([, { buff }]) => {
      const [stacks, time] = [el("b"), el("small")];
      const chip = el(
        ".buff",
        { role: "img", ariaLabel: buffLabel(buff) },
        skillIcon(buff),
        stacks,
        time,
      );
      let latest;
      withTooltip(chip, () => describeBuff(latest, world));
      const update = ([, active]) => {
        const left = Math.max(0, active.end - world.now());
        latest = active;
        chip.classList.toggle("harmful", active.harmful);
        setText(stacks, active.stacks > 1 ? active.stacks : "");
        setText(
          time,
          left === Infinity ? "" : left > 90 ? `${Math.ceil(left / 60)}m` : Math.ceil(left),
        );
      };
      return { element: chip, update };
    },
  );
  const update = (unit) => {
    const harmful = ({ source }) => (world.units.get(source) ?? unit).faction !== unit.faction;
    show([...unit.buffs].map(([key, buff]) => [key, { ...buff, harmful: harmful(buff) }]));
  };
  return { element, update };
}

/** A frame for whichever unit `update` is given. */
export function unitFrame(world, { small = false } = {}) {
  const portrait = el("canvas.portrait", { width: 128, height: 128 });
  const [name, about, aim] = [el("b.name.clip"), el("span.about.clip"), el(".aim.clip")];
  const [health, pools, cast, buffs] = [
    bar("health"),
    poolBars(world),
    castBar(world),
    buffRow(world),
  ];
  const heading = el(".heading", {}, name, about);
  const below = small ? [] : [pools.element, aim, cast.element];
  const body = el(".body", {}, heading, health.element, below, buffs.element);
  const element = el(small ? "button.frame.small" : ".frame", {}, portrait, body);
  let drawn = null;

  const update = (unit) => {
    element.hidden = !unit;
    if (!unit) return;
    const mine = unit === world.me;
    if (drawn !== unitLook(unit)) drawPortrait(portrait, (drawn = unitLook(unit)));
    element.dataset.side = sideOf(world, unit);
    element.dataset.state = unit.state;
    setText(name, nameOf(unit));
    const type = unitLabel(unit.unit) !== nameOf(unit) && unitLabel(unit.unit);
    const kind = [!small && `Level ${unit.level}`, type].filter(Boolean).join(" ");
    setText(about, unit.phase ? [type, title(unit.phase)].filter(Boolean).join(" · ") : kind);
    const share = unit.hp / unit.maxHp;
    const figures = unit.alive ? `${number(unit.hp)} / ${number(unit.maxHp)}` : "Dead";
    if (small) health.show(share);
    else health.show(share, figures, `${Math.ceil(100 * share)}%`);
    pools.update(mine);
    const target = !mine && unit.alive && world.units.get(unit.target);
    const doing = target ? `Attacking ${target === world.me ? "you" : nameOf(target)}` : "";
    const notes = [...conditionsOf(unit), unit.state === "returning" ? "Going home" : doing];
    setText(aim, notes.filter(Boolean).join(" · "));
    aim.classList.toggle("problem", target === world.me);
    cast.update(mine ? null : unit);
    buffs.update(unit);
  };
  return { element, update };
}
