# T3, T4, T5: a wall stops sight and casts; once it has seen, the monster comes round it.
content: arena.yaml
zones:
  yard:
    terrain: {walls: [rect: [4, -5, 1, 10]]}
scene:
  p: {unit: hero, at: [0, 0]}
  m: {unit: runner, at: [8, 0], aggressive: true, stats: {max_hp: 10000, attack_range: 2, attack: 10, attack_interval: 60}}
steps:
  - {t: 1, who: p, target: m, cast: {cost: 10, effects: [damage: 100]}}
  - {t: 2, expect: {m: {state: idle, hp: 10000}, p: {mana: 100}}}
  - {t: 2, who: m, attack: p}
  - {t: 3, expect: {p: {hp: 1000}}}
  - {t: 7, expect: {p: {hp: 990}}}
