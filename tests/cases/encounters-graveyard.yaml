# E6: no rising while the fight goes on; afterwards at the entry, with half.
content: arena.yaml
rules:
  revive: {where: entry, after: 5, percent: 50, during_fight: false}
zones:
  field: {entries: {graveyard: [-50, 0]}}
scene:
  a: {unit: hero, at: [0, 0]}
  b: {unit: hero, at: [0, 1]}
  m: {unit: dummy, at: [3, 0]}
steps:
  - {t: 0, who: a, target: m, cast: {hate: 10}}
  - {t: 0, who: b, target: m, cast: {hate: 10}}
  - {t: 1, who: m, target: b, cast: {effects: [damage: 5000]}}
  - {t: 8, who: b, revive: true}
  - {t: 8, expect: {b: {state: dead}}}
  - {t: 9, who: m, kill: true}
  - {t: 10, who: b, revive: true}
  - {t: 10, expect: {b: {state: idle, hp: 500, at: [-50, 0]}}}
