# Wren the spellshot. Her bolt stops at the first enemy, shortens her cooldowns and sets off her
# mark. Her skills quicken her swings when they hit, and she blinks.
content: ../base.yaml
buffs:
  marked: {duration: 4}
  quickened: {duration: 6, max_stacks: 5, modifiers: [{to: attack_interval, percent: -10}]}
  rising_force: {triggers: [{on: hit, if: not event.swing, at: self, effects: [buff: quickened]}]}
fields:
  bolt:
    area: {circle: 0.5}
    speed: 20
    range: 12
    hits: 1
    on_enter:
      - damage: 100
      - {adjust: cooldowns, add: -1.5, on: caster}
      - {if: my_stacks.marked, effects: [damage: 80, {adjust: stacks.marked, set: 0}]}
skills:
  bolt: {targets: ground, cooldown: 4, effects: [field: bolt]}
  mark: {cooldown: 12, effects: [buff: marked]}
  shift: {targets: ground, cooldown: 20, effects: [blink: 5]}
scene:
  wren: {unit: hero, at: [0, 0], stats: {attack: 10}, buffs: [rising_force]}
  first: {unit: dummy, at: [4, 0]}
  second: {unit: dummy, at: [8, 0]}
steps:
  - {t: 0, who: wren, target: first, cast: mark}
  - {t: 0, who: wren, at: [1, 0], cast: bolt}
  - {t: 0.1, expect: {first: {hp: 10000, buffs: {marked: 1}}}}
  - {t: 1, expect: {first: {hp: 9820, buffs: {}}, second: {hp: 10000}}}
  # The hit took 1.5 s off the cooldown of 4 s.
  - {t: 2.5, who: wren, at: [1, 0], cast: bolt}
  - {t: 3, expect: {first: {hp: 9720}, wren: {buffs: {rising_force: 1, quickened: 2}}}}
  - {t: 3, who: wren, attack: first}
  - {t: 3, who: wren, at: [0, 20], cast: shift}
  - {t: 3, expect: {first: {hp: 9710}, wren: {at: [0, 5], stats: {attack_interval: 1.6}}}}
