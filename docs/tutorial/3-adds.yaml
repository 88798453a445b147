# A second phase, with adds and a curse.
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
      - phases:
          - name: awake
          - name: summoning
            below: 66
            do:
              - {summon: skeleton, count: 2, every: 20, first: 0}
              - {cast: hex, target: random_other, every: 7}
  skeleton:
    kind: monster
    faction: undead
    stats: {max_hp: 350, attack: 30, attack_range: 2}
skills:
  cleave: {cast_time: 1, range: 8, area: {cone: 8, angle: 90}, effects: [damage: 1.5 * caster.attack]}
  hex: {cast_time: 1.5, speed: 15, effects: [{damage: 80, school: magic}, buff: hexed]}
buffs:
  hexed: {duration: 10, period: 2, tags: [magic], effects: [{damage: 25, school: magic}]}
scene:
  king: {unit: bone_king, at: [0, 0]}
  tank: {unit: tank, at: [3, 0], stats: {max_hp: 9000}}
  mage: {unit: mage, at: [15, 0]}
steps:
  - {t: 0, who: mage, target: king, cast: {effects: [damage: 10]}}
  - {t: 0, who: tank, target: king, cast: {effects: [{damage: 3000, school: pure}]}}
  - {t: 0, expect: {king: {phase: awake}, skeleton-1: null}}
  - {t: 1, who: tank, target: king, cast: {effects: [{damage: 100, school: pure}]}}
  - {t: 1, expect: {king: {phase: summoning}, skeleton-1: {hate: {tank: 100, mage: 100}}}}
  - {t: 10.5, expect: {mage: {buffs: {hexed: 1}}}}
