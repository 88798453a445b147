# A cramped world that uses every kind of effect, buff and node. Timers are short, so that they
# ring during a run. The simulator draws the rules, and more of everything, from the seed.
factions:
  heroes: {hostile: [beasts, rivals]}
  rivals: {hostile: [beasts]}
  beasts: {}

stats: {agility: {}, fire_resist: {}}
resources: {rage: {max: 100, start: 40, regen: -2}}
schools: {fire: {resist: fire_resist, pen: agility}}

items:
  shield: {modifiers: [{to: block_chance, add: 30}, {to: block_amount, add: 10}]}
  heart: {modifiers: [{to: max_hp, percent: 50}, {to: lifesteal, add: 20}]}

units:
  hero:
    kind: player
    faction: heroes
    stats: &fit {max_hp: 500, max_mana: 200, mana_regen: 20, attack: 15, attack_interval: 0.5, move_speed: 9, crit_chance: 20}
    growth: {max_hp: 20}
    skills: &all [tap, smite, bolt, storm, lance, leap, stun, snare, wither, doom, kick, provoke, challenge, soothe, mend, renew, thorns, cleanse, raise, tricks, vanish, fade, stench, hound, imps]
  priest: {kind: player, faction: heroes, stats: *fit, skills: *all, buffs: [devotion], equipment: [shield]}
  rival: {kind: player, faction: rivals, stats: *fit, skills: *all, buffs: [envenomed], equipment: [heart]}
  hound: {kind: npc, faction: heroes, stats: {max_hp: 80, attack: 10, attack_range: 2, move_speed: 10}}
  imp: {kind: monster, faction: beasts, aggressive: true, stats: {max_hp: 40, attack: 10}}
  guard:
    kind: npc
    faction: heroes
    stats: {max_hp: 600, attack: 20, attack_range: 2}
    aggressive: true
    leash: 25
    respawn: 2
    ai: [{patrol: [[0, 12], [6, 16]], pause: 0.5}, {call_help: 30, below: 60}]
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 400, hp_regen: 5, attack: 15, attack_interval: 0.6, attack_range: 2, move_speed: 8}
    leash: 25
    respawn: 1
    ai: [{rally: true, below: 80}, {call_help: 15, below: 50}, {flee: 1, below: 25}]
  shaman:
    kind: monster
    faction: beasts
    stats: {max_hp: 300, max_mana: 200, mana_regen: 20, attack: 5, attack_range: 15}
    buffs: [devotion]
    respawn: 3
    ai:
      - {cast: mend, every: 1}
      - {cast: raise, target: dead_ally, every: 1.5}
      - {random: [{cast: bolt, target: random}, {cast: storm}, {cast: doom, target: farthest}], every: 0.8}
  boss:
    kind: monster
    faction: beasts
    stats: {max_hp: 2500, max_mana: 200, mana_regen: 20, attack: 40, attack_interval: 1, armor: 20}
    aggressive: true
    immune: [stun]
    leash: 30
    respawn: 2
    ai:
      - {cast: lance, every: 2}
      - phases:
          - name: awake
            do: [{sequence: [{wait_for: hurt}, {set: {rage: board.rage + 1}}], repeat: forever}]
          - name: summoning
            below: 90
            do: [{summon: imp, count: 2, every: 3, first: 0}, {cast: leap, target: random_other, every: 1.5}]
          - name: frenzy
            below: 60
            do:
              - {effects: [buff: reeking], target: self}
              - {fixate: 1, target: second, every: 2}
              - {move_to: [12, 8], while: fight.enemies > 1}

skills:
  tap: {effects: [damage: 45]}
  smite: {cooldown: 3, effects: [damage: 0.9 * target.max_hp]}
  bolt: {cast_time: 0.2, cost: 10, speed: 20, effects: [{damage: 60, school: magic}, buff: venom]}
  storm: {targets: ground, channel: {duration: 1, period: 0.3}, cost: 20, area: {circle: 8}, effects: [damage: 15]}
  lance: {charge: 0.5, area: {line: 30, width: 4, falloff: 25}, effects: [damage: 30 + 60 * cast.charged]}
  leap:
    cooldown: 1
    stages:
      - effects: [dash: 25]
      - effects: [damage: 20, {heal: 10, on: caster}]
      - wait: 0.3
      - {effects: [damage: 20], target: self, area: {circle: 5}}
  stun: {effects: [buff: stunned]}
  snare: {area: {cone: 15, angle: 90}, effects: [buff: rooted, buff: slowed]}
  wither: {effects: [buff: frail]}
  doom: {effects: [buff: doomed]}
  kick: {effects: [interrupt: true, buff: silenced]}
  provoke: {hate: 60, effects: [taunt: 1]}
  challenge: {hate: 150, effects: [furious_taunt: true]}
  soothe: {effects: [damage: 10, reduce_hate: 50]}
  mend: {targets: ally, cast_time: 0.1, cost: 10, effects: [heal: 120]}
  renew: {targets: ally, hate: 10, effects: [buff: renewing]}
  thorns: {targets: ally, effects: [buff: thorny]}
  cleanse: {targets: self, area: {circle: 10, affects: ally}, effects: [dispel: [poison, root]]}
  raise: {targets: dead_ally, cast_time: 0.2, effects: [resurrect: 50]}
  tricks: {targets: ally, effects: [{redirect_hate: 50, duration: 2}]}
  vanish: {targets: self, cooldown: 2, effects: [buff: hidden, drop_hate: true]}
  fade: {targets: self, effects: [reduce_hate: 40]}
  stench: {targets: self, effects: [buff: reeking]}
  hound: {targets: self, cooldown: 2, effects: [{summon: hound, pet: true}]}
  imps: {targets: self, cooldown: 4, effects: [{summon: imp, count: 2, duration: 2}]}
  shout: {targets: self, effects: [call_help: 50]}
  rally: {targets: self, effects: [rally: true]}
  fixate: {effects: [fixate: 1]}

buffs:
  stunned: {duration: 0.5, control: stun}
  rooted: {duration: 0.5, control: root}
  silenced: {duration: 0.3, control: silence}
  slowed: {duration: 1.5, control: slow, modifiers: [{to: move_speed, percent: -50}]}
  frail: {duration: 1, modifiers: [{to: max_hp, percent: -90}]}
  doomed: {duration: 1, tags: [curse], triggers: [{on: expire, area: {circle: 6}, effects: [damage: 50]}]}
  venom: {duration: 2, period: 0.5, max_stacks: 3, tags: [poison], effects: [{damage: 5, school: pure}]}
  envenomed: {triggers: [{on: hit, chance: 30, effects: [buff: venom]}, {on: kill, effects: [heal: 50]}]}
  renewing: {duration: 2, period: 0.5, effects: [heal: 20]}
  thorny:
    duration: 3
    shield: 60
    reflect_percent: 50
    extra_damage_percent: 50
    triggers: [{on: hurt, cooldown: 0.5, effects: [buff: slowed]}]
  hidden: {duration: 1.5, hidden: true, ends_on: [attack]}
  devotion: {aura: {buff: devout, radius: 12}}
  devout: {modifiers: [{to: damage_taken, percent: -10}]}
  reeking: {duration: 2, aura: {buff: sick, radius: 12, affects: enemy}}
  sick: {period: 0.5, effects: [damage: 5]}

zones:
  field:
    view: 20
    entries: {gate: [-8, 0], far: [45, 0]}
    spawns:
      - {unit: wolf, name: alpha, at: [6, 0], team: pack, aggressive: true}
      - {unit: wolf, at: [8, 3], team: pack}
      - {unit: wolf, at: [8, -3], team: pack}
      - {unit: shaman, name: seer, at: [12, 0], team: pack}
      - {unit: boss, name: chief, at: [16, 10]}
      - {unit: guard, at: [0, 12]}
  cave:
    entries: {mouth: [0, 0]}
    spawns:
      - {unit: wolf, at: [9, 0], aggressive: true}
  crypt:
    instanced: true
    empty_seconds: 1
    entries: {stairs: [0, 0]}
    spawns:
      - {unit: boss, name: king, at: [9, 0]}
