# A skill that can be used only on a target below 20% health. A refusal costs nothing.
content: ../base.yaml
skills:
  execute: {cost: 30, requires: target.hp_percent < 20, effects: [damage: 1000]}
scene:
  knight: {unit: hero, at: [0, 0]}
  dummy: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: knight, target: dummy, cast: {effects: [damage: 8000]}}
  - {t: 0, who: knight, target: dummy, cast: execute}  # refused: requirement_failed
  - {t: 0, expect: {dummy: {hp: 2000}, knight: {mana: 100}}}
  - {t: 1, who: knight, target: dummy, cast: {effects: [damage: 1]}}
  - {t: 1, who: knight, target: dummy, cast: execute}
  - {t: 1, expect: {dummy: {hp: 999}, knight: {mana: 70}}}
