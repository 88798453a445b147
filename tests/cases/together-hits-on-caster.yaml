# cast.hits counts the units hit, in an effect on the caster too: three, and then none.
content: base.yaml
scene:
  p: {unit: hero, at: [0, 0]}
  a: {unit: dummy, at: [1, 0]}
  b: {unit: dummy, at: [2, 0]}
  c: {unit: dummy, at: [3, 0]}
steps:
  - {t: 0, who: a, target: p, cast: {effects: [damage: 900]}}
  - {t: 1, who: p, cast: {targets: self, area: {circle: 5}, effects: [damage: 1, {heal: 100 * cast.hits, on: caster}]}}
  - {t: 2, who: p, at: [0, 20], cast: {targets: ground, area: {circle: 1}, effects: [damage: 1, {heal: 100 * cast.hits, on: caster}]}}
  - {t: 2, expect: {p: {hp: 400}}}
