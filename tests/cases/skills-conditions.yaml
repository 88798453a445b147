# S1: only my own stacks count; an `if` sees the effects before it; a failed `requires` costs nothing.
content: base.yaml
buffs:
  bleed: {duration: 30, max_stacks: 5}
  frozen: {duration: 30}
skills:
  cut: {effects: [buff: bleed, {buff: frozen, if: my_stacks.bleed >= 3}]}
  behead: {cost: 10, requires: my_stacks.bleed >= 3, effects: [damage: 100 * (1 + 0.2 * my_stacks.bleed)]}
scene:
  a: {unit: hero, at: [0, 0]}
  b: {unit: hero, at: [0, 1]}
  m: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: a, target: m, cast: cut}
  - {t: 0, who: a, target: m, cast: cut}
  - {t: 0, who: b, target: m, cast: cut}
  - {t: 0, who: b, target: m, cast: cut}
  - {t: 1, who: a, target: m, cast: behead}
  - {t: 1, expect: {m: {hp: 10000, buffs: {bleed: 4}}, a: {mana: 100}}}
  - {t: 2, who: a, target: m, cast: cut}
  - {t: 2, who: a, target: m, cast: behead}
  - {t: 2, expect: {m: {hp: 9840, buffs: {bleed: 5, frozen: 1}}, a: {mana: 90}}}
