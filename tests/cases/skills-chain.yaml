# S2: a chain jumps to the nearest unit not yet hit, and ends where the gap is too wide.
content: base.yaml
scene:
  p: {unit: hero, at: [0, 0]}
  a: {unit: dummy, at: [4, 0]}
  b: {unit: dummy, at: [8, 0]}
  c: {unit: dummy, at: [12, 0]}
  d: {unit: dummy, at: [18, 0]}
steps:
  - {t: 0, who: p, target: a, cast: {area: {chain: 5, max_targets: 5, falloff: 50}, effects: [damage: 400]}}
  - {t: 1, expect: {a: {hp: 9600}, b: {hp: 9800}, c: {hp: 9900}, d: {hp: 10000}}}
