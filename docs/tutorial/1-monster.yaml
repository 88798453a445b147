# A boss that only chases and swings.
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
scene:
  king: {unit: bone_king, at: [0, 0]}
  tank: {unit: tank, at: [3, 0], stats: {max_hp: 9000}}
  mage: {unit: mage, at: [15, 0]}
steps:
  - {t: 0, expect: {king: {hate: {tank: 100}, target: tank}}}
  - {t: 1, who: mage, target: king, cast: {effects: [{damage: 130, school: pure}]}}
  - {t: 1, expect: {king: {target: tank}}}
  - {t: 2, who: mage, target: king, cast: {effects: [{damage: 1, school: pure}]}}
  - {t: 2, expect: {king: {target: mage}}}
