# S3: a resource of the game's own is paid, refused when short, and held within its bounds.
content: base.yaml
resources:
  rage: {max: 100, start: 0}
skills:
  slam: {cost: {rage: 30}, effects: [damage: 100 + caster.rage]}
  roar: {targets: self, effects: [{adjust: rage, add: 70}]}
scene:
  p: {unit: hero, at: [0, 0], resources: [rage]}
  m: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: p, target: m, cast: slam}
  - {t: 0, expect: {m: {hp: 10000}, p: {resources: {rage: 0}}}}
  - {t: 1, who: p, cast: roar}
  - {t: 1, who: p, cast: roar}
  - {t: 2, who: p, target: m, cast: slam}
  - {t: 2, expect: {m: {hp: 9830}, p: {resources: {rage: 70}}}}
