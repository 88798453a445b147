# An item that gives armor while it is worn, and a skill that makes its wearer untouchable.
content: ../base.yaml
buffs:
  stasis: {duration: 2.5, control: stun, states: [invulnerable, untargetable]}
skills:
  stasis: {targets: self, cooldown: 120, effects: [buff: stasis]}
items:
  hourglass: {modifiers: [{to: armor.bonus, add: 100}], skills: [stasis]}
scene:
  mage: {unit: hero, at: [0, 0], equipment: [hourglass]}
  dummy: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: mage, cast: stasis}
  - {t: 1, who: dummy, cast: {targets: self, area: {circle: 5}, effects: [damage: 400]}}
  - {t: 3, who: dummy, cast: {targets: self, area: {circle: 5}, effects: [damage: 400]}}
  - {t: 3, expect: {mage: {hp: 800}}}
