# A blow of 80 to 120, drawn from the world's seed. It always kills 80 health, and never 121.
content: ../base.yaml
skills:
  smash: {effects: [damage: "random(80, 120)"]}
scene:
  knight: {unit: hero, at: [0, 0]}
  frail: {unit: dummy, at: [2, 0], stats: {max_hp: 80}}
  sturdy: {unit: dummy, at: [0, 2], stats: {max_hp: 121}}
steps:
  - {t: 0, who: knight, target: frail, cast: smash}
  - {t: 0, who: knight, target: sturdy, cast: smash}
  - {t: 0, expect: {frail: {state: dead}, sturdy: {state: combat}}}
