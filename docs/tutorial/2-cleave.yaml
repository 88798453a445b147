# A skill, and a tree that casts it.
content: ../../aggro/demo/world/heroes.yaml
units:
  bone_king:
    kind: monster
    faction: undead
    stats: {max_hp: 9000, attack: 130, attack_interval: 1.5, attack_range: 4, armor: 30}
    aggressive: true
    respawn: 600
    hate: {preset: trinity}
    immune: [stun, slow]
    ai:
      - {cast: cleave, every: 6}
skills:
  cleave: {cast_time: 1, range: 8, area: {cone: 8, angle: 90}, effects: [damage: 1.5 * caster.attack]}
scene:
  king: {unit: bone_king, at: [0, 0]}
  tank: {unit: tank, at: [3, 0], stats: {max_hp: 9000}}
  mage: {unit: mage, at: [15, 0]}
  before: {unit: mage, at: [6, 1]}
  behind: {unit: mage, at: [-3, 0]}
steps:
  - {t: 0, who: tank, target: king, cast: sunder}
  - {t: 0, who: tank, target: king, cast: taunt}
  - {t: 6.95, expect: {before: {hp: 500}}}
  - {t: 7, expect: {before: {hp: 305}, behind: {hp: 500}}}
