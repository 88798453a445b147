# A frenzy in the last 5% of health, and a berserk timer that ends a fight which takes too long.
content: ../base.yaml
buffs:
  frenzy: {modifiers: [{to: attack_interval, percent: -50}]}
  berserk: {modifiers: [{to: damage_dealt, percent: 900}]}
scene:
  butcher:
    unit: dummy
    at: [0, 0]
    stats: {attack: 10, attack_interval: 4}
    ai:
      - {below: 5, effects: [buff: frenzy], target: self}
      - sequence: [wait: 30, {effects: [buff: berserk], target: self}]
  tank: {unit: hero, at: [2, 0]}
steps:
  - {t: 0, who: tank, target: butcher, cast: provoke}
  # Eight swings of 10, from 0 s to 28 s, and then one of 100.
  - {t: 32, expect: {tank: {hp: 820}, butcher: {buffs: {berserk: 1}}}}
  - {t: 33, who: tank, target: butcher, cast: {effects: [damage: 9501]}}
  - {t: 33, expect: {butcher: {buffs: {berserk: 1, frenzy: 1}, stats: {attack_interval: 2}}}}
