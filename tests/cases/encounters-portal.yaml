# E5: a party that walks into a portal shares an instance, and a stranger gets another.
content: arena.yaml
zones:
  field:
    portals: {stairs: {circle: [10, 0, 2], zone: crypt}}
  crypt: {instanced: true, entries: {top: [50, 50]}}
scene:
  a: {unit: hero, at: [0, 0], party: red}
  b: {unit: hero, at: [0, 1], party: red}
  c: {unit: hero, at: [0, 2]}
steps:
  - {t: 0, who: a, move: [10, 0]}
  - {t: 0, who: b, move: [10, 0]}
  - {t: 0, who: c, move: [10, 0]}
  - {t: 4, expect: {a: {zone: "crypt:red", at: [50, 50]}, b: {zone: "crypt:red"}, c: {zone: "crypt:c"}}}
