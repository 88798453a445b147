# S3, S5: a kill with this one skill clears its cooldown.
content: base.yaml
buffs:
  relentless: {triggers: [{on: kill, skill: behead, effects: [{adjust: cooldown.behead, set: 0}]}]}
skills:
  behead: {cooldown: 100, effects: [damage: 100]}
scene:
  p: {unit: hero, at: [0, 0], buffs: [relentless]}
  weak: {unit: dummy, at: [2, 0], stats: {max_hp: 50}}
  m: {unit: dummy, at: [0, 2]}
steps:
  - {t: 0, who: p, target: weak, cast: behead}
  - {t: 1, who: p, target: m, cast: behead}
  - {t: 2, who: p, target: m, cast: behead}
  - {t: 2, expect: {weak: {state: dead}, m: {hp: 9900}}}
