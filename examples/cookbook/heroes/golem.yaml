# Clank the golem hooks the first enemy in his way, sprints and then overheats, and silences those
# around him. When he is nearly dead, he gets a shield as large as twice his mana.
content: ../base.yaml
buffs:
  overdrive:
    duration: 4
    modifiers: [{to: move_speed, percent: 60}]
    triggers: [{on: expire, effects: [buff: overheated]}]
  overheated: {duration: 1.5, control: slow, modifiers: [{to: move_speed, percent: -30}]}
  silenced: {duration: 1, control: silence}
  barrier: {duration: 10, shield: 2 * caster.max_mana}
  failsafe:
    triggers:
      - {on: hurt, if: caster.hp_percent < 30, at: self, cooldown: 90, effects: [buff: barrier]}
fields:
  hook: {area: {circle: 0.7}, speed: 18, range: 11, hits: 1, on_enter: [damage: 90, pull: 11]}
skills:
  hook: {targets: ground, effects: [field: hook]}
  overdrive: {targets: self, effects: [buff: overdrive]}
  discharge: {targets: self, area: {circle: 6}, effects: [damage: 200, buff: silenced]}
scene:
  clank: {unit: hero, at: [0, 0], buffs: [failsafe]}
  mage: {unit: rival, at: [9, 0]}
  behind: {unit: rival, at: [10.5, 0]}
steps:
  - {t: 0, who: clank, at: [1, 0], cast: hook}
  - {t: 1, expect: {mage: {at: [1, 0], hp: 910}, behind: {at: [10.5, 0], hp: 1000}}}
  - {t: 1, who: clank, cast: discharge}
  - {t: 1.5, who: mage, target: clank, cast: {effects: [damage: 500]}}  # refused: controlled
  - {t: 1.5, expect: {mage: {hp: 710, buffs: {silenced: 1}}, clank: {hp: 1000}}}
  - {t: 2, who: clank, cast: overdrive, expect: {clank: {stats: {move_speed: 8}}}}
  - {t: 6, expect: {clank: {stats: {move_speed: 3.5}}}}
  # The second blow meets a shield of 200, and there is no second shield.
  - {t: 8, who: mage, target: clank, cast: {effects: [damage: 750]}}
  - {t: 8, who: mage, target: clank, cast: {effects: [damage: 250]}}
  - {t: 8, expect: {clank: {hp: 200, buffs: {failsafe: 1}}}}
