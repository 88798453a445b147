# A circle under a player, which whoever moves can dodge. The `cast` event has its shape, its place
# and its seconds, so a client can draw it.
content: ../base.yaml
skills:
  eruption: {targets: ground, cast_time: 2, area: {circle: 4}, effects: [damage: 500]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: eruption, every: 10, first: 1}]}
  quick: {unit: hero, at: [10, 0]}
  slow: {unit: hero, at: [10, 2]}
steps:
  - {t: 0, who: quick, target: boss, cast: provoke}
  - {t: 1.5, who: quick, move: [16, 0]}
  - {t: 3, expect: {quick: {hp: 1000}, slow: {hp: 500}}}
