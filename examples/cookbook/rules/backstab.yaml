# A skill that works only from behind. A unit faces east until it walks, swings or casts.
content: ../base.yaml
skills:
  backstab: {range: 3, cost: 40, requires: cast.behind, effects: [damage: 300]}
scene:
  rogue: {unit: hero, at: [2, 0]}
  guard: {unit: dummy, at: [0, 0]}
steps:
  - {t: 0, who: rogue, target: guard, cast: backstab}  # refused: requirement_failed
  - {t: 0, who: rogue, move: [-2, 0], expect: {guard: {hp: 10000}, rogue: {mana: 100}}}
  - {t: 1, who: rogue, target: guard, cast: backstab}
  - {t: 1, expect: {guard: {hp: 9700}, rogue: {mana: 60}}}
