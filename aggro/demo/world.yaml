# The world of `aggro demo`, and of `aggro serve` when it is given no other.
format: 1

factions:
  heroes: {hostile: [beasts, raiders]}
  beasts: {}
  raiders: {}

units:
  fighter:
    kind: player
    faction: heroes
    stats: {max_hp: 900, hp_regen: 10, attack: 30, attack_interval: 1.5, armor: 30, crit_chance: 15}
    skills: [strike, feign_death]
  tank:
    kind: player
    faction: heroes
    stats: {max_hp: 1200, attack: 25, armor: 60, block_chance: 25, block_amount: 20}
    skills: [sunder, taunt]
  healer:
    kind: player
    faction: heroes
    stats: {max_hp: 600, max_mana: 500, mana_regen: 10, spell_power: 60}
    skills: [mend, renew]
  mage:
    kind: player
    faction: heroes
    stats: {max_hp: 500, max_mana: 500, mana_regen: 10, spell_power: 80, crit_chance: 20}
    skills: [firebolt, fade]

  boar:
    kind: monster
    faction: beasts
    stats: {max_hp: 350, attack: 15, attack_range: 2}
    respawn: 8
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 600, attack: 60, attack_range: 2, move_speed: 6}
    aggressive: true
  guard:
    kind: npc
    faction: heroes
    stats: {max_hp: 2000, attack: 45, attack_range: 2, armor: 50}
    aggressive: true
    sight: 15
  raider:
    kind: monster
    faction: raiders
    stats: {max_hp: 400, attack: 25, attack_range: 2}
    aggressive: true
    sight: 15
    respawn: 15

buffs:
  sundered: {duration: 10, max_stacks: 3, modifiers: [{to: armor, add: -10}]}
  renewing: {duration: 8, period: 2, effects: [heal: 0.5 * caster.spell_power]}
  playing_dead: {duration: 4, hidden: true}

skills:
  strike: {range: 5, cooldown: 3, effects: [damage: 20 + caster.attack]}
  feign_death: {targets: self, cooldown: 20, effects: [buff: playing_dead, drop_hate: true]}
  sunder: {range: 5, cooldown: 1, hate: 200, effects: [damage: caster.attack, buff: sundered]}
  taunt: {range: 20, cooldown: 5, hate: 600}
  mend: {targets: ally, cast_time: 1.5, cost: 30, effects: [heal: 100 + caster.spell_power]}
  renew: {targets: ally, cost: 20, hate: 10, effects: [buff: renewing]}
  firebolt:
    cast_time: 1.5
    cost: 20
    effects: [{damage: 60 + caster.spell_power, school: magic}]
  fade: {targets: self, cooldown: 10, effects: [reduce_hate: 400]}

zones:
  meadow:
    entries: {gate: [0, 0], camp_road: [100, 0], tower: [-5, 100]}
    spawns:
      - {unit: boar, at: [12, 6]}
      - {unit: boar, at: [15, -5]}
      - {unit: boar, at: [-10, 9]}
      - {unit: boar, at: [-13, -7]}
      - {unit: wolf, name: alpha, at: [122, 0], team: pack, stats: {max_hp: 1200, attack: 90}}
      - {unit: wolf, at: [120, 3], team: pack}
      - {unit: wolf, at: [120, -3], team: pack}
      - {unit: guard, at: [0, 100]}
      - {unit: raider, at: [13, 102]}
  cave:
    entries: {mouth: [0, 0]}
    spawns:
      - {unit: wolf, name: loner, at: [18, 0], level: 5, growth: {max_hp: 100, attack: 5}}
