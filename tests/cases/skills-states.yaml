# S7: stuns in a row last 4 s, 2 s and not at all, and in full again later; the invulnerable lose nothing.
content: base.yaml
rules:
  diminish: {stun: {percents: [100, 50, 0], reset: 15}}
buffs:
  dazed: {duration: 4, control: stun}
  stasis: {duration: 2, states: [invulnerable]}
skills:
  bash: {effects: [buff: dazed]}
scene:
  p: {unit: hero, at: [0, 0]}
  m: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: p, target: m, cast: bash}
  - {t: 5, who: p, target: m, cast: bash}
  - {t: 6.9, expect: {m: {buffs: {dazed: 1}}}}
  - {t: 7.1, expect: {m: {buffs: {}}}}
  - {t: 8, who: p, target: m, cast: bash}
  - {t: 8, expect: {m: {buffs: {}}}}
  - {t: 30, who: p, target: m, cast: bash}
  - {t: 33.9, expect: {m: {buffs: {dazed: 1}}}}
  - {t: 40, who: m, buff: stasis}
  - {t: 41, who: p, target: m, cast: {effects: [{damage: 500, school: pure}]}}
  - {t: 41, expect: {m: {hp: 10000}}}
