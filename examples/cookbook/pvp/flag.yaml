# Players who raise a flag can fight each other, and nobody else. Their faction is hostile to
# itself, which is also all that a free-for-all needs.
factions:
  citizens: {hostile: [beasts]}
  duellists: {hostile: [duellists, beasts]}
  beasts: {}
buffs:
  flagged: {duration: 300, faction: duellists, keeps: [death, logout]}
skills:
  raise_flag: {targets: self, effects: [buff: flagged]}
  strike: {effects: [damage: 10]}
units:
  citizen: {kind: player, faction: citizens}
scene:
  ann: {unit: citizen, at: [0, 0]}
  bob: {unit: citizen, at: [1, 0]}
steps:
  - {t: 0, who: ann, cast: raise_flag}
  - {t: 0, who: ann, target: bob, cast: strike, expect: {bob: {hp: 100}}}  # refused: invalid_target
  - {t: 1, who: bob, cast: raise_flag}
  - {t: 1, who: ann, target: bob, cast: strike, expect: {bob: {hp: 90}}}
  # refused: invalid_target
  - {t: 301, who: ann, target: bob, cast: strike, expect: {bob: {hp: 90}}}
