# A hit trigger fires when a skill lands: once, however many damage effects it has.
content: base.yaml
buffs:
  cruel: {triggers: [{on: hit, effects: [buff: bleed]}]}
  bleed: {duration: 5, max_stacks: 5}
scene:
  p: {unit: hero, at: [0, 0], buffs: [cruel]}
  m: {unit: dummy, at: [1, 0]}
steps:
  - {t: 0, who: p, target: m, cast: {effects: [damage: 10, {damage: 10, school: magic}]}}
  - {t: 0, expect: {m: {buffs: {bleed: 1}}}}
