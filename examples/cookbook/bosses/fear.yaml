# A roar sends everybody near running from the boss, deaf to their players' commands.
content: ../base.yaml
buffs:
  terrified: {duration: 2, states: [feared], tags: [fear]}
  fear_ward: {immune: [fear]}
skills:
  roar: {targets: self, area: {circle: 15}, effects: [buff: terrified]}
scene:
  drake: {unit: dummy, at: [0, 0], ai: [{cast: roar, every: 20, first: 1}]}
  tank: {unit: hero, at: [3, 0], buffs: [fear_ward]}
  rogue: {unit: hero, at: [0, 3]}
steps:
  - {t: 0, who: tank, target: drake, cast: provoke}
  - {t: 2, who: rogue, move: [0, 3]}  # refused: controlled
  # 2 s at 5 m/s.
  - {t: 4, expect: {tank: {at: [3, 0]}, rogue: {at: [0, 13], buffs: {}}}}
