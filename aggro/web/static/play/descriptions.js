// What the tooltips of skills and buffs say.

import { el } from "../shared/dom.js";
import { number, title } from "../shared/format.js";

const AIMS = {
  enemy: "On an enemy",
  ally: "On an ally, or yourself",
  self: "On yourself",
  ground: "Press, then choose a spot",
  dead_ally: "On a fallen ally",
};

const line = (...facts) => el("span.muted", {}, facts.flat().filter(Boolean).join(" · "));

export function describeSkill(skill) {
  const { area } = skill;
  return [
    el("b", {}, title(skill.id)),
    line(
      skill.cost && `${number(skill.cost)} mana`,
      skill.cast_time && `${number(skill.cast_time)} s cast`,
      skill.charge && `hold up to ${number(skill.charge)} s`,
      skill.channel && `${number(skill.channel)} s channel`,
      skill.cooldown && `${number(skill.cooldown)} s cooldown`,
    ),
    line(
      AIMS[skill.targets],
      skill.targets !== "self" && `${number(skill.range)} m range`,
      area && `${number(area.size)} m ${area.shape}`,
    ),
  ];
}

export function describeBuff(active, world) {
  const caster = world.units.get(active.source);
  return [
    el("b", {}, title(active.buff)),
    line(
      active.stacks > 1 && `${active.stacks} stacks`,
      active.shield && `absorbs ${number(active.shield)}`,
      caster && `from ${caster.name}`,
    ),
  ];
}
