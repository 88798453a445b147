// Plays the fixtures' steps, from standard input, and prints what the mirror shows after each.

import { readFileSync } from "node:fs";
import { Mirror, covers } from "aggro-client";

const FOREVER = 1e6;

function play(steps) {
  let clock = 0;
  const world = new Mirror(() => clock);
  return steps.map(({ time, frame, send, probe = [] }) => {
    clock = time;
    if (frame) world.applyFrame(frame);
    if (send) world.predict(send, send.ref);
    return structuredClone(snapshot(world, probe));
  });
}

const object = (entries, show) => Object.fromEntries([...entries].map(([k, v]) => [k, show(v, k)]));

function snapshot(world, probes) {
  const left = (end) => Math.min(FOREVER, Math.max(0, end - world.now()));
  const area = (each, name, source) => ({
    ...{ name, source, at: each.at, facing: each.facing, seconds: left(each.end) },
    covers: probes.filter((point) => covers(each, point)),
  });
  const telegraphs = world.telegraphs().map((each) => [each.caster.id, each]);
  return {
    you: world.me.id,
    zone: world.zone,
    view: world.view,
    hostile: world.hostile,
    mana: world.mana,
    stats: world.stats,
    resources: object(world.resources, ({ value, max }) => [value, max]),
    skills: object(world.skills, ({ id }) => ({
      ready: world.ready(id),
      cooldown: left(world.cooldown(id)?.end ?? 0),
      charges: world.charges(id),
    })),
    in_view: [...world.units.keys()].sort((a, b) => a - b),
    units: object(world.units, unitSnapshot),
    fields: object(world.fields, (field) => area(field, field.name, field.source)),
    telegraphs: object(telegraphs, (each, id) => area(each, each.skill, id)),
    walls: world.terrain?.walls.length ?? null,
    doors: Object.fromEntries(world.doors),
    encounters: object(world.encounters, ({ state }) => state),
    revive_in: world.reviveTime === null ? null : left(world.reviveTime),
  };
}

function unitSnapshot(unit) {
  const names = `name label meta party equipment unit kind faction level state target owner phase
    facing hp at moving path forced`;
  const buffs = {};
  for (const { buff, stacks } of unit.buffs.values()) buffs[buff] = (buffs[buff] ?? 0) + stacks;
  const { hate = 0, top = 0, rank = 0 } = unit.standing ?? {};
  return {
    ...Object.fromEntries(names.split(/\s+/).map((name) => [name, unit[name]])),
    max_hp: unit.maxHp,
    server_at: unit.serverAt,
    casting: unit.cast?.skill ?? null,
    buffs,
    states: [...unit.states].sort(),
    standing: [hate, top, rank],
  };
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(play)));
