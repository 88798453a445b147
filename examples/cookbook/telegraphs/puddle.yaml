# A puddle stays where a player stood, hurts whoever is in it, and ends with the boss.
content: ../base.yaml
fields:
  acid: {area: {circle: 3}, duration: 30, period: 1, effects: [damage: 50]}
skills:
  spit: {effects: [field: acid]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: spit, every: 60, first: 1}]}
  quick: {unit: hero, at: [10, 0]}
  slow: {unit: hero, at: [10, 1]}
steps:
  - {t: 0, who: quick, target: boss, cast: provoke}
  - {t: 2.1, who: quick, move: [16, 0]}
  # It has ticked at 2, 3, 4 and 5 s.
  - {t: 5.5, who: boss, kill: true}
  - {t: 10, expect: {quick: {hp: 950}, slow: {hp: 800}}}
