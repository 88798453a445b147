# In a faction that is hostile to itself, everybody can hit everybody else.
factions: {gladiators: {hostile: [gladiators]}}
skills:
  whirl: {targets: self, area: {circle: 5}, effects: [damage: 10]}
units:
  gladiator: {kind: player, faction: gladiators}
scene:
  ann: {unit: gladiator, at: [0, 0]}
  bob: {unit: gladiator, at: [1, 0]}
  cal: {unit: gladiator, at: [2, 0]}
steps:
  - {t: 0, who: ann, cast: whirl}
  - {t: 0, who: bob, cast: whirl}
  - {t: 0, expect: {ann: {hp: 90}, bob: {hp: 90}, cal: {hp: 80}}}
