# What the recipes share: two sides, three plain units, and a skill that only starts a fight.
rules:
  hate: {idle_seconds: 600}
factions:
  heroes: {hostile: [foes]}
  foes: {}
units:
  hero: {kind: player, faction: heroes, stats: {max_hp: 1000, max_mana: 100}}
  rival: {kind: player, faction: foes, stats: {max_hp: 1000, max_mana: 100}}
  dummy: {kind: monster, faction: foes, stats: {max_hp: 10000, move_speed: 0}}
skills:
  provoke: {hate: 100}
