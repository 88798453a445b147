# A short fight that has a little of everything, for the three mirrors to agree on.
factions: {folk: {hostile: [vermin]}, vermin: {}}
resources: {rage: {max: 100, start: 60, regen: -1}}
rules: {avoid: {dodge: 20}}
units:
  hero:
    kind: player
    faction: folk
    stats: {max_hp: 5000, hp_regen: 3, max_mana: 50, mana_regen: 1, attack: 30}
    resources: [rage]
    skills: [slam, trap]
  ogre:
    kind: monster
    faction: vermin
    stats: {max_hp: 900, attack: 10, move_speed: 3}
    skills: [shove, spit, shoot, breathe, net]
    ai: [cast: shove, cast: spit, cast: shoot, cast: breathe, cast: net]
skills:
  slam: {range: 30, cost: {rage: 20}, cooldown: 1, effects: [damage: 20]}
  trap: {range: 30, cost: 5, charges: 3, cooldown: 4, effects: [damage: 5]}
  shove: {range: 20, cooldown: 9, effects: [push: 6]}
  spit: {range: 20, cooldown: 12, cast_time: 0.5, effects: [field: puddle]}
  shoot: {range: 20, cooldown: 7, effects: [field: shot]}
  breathe: {range: 9, cooldown: 8, cast_time: 2, area: {cone: 9, angle: 60}, effects: [damage: 9]}
  net: {range: 20, cooldown: 10, effects: [buff: netted]}
buffs:
  netted: {duration: 1, control: root}
fields:
  puddle: {area: {circle: 3}, duration: 5, period: 1, effects: [damage: 5]}
  shot: {area: {circle: 0.6}, speed: 4, range: 12, on_enter: [damage: 5]}
zones:
  pit:
    entries: {gate: [0, 0]}
    terrain: {walls: [rect: [3, -3, 1, 6]]}
    spawns: [{unit: ogre, name: ogre, at: [8, 0]}]
