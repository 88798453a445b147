# A ring, whose safe places are under the boss and far away.
content: ../base.yaml
skills:
  halo: {targets: self, cast_time: 2, area: {circle: 20, inner: 5}, effects: [damage: 500]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: halo, every: 10, first: 1}]}
  inside: {unit: hero, at: [3, 0]}
  caught: {unit: hero, at: [10, 0]}
  outside: {unit: hero, at: [25, 0]}
steps:
  - {t: 0, who: inside, target: boss, cast: provoke}
  - {t: 3, expect: {inside: {hp: 1000}, caught: {hp: 500}, outside: {hp: 1000}}}
