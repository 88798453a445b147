# A heavy blow goes to the healthiest fighter in melee who is not the tank.
content: ../base.yaml
skills:
  hateful_strike:
    targets: self
    area: {circle: 5, where: not target.is_tanking, best: target.hp, max_targets: 1}
    effects: [damage: 600]
scene:
  butcher: {unit: dummy, at: [0, 0], ai: [{cast: hateful_strike, every: 2}]}
  tank: {unit: hero, at: [2, 0], stats: {max_hp: 5000}}
  soak1: {unit: hero, at: [0, 4], stats: {max_hp: 2000}}
  soak2: {unit: hero, at: [0, -2], stats: {max_hp: 1800}}
  mage: {unit: hero, at: [20, 0], stats: {max_hp: 3000}}
steps:
  - {t: 0, who: tank, target: butcher, cast: provoke}
  - {t: 2, expect: {soak1: {hp: 1400}, soak2: {hp: 1800}}}
  - {t: 4, expect: {soak1: {hp: 1400}, soak2: {hp: 1200}, tank: {hp: 5000}, mage: {hp: 3000}}}
