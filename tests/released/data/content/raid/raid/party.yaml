# A party of five. Each `selector` is a list of priorities: the first line that can be done is done.
rules:
  global_cooldown: 1.5
  hate: {preset: trinity}

factions:
  heroes: {hostile: [forge]}
  forge: {}

units:
  tank:
    kind: player
    faction: heroes
    stats: {max_hp: 2400, attack: 40, armor: 100, block_chance: 25, block_amount: 40, attack_range: 3}
    skills: [sunder, taunt, thunder_clap, shield_wall]
    ai:
      - {attack: strongest, every: 2, first: 0}
      - repeat: forever
        selector:
          - {cast: taunt, while: not fight.tanking}
          - {cast: shield_wall, while: caster.hp_percent < 35}
          - {cast: thunder_clap, while: fight.loose and fight.nearest < 8}
          - cast: sunder
  healer:
    kind: player
    faction: heroes
    stats: {max_hp: 1100, max_mana: 2400, mana_regen: 14, spell_power: 100}
    skills: [mend, renew, hymn]
    ai:
      - repeat: forever
        selector:
          - {close_in: 25, target: leader}
          - {cast: mend, while: fight.ally_hp_percent < 50}
          - {cast: hymn, while: fight.party_hp_percent < 75}
          - {cast: mend, while: fight.ally_hp_percent < 75}
          - {cast: renew, target: leader, while: fight.enemies, cooldown: 12}
  mage:
    kind: player
    faction: heroes
    stats: {max_hp: 1000, max_mana: 1500, mana_regen: 10, spell_power: 120, crit_chance: 20}
    skills: [firebolt, blizzard, fade]
    ai:
      - {attack: weakest, chase: false, every: 2, when: fight.enemies}
      - repeat: forever
        selector:
          - {cast: fade, while: fight.threat > 110}
          - {back_off: 12, target: strongest, cooldown: 6}
          - {cast: blizzard, while: fight.enemies > 2}
          - cast: firebolt
  rogue:
    kind: player
    faction: heroes
    stats: {max_hp: 1300, attack: 45, attack_interval: 1.5, attack_range: 3, armor: 30, crit_chance: 25}
    skills: [stab, kick]
    buffs: [envenomed]
    ai:
      - {attack: assist, every: 2, when: fight.enemies}
      - repeat: forever
        selector:
          - {cast: kick, while: fight.target_casting}
          - {cast: stab, while: fight.threat < 100}
  hunter:
    kind: player
    faction: heroes
    stats: {max_hp: 1200, attack: 50, attack_interval: 2.5, attack_range: 22, armor: 20, crit_chance: 15}
    skills: [aimed_shot, sting]
    ai:
      - {attack: weakest, every: 2, when: fight.enemies}
      - repeat: forever
        selector:
          - {cast: sting, while: not target_buffs.stung}
          - cast: aimed_shot

skills:
  sunder: {range: 4, cooldown: 3, hate: 240, effects: [damage: caster.attack, buff: sundered]}
  taunt: {range: 25, cooldown: 8, global_cooldown: false, effects: [taunt: 3]}
  thunder_clap: {targets: self, cooldown: 6, hate: 200, area: {circle: 8}, effects: [damage: 30]}
  shield_wall: {targets: self, cooldown: 90, global_cooldown: false, effects: [buff: walled]}

  mend: {targets: ally, cast_time: 2, cost: 60, effects: [heal: 250 + caster.spell_power]}
  renew: {targets: ally, cost: 40, effects: [buff: renewing]}
  hymn:
    targets: self
    channel: {duration: 3, period: 1}
    cooldown: 15
    cost: 150
    area: {circle: 30, affects: ally}
    effects: [heal: caster.spell_power]

  firebolt:
    cast_time: 2.5
    cost: 30
    speed: 30
    effects: [{damage: 90 + caster.spell_power, school: magic}]
  blizzard:
    targets: ground
    channel: {duration: 3, period: 1}
    cooldown: 12
    cost: 90
    area: {circle: 7}
    effects: [{damage: 0.7 * caster.spell_power, school: magic}]
  fade: {targets: self, cooldown: 30, global_cooldown: false, effects: [reduce_hate: 1500]}

  stab: {range: 3, cooldown: 3, effects: [damage: 3 * caster.attack]}
  kick: {range: 3, cooldown: 25, global_cooldown: false, effects: [interrupt: true]}

  aimed_shot: {cast_time: 1.5, cooldown: 5, speed: 40, effects: [damage: 4 * caster.attack]}
  sting: {cooldown: 6, effects: [buff: stung]}

buffs:
  sundered: {duration: 10, max_stacks: 3, modifiers: [{to: armor, add: -10}]}
  walled: {duration: 10, modifiers: [{to: damage_taken, percent: -50}]}
  renewing: {duration: 12, period: 3, effects: [heal: 0.8 * caster.spell_power]}
  envenomed: {triggers: [{on: hit, chance: 20, effects: [buff: venom]}]}
  venom: {duration: 6, period: 3, max_stacks: 3, effects: [{damage: 20, school: pure}]}
  stung: {duration: 12, period: 3, effects: [{damage: 45, school: pure}]}
