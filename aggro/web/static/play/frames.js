// The frames of the player, the target and the party: portrait, bars and buffs.

import { el, keyedList, setText } from "../shared/dom.js";
import { number, percent, title } from "../shared/format.js";
import { describeBuff } from "./descriptions.js";
import { drawPortrait } from "./figures.js";
import { skillIcon, unitLook } from "./looks.js";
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
    const aim = victim && unit !== world.me ? ` ▸ ${onMe ? "you" : victim.name}` : "";
    element.classList.toggle("at-me", onMe && world.isHostile(unit));
    show(castShare(cast, world.now()), title(cast.skill) + aim, left.toFixed(1));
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
        { role: "img", ariaLabel: title(buff) },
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
  const [health, mana, cast, buffs] = [bar("health"), bar("mana"), castBar(world), buffRow(world)];
  const heading = el(".heading", {}, name, about);
  const below = small ? [] : [mana.element, aim, cast.element];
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
    setText(name, unit.name);
    const kind = small ? title(unit.unit) : `Level ${unit.level} ${title(unit.unit)}`;
    setText(about, unit.phase ? `${title(unit.unit)} · ${title(unit.phase)}` : kind);
    const share = unit.hp / unit.maxHp;
    const figures = unit.alive ? `${number(unit.hp)} / ${number(unit.maxHp)}` : "Dead";
    if (small) health.show(share);
    else health.show(share, figures, `${Math.ceil(100 * share)}%`);
    const maxMana = mine ? world.stats.max_mana : 0;
    mana.element.hidden = !maxMana;
    if (maxMana) mana.show(world.mana / maxMana, `${number(world.mana)} / ${number(maxMana)}`);
    const target = !mine && unit.alive && world.units.get(unit.target);
    const doing = target ? `Attacking ${target === world.me ? "you" : target.name}` : "";
    setText(aim, unit.state === "returning" ? "Going home" : doing);
    aim.classList.toggle("problem", target === world.me);
    cast.update(mine ? null : unit);
    buffs.update(unit);
  };
  return { element, update };
}
