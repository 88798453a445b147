# The demo's open world: boars and an ogre at the gate, a wolf pack, a goblin camp and a guarded tower.
units:
  boar:
    kind: monster
    faction: beasts
    stats: {max_hp: 350, attack: 15, attack_range: 2}
    respawn: 8
    ai: [{call_help: 12, below: 30}]
  ogre:
    kind: monster
    faction: raiders
    level: 8
    stats: {max_hp: 6000, attack: 90, attack_range: 4, armor: 20, move_speed: 4}
    respawn: 4
    ai: [{cast: smash, every: 9, first: 5}]
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 600, attack: 60, attack_range: 2, move_speed: 6}
    aggressive: true
  goblin:
    kind: monster
    faction: raiders
    stats: {max_hp: 300, attack: 20, attack_range: 2}
    ai:
      - {call_help: 20, below: 30}
      - {flee: 3, below: 15}
  shaman:
    kind: monster
    faction: raiders
    stats: {max_hp: 250, attack: 10, attack_range: 15}
    ai:
      - {call_help: 20, below: 30}
      - {cast: patch_up, every: 4}
  guard:
    kind: npc
    faction: heroes
    stats: {max_hp: 2000, attack: 45, attack_range: 2, armor: 50}
    aggressive: true
    sight: 15
    ai: [{patrol: [[0, 100], [0, 108]], pause: 2}]
  raider:
    kind: monster
    faction: raiders
    stats: {max_hp: 400, attack: 25, attack_range: 2}
    aggressive: true
    sight: 15
    respawn: 15

skills:
  smash: {cast_time: 2, range: 8, area: {cone: 7, angle: 100}, effects: [damage: 2 * caster.attack]}
  patch_up: {targets: ally, cast_time: 2, effects: [heal: 60]}

zones:
  meadow:
    entries: {gate: [0, 0], camp_road: [100, 0], tower: [-5, 100], ford: [0, -100], barrow: [-2, 8]}
    portals:
      tomb_stairs: {circle: [-2, 13, 1.5], zone: tomb}
    spawns:
      - {unit: boar, at: [12, 6]}
      - {unit: boar, at: [15, -5]}
      - {unit: boar, at: [-10, 9]}
      - {unit: boar, at: [-13, -7]}
      - {unit: ogre, name: ogre, at: [21, 9]}
      - unit: wolf
        name: alpha
        at: [122, 0]
        team: pack
        stats: {max_hp: 1200, attack: 90}
        ai: [{rally: true, below: 97}]
      - {unit: wolf, at: [120, 3], team: pack}
      - {unit: wolf, at: [120, -3], team: pack}
      - {unit: goblin, at: [14, -104]}
      - {unit: goblin, at: [18, -98]}
      - {unit: shaman, at: [22, -102]}
      - {unit: guard, at: [0, 100]}
      - {unit: raider, at: [13, 102]}
  cave:
    entries: {mouth: [0, 0]}
    spawns:
      - {unit: wolf, name: loner, at: [18, 0], level: 5, growth: {max_hp: 100, attack: 5}}
