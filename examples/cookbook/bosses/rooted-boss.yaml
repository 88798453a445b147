# A boss that cannot move blasts somebody whenever nobody is in melee with it.
content: ../base.yaml
skills:
  magma_blast: {range: 60, effects: [{damage: 400, school: magic}]}
scene:
  cinderlord:
    unit: dummy
    at: [0, 0]
    ai: [{every: 2, sequence: [if: fight.nearest > 5, {cast: magma_blast, target: random}]}]
  tank: {unit: hero, at: [3, 0]}
steps:
  - {t: 0, who: tank, target: cinderlord, cast: provoke}
  - {t: 4.5, who: tank, move: [10, 0], expect: {tank: {hp: 1000}}}
  - {t: 8, expect: {tank: {hp: 200}, cinderlord: {at: [0, 0]}}}
