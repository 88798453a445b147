factions: {heroes: {hostile: [beasts]}, beasts: {}}
skills:
  finish: {effects: [{custom: execute, with: {below: 20}}]}
  spit: {effects: [damage: 10]}
units:
  hero: {kind: player, faction: heroes}
  toad: {kind: monster, faction: beasts, level: 3, ai: [{custom: volley, with: {shots: 3}}]}
scene:
  a: {unit: hero, at: [0, 0], level: 3}
  m: {unit: toad, at: [3, 0]}
  b: {unit: hero, at: [0, 1], level: 8}
steps:
  - {t: 0, who: a, target: m, cast: {effects: [damage: 90]}}
  - {t: 1, expect: {a: {hp: 70}}}
  - {t: 1, who: b, target: m, cast: finish}
  - {t: 1, expect: {m: {state: dead}}}
