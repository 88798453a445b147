# A shout reaches only the caster's party. A blessing reaches all allies, and two do not add up.
content: ../base.yaml
buffs:
  emboldened: {duration: 120, modifiers: [{to: attack, add: 20}]}
  blessed: {duration: 600, modifiers: [{to: max_hp, percent: 10, stacking: strongest}]}
skills:
  shout: {targets: self, area: {circle: 20, affects: party}, effects: [buff: emboldened]}
  blessing: {targets: self, area: {circle: 40, affects: ally}, effects: [buff: blessed]}
scene:
  ann: {unit: hero, at: [0, 0], party: red}
  bob: {unit: hero, at: [1, 0], party: red}
  cal: {unit: hero, at: [2, 0], party: green}
steps:
  - {t: 0, who: ann, cast: shout}
  - {t: 0, who: ann, cast: blessing}
  - {t: 0, who: bob, cast: blessing}
  - t: 0
    expect:
      ann: {stats: {attack: 20, max_hp: 1100}}
      bob: {stats: {attack: 20, max_hp: 1100}}
      cal: {stats: {attack: 0, max_hp: 1100}}
