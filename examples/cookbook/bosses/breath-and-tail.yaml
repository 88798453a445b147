# A drake breathes on those in front of it, and sweeps those behind. Its flanks are safe.
content: ../base.yaml
skills:
  flame_breath: {cast_time: 2, area: {cone: 15, angle: 90}, effects: [{damage: 300, school: magic}]}
  tail_sweep: {area: {cone: 10, angle: 90, turn: 180}, effects: [damage: 200]}
scene:
  drake:
    unit: dummy
    at: [0, 0]
    ai: [{cast: flame_breath, every: 10, first: 1}, {cast: tail_sweep, every: 10, first: 5}]
  tank: {unit: hero, at: [4, 0]}
  flank: {unit: hero, at: [0, 4]}
  rear: {unit: hero, at: [-4, 0]}
steps:
  - {t: 0, who: tank, target: drake, cast: provoke}
  - {t: 3, expect: {tank: {hp: 700}, flank: {hp: 1000}, rear: {hp: 1000}}}
  - {t: 5, expect: {tank: {hp: 700}, flank: {hp: 1000}, rear: {hp: 800}}}
