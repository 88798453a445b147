# A wolf notices a novice from further away than a veteran. A boar fights only when it is attacked.
content: ../base.yaml
scene:
  wolf:
    unit: dummy
    at: [0, 0]
    level: 10
    aggressive: true
    sight: clamp(15 + caster.level - target.level, 5, 30)
  boar: {unit: dummy, at: [21, 0]}
  novice: {unit: hero, at: [20, 0], level: 1}
  veteran: {unit: hero, at: [0, 6], level: 40}
steps:
  # 24 m for the novice, and 5 m for the veteran.
  - {t: 1, expect: {wolf: {hate: {novice: 100}}, boar: {state: idle}}}
  - {t: 1, who: veteran, move: [0, 4]}
  - {t: 1, who: novice, target: boar, cast: {effects: [damage: 10]}}
  - {t: 2, expect: {wolf: {hate: {novice: 100, veteran: 100}}, boar: {target: novice}}}
