# A skill whose numbers for each level are kept in a spreadsheet.
content: skills.csv
factions: {heroes: {hostile: [foes]}, foes: {}}
units:
  mage: {kind: player, faction: heroes, stats: {max_mana: 300}, skills: [thunderbolt]}
  dummy: {kind: monster, faction: foes, stats: {max_hp: 1000}}
scene:
  novice: {unit: mage, at: [0, 0]}
  master: {unit: mage, at: [0, 1], skill_levels: {thunderbolt: 4}}
  dummy: {unit: dummy, at: [3, 0]}
steps:
  - {t: 0, who: novice, target: dummy, cast: thunderbolt}
  - {t: 0, who: master, target: dummy, cast: thunderbolt}
  - {t: 0, expect: {dummy: {hp: 525}, novice: {mana: 220}, master: {mana: 175}}}
