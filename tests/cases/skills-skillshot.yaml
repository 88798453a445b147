# S6: a shot flies at its own speed wherever the click was, and stops at the first unit.
content: base.yaml
fields:
  shot: {area: {circle: 0.5}, speed: 10, range: 12, hits: 1, on_enter: [damage: 100]}
scene:
  p: {unit: hero, at: [0, 0]}
  first: {unit: dummy, at: [6, 0]}
  second: {unit: dummy, at: [9, 0]}
steps:
  - {t: 0, who: p, at: [0.5, 0], cast: {targets: ground, effects: [field: shot]}}
  - {t: 0.4, expect: {first: {hp: 10000}}}
  - {t: 0.7, expect: {first: {hp: 9900, hate: {p: 100}}}}
  - {t: 2, expect: {first: {hp: 9900}, second: {hp: 10000}}}
