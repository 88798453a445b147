# Walking ends a cast, except under a buff that allows it.
content: ../base.yaml
buffs:
  sure_footed: {duration: 10, states: [casts_moving]}
skills:
  fireball: {cast_time: 2, effects: [damage: 100]}
scene:
  mage: {unit: hero, at: [0, 0]}
  dummy: {unit: dummy, at: [10, 0]}
steps:
  - {t: 0, who: mage, target: dummy, cast: fireball}
  - {t: 1, who: mage, move: [0, 5]}
  - {t: 3, who: mage, buff: sure_footed, expect: {dummy: {hp: 10000}}}
  - {t: 3, who: mage, target: dummy, cast: fireball}
  - {t: 4, who: mage, move: [0, 0]}
  - {t: 5, expect: {dummy: {hp: 9900}, mage: {at: [0, 0]}}}
