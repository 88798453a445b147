# Quick fights, and ids that the client has no art for. Each test has a zone of its own.
rules: {linger_seconds: 30, hate: {idle_seconds: 600}, avoid: {dodge: 100 * target_buffs.nimble}}
resources:
  grit: {max: 50, start: 10}
schools:
  fire: {resist: magic_resist}
factions:
  folk: {hostile: [vermin]}
  vermin: {}
items:
  charm: {modifiers: [{to: armor, add: 7}]}
units:
  fighter:
    kind: player
    faction: folk
    stats: {max_hp: 1000, attack: 20, attack_interval: 0.2, move_speed: 20, armor: 3}
    equipment: [charm]
    skills: [strike]
  adept:
    kind: player
    faction: folk
    stats: {max_hp: 500, max_mana: 200, move_speed: 20}
    skills: [zap, hail, gird, coil, hum]
  reaver:
    kind: player
    faction: folk
    stats: {max_hp: 500}
    resources: [grit]
    skills: [hook, mire]
  nurse: {kind: player, faction: folk, stats: {max_hp: 300}, skills: [gird, lift]}
  mite: {kind: monster, faction: vermin, stats: {max_hp: 100}}
  seer: {kind: monster, faction: vermin, stats: {max_hp: 100000, move_speed: 0}, ai: [cast: doom]}
  warlord: {kind: monster, faction: vermin, stats: {max_hp: 9000, move_speed: 0}, ai: [cast: sweep]}
  lump:
    kind: monster
    faction: vermin
    stats: {max_hp: 100000, move_speed: 0}
    sight: 6
    leash: 25
    ai: [{cast: brood, every: 1}]
skills:
  strike: {range: 5, cooldown: 3, effects: [damage: 30]}
  zap: {cast_time: 0.6, cooldown: 60, cost: 50, effects: [{damage: 40, school: pure}]}
  hail: {targets: ground, area: {circle: 3}, effects: [{damage: 7, school: pure}]}
  gird: {targets: ally, effects: [buff: girded]}
  coil: {charge: 60, effects: [{damage: 9, school: pure}]}
  hum: {targets: self, cast_time: 0.75, effects: [heal: 1]}
  lift: {targets: dead_ally, effects: [resurrect: 50]}
  doom: {range: 30, cast_time: 600, effects: [damage: 1]}
  sweep: {range: 30, cast_time: 20, area: {cone: 9, angle: 60}, effects: [damage: 1]}
  hook: {label: Meat Hook, targets: ground, range: 4, charges: 2, cooldown: 60, effects: [field: hook]}
  mire: {targets: self, cost: {grit: 30}, effects: [field: mire]}
  brood: {targets: self, cast_time: 600, effects: [heal: 1]}
fields:
  hook:
    area: {circle: 0.6}
    speed: 20
    range: 12
    hits: 1
    on_enter: [{damage: 3, school: fire}, pull: 20, buff: cowed, {adjust: grit, add: 25, on: caster}]
  mire: {area: {circle: 2}, duration: 600, period: 600, effects: [damage: 1]}
buffs:
  cowed: {duration: 600, states: [disarmed]}
  nimble: {duration: 600}
  girded: {duration: 600, modifiers: [{to: armor, percent: 50}]}
zones:
  yard:
    entries: {gate: [0, 0]}
    spawns: [{unit: mite, name: mite, at: [9, 0]}]
  den:
    instanced: true
    empty_seconds: 0.5
    entries: {door: [0, 0]}
    spawns:
      - {unit: lump, name: lump, at: [8, 0]}
      - {unit: mite, name: runt, at: [-9, 3]}
  crypt:
    instanced: true
    entries: {stairs: [0, 0]}
    revive: {where: entry, after: 1}
    terrain:
      walls:
        - {rect: [6, -9, 1, 7.5]}
        - {rect: [6, 1.5, 1, 7.5]}
        - {rect: [-5, -3, 1, 6]}
        - {circle: [1, 5, 2.5], blocks: walk}
    doors: {gate: {rect: [6, -1.5, 1, 3], open: true}}
    portals: {well: {circle: [0, -5, 1.2], zone: yard}}
    spawns: [{unit: warlord, name: warlord, at: [11, 0]}]
    encounters:
      throne: {members: [warlord], ai: [close: gate, announce: "<b>Kneel</b>"], wiped: [open: gate]}
