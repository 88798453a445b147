# S2: a ring spares its middle, and a nested effect on the caster happens once for each unit hit.
content: base.yaml
skills:
  whirl:
    targets: self
    effects: [{area: {circle: 4, inner: 2}, effects: [damage: 100, {heal: 30, on: caster}]}]
scene:
  p: {unit: hero, at: [0, 0]}
  near: {unit: dummy, at: [1, 0]}
  east: {unit: dummy, at: [3, 0]}
  north: {unit: dummy, at: [0, 3]}
  far: {unit: dummy, at: [5, 0]}
steps:
  - {t: 0, who: near, target: p, cast: {effects: [damage: 500]}}
  - {t: 1, who: p, cast: whirl}
  - {t: 1, expect: {p: {hp: 560}, near: {hp: 10000}, east: {hp: 9900}, north: {hp: 9900}, far: {hp: 10000}}}
