# One skill turns a stance on and off. It drains mana while it is on.
content: ../base.yaml
buffs:
  warded:
    modifiers: [{to: armor, add: 100}]
    period: 1
    effects: [{adjust: mana, add: -5}]
skills:
  ward: {targets: self, effects: [{adjust: stacks.warded, set: 1 - buffs.warded}]}
scene:
  mage: {unit: hero, at: [0, 0]}
steps:
  - {t: 0, who: mage, cast: ward, expect: {mage: {stats: {armor: 100}}}}
  - {t: 3.5, who: mage, cast: ward}
  - {t: 9, expect: {mage: {mana: 85, buffs: {}}}}
