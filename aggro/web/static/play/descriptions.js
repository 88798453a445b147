// What the tooltips of skills and buffs say.

import { el } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { costsOf, isDirected } from "./caster.js";
import { buffLabel, entryOf, nameOf, skillLabel } from "./catalog.js";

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
    el("b", {}, skillLabel(skill.id)),
    el("p", {}, skill.description ?? entryOf(skill.id)?.description),
    line(
      costsOf(skill).map(([resource, amount]) => `${number(amount)} ${resource}`),
      skill.cast_time && `${number(skill.cast_time)} s cast`,
      skill.charge && `hold up to ${number(skill.charge)} s`,
      skill.channel && `${number(skill.channel)} s channel`,
      skill.charges > 1 && `${skill.charges} charges`,
      skill.cooldown && `${number(skill.cooldown)} s cooldown`,
    ),
    line(
      isDirected(skill) ? "Press, then choose a direction" : AIMS[skill.targets],
      skill.targets !== "self" && !isDirected(skill) && `${number(skill.range)} m range`,
      area && `${number(area.size)} m ${area.shape}`,
    ),
  ];
}

export function describeBuff(active, world) {
  const caster = world.units.get(active.source);
  return [
    el("b", {}, buffLabel(active.buff)),
    el("p", {}, entryOf(active.buff, ["buffs"])?.description),
    line(
      active.stacks > 1 && `${active.stacks} stacks`,
      active.shield && `absorbs ${number(active.shield)}`,
      caster && `from ${nameOf(caster)}`,
    ),
  ];
}

const CONDITIONS = {
  stun: "Stunned",
  feared: "Feared",
  root: "Rooted",
  silence: "Silenced",
  disarmed: "Disarmed",
  taunted: "Taunted",
  invulnerable: "Invulnerable",
  untargetable: "Untargetable",
};

/** What a unit's buffs make it, as words, with the most pressing first. */
export function conditionsOf(unit) {
  if (!unit.buffs.size) return [];
  const states = unit.states;
  for (const { buff } of unit.buffs.values()) states.add(entryOf(buff, ["buffs"])?.control);
  return Object.keys(CONDITIONS).flatMap((state) => (states.has(state) ? CONDITIONS[state] : []));
}
