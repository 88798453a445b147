# Everybody gets a marker that bursts around them, so those who stand together are hit twice.
content: ../base.yaml
buffs:
  marked: {duration: 3, triggers: [{on: expire, area: {circle: 4}, effects: [damage: 300]}]}
skills:
  scatter: {targets: self, area: {circle: 40}, effects: [buff: marked]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: scatter, every: 20, first: 1}]}
  alone: {unit: hero, at: [-10, 0]}
  pair1: {unit: hero, at: [10, 0]}
  pair2: {unit: hero, at: [10, 2]}
steps:
  - {t: 0, who: alone, target: boss, cast: provoke}
  - {t: 4, expect: {alone: {hp: 700}, pair1: {hp: 400}, pair2: {hp: 400}}}
