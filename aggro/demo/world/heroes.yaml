# The demo world's factions and its players' kits.
format: 1

rules:
  global_cooldown: 1
  linger_seconds: 10 # A player whose connection ends stays in the world for this long.

factions:
  heroes: {hostile: [beasts, raiders, undead]}
  beasts: {}
  raiders: {}
  undead: {}

stats:
  strength: {grants: {max_hp: 20}}
  move_speed: {max: 10}
  crit_chance: {max: 75}

resources:
  grit: {max: 100, start: 0, regen: -2} # The harpooner earns it with hits, and it drains away.

items:
  tower_shield: {modifiers: [{to: block_chance, add: 25}, {to: block_amount, add: 20}]}
  daggers: {modifiers: [{to: armor_pen_percent, add: 30}, {to: lifesteal, add: 5}]}

units:
  fighter:
    description: Swings a sword, and keeps a hound.
    kind: player
    faction: heroes
    stats: {max_hp: 900, hp_regen: 10, attack: 30, attack_interval: 1.5, armor: 30, crit_chance: 15}
    skills: [strike, feign_death, call_hound]
  tank:
    description: Holds the hate of monsters, so that others need not.
    kind: player
    faction: heroes
    stats: {max_hp: 800, strength: 20, attack: 25, armor: 60}
    equipment: [tower_shield]
    skills: [sunder, taunt, thunder_clap, rush, shield_wall]
  healer:
    description: Keeps a party alive, and is hated for it.
    kind: player
    faction: heroes
    stats: {max_hp: 600, max_mana: 900, mana_regen: 10, spell_power: 60}
    skills: [mend, renew, hymn, cleanse, raise]
    buffs: [devotion]
  mage:
    description: Deals great damage from afar, and is frail.
    kind: player
    faction: heroes
    stats: {max_hp: 500, max_mana: 600, mana_regen: 10, spell_power: 80, crit_chance: 20}
    skills: [firebolt, blizzard, ice_lance, fade]
    skill_levels: {firebolt: 2}
  rogue:
    description: Strikes from stealth, and interrupts casts.
    kind: player
    faction: heroes
    stats: {max_hp: 650, attack: 35, attack_interval: 1, attack_range: 3, armor: 20, crit_chance: 25}
    equipment: [daggers]
    skills: [stealth, stab, kick, tricks]
    buffs: [envenomed]
  harpooner:
    description: Aims every throw, and drags its prey in.
    kind: player
    faction: heroes
    stats: {max_hp: 800, hp_regen: 10, attack: 30, attack_interval: 1.5, attack_range: 3, armor: 25}
    resources: [grit]
    skills: [spear, harpoon, whirl]
  hound:
    kind: npc
    faction: heroes
    stats: {max_hp: 400, attack: 15, attack_range: 2, move_speed: 7}

skills:
  strike: {range: 5, cooldown: 3, effects: [damage: 20 + caster.attack]}
  feign_death: {targets: self, cooldown: 20, effects: [buff: playing_dead, drop_hate: true]}
  call_hound: {targets: self, cooldown: 10, effects: [{summon: hound, pet: true}]}

  sunder: {range: 5, cooldown: 1, hate: 200, effects: [damage: caster.attack, buff: sundered]}
  taunt: {range: 20, cooldown: 5, global_cooldown: false, hate: 100, effects: [taunt: 3]}
  thunder_clap:
    targets: self
    cooldown: 5
    hate: 150
    area: {circle: 8}
    effects: [damage: 20, buff: shaken]
  rush:
    range: 25
    cooldown: 15
    hate: 100
    stages:
      - effects: [dash: 20]
      - effects: [damage: caster.attack, buff: dazed]
  shield_wall: {targets: self, cooldown: 60, global_cooldown: false, effects: [buff: walled]}

  mend: {targets: ally, cast_time: 1.5, cost: 30, effects: [heal: 150 + caster.spell_power]}
  renew: {targets: ally, cost: 20, hate: 10, effects: [buff: renewing]}
  hymn:
    targets: self
    channel: {duration: 3, period: 1}
    cooldown: 12
    cost: 80
    area: {circle: 25, affects: ally}
    effects: [heal: 1.5 * caster.spell_power]
  cleanse: {targets: ally, cost: 15, effects: [dispel: [magic, poison]]}
  raise: {targets: dead_ally, cast_time: 3, cooldown: 120, cost: 150, effects: [resurrect: 50]}

  firebolt:
    cast_time: 1.5
    cost: [15, 20, 25]
    speed: 30
    effects: [{damage: "by_level(40, 60, 80) + caster.spell_power", school: magic}]
  blizzard:
    targets: ground
    channel: {duration: 3, period: 1}
    cooldown: 10
    cost: 60
    area: {circle: 6}
    effects: [{damage: 0.8 * caster.spell_power, school: magic}, buff: chilled]
  ice_lance:
    charge: 2
    cooldown: 6
    cost: 30
    area: {line: 30, width: 2, falloff: 25}
    effects: [{damage: caster.spell_power * (1 + cast.charged), school: magic}]
  fade: {targets: self, cooldown: 10, global_cooldown: false, effects: [reduce_hate: 400]}

  stealth: {targets: self, cooldown: 20, effects: [buff: stealthed, drop_hate: true]}
  stab: {range: 3, cooldown: 2, effects: [damage: 2 * caster.attack]}
  kick: {range: 3, cooldown: 8, global_cooldown: false, effects: [interrupt: true]}
  tricks: {targets: ally, cooldown: 15, effects: [{redirect_hate: 100, duration: 6}]}

  spear: {targets: ground, cooldown: 2, effects: [field: flying_spear]}
  harpoon: {targets: ground, cast_time: 0.5, cooldown: 8, effects: [field: flying_harpoon]}
  whirl: {targets: self, cost: {grit: 50}, area: {circle: 4}, effects: [damage: 4 * caster.attack]}

# A field with a speed is a skillshot: it flies where it was aimed, and hits whoever is in its way.
fields:
  flying_spear:
    label: Spear
    area: {circle: 0.8}
    speed: 24
    range: 18
    hits: 1
    on_enter: [damage: 1.5 * caster.attack, {adjust: grit, add: 20, on: caster}]
  flying_harpoon:
    label: Harpoon
    area: {circle: 0.8}
    speed: 18
    range: 16
    hits: 1
    on_enter: [damage: caster.attack, pull: 16, {adjust: grit, add: 30, on: caster}]

buffs:
  playing_dead: {duration: 4, hidden: true}
  sundered: {duration: 10, max_stacks: 3, modifiers: [{to: armor, add: -10}]}
  shaken:
    duration: 4
    control: slow
    modifiers: [{to: move_speed, percent: -20, stacking: strongest}]
  dazed: {duration: 1, control: stun}
  walled: {duration: 6, modifiers: [{to: damage_taken, percent: -40, stacking: multiply}]}
  renewing: {duration: 8, period: 2, effects: [heal: 0.5 * caster.spell_power]}
  devotion: {aura: {buff: devout, radius: 25}}
  devout: {modifiers: [{to: damage_taken, percent: -10, school: magic}]}
  chilled:
    duration: 2
    control: slow
    tags: [magic]
    modifiers: [{to: move_speed, percent: -50, stacking: strongest}]
  stealthed: {hidden: true, ends_on: [attack, hurt], modifiers: [{to: damage_dealt, percent: 100}]}
  envenomed: {triggers: [{on: hit, chance: 30, effects: [buff: venom]}]}
  venom: {duration: 6, period: 2, max_stacks: 3, tags: [poison], effects: [{damage: 10, school: pure}]}
