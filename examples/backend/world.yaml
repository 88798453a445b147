# A village with a healer and a wolf, for backend.py.
factions:
  villagers: {hostile: [beasts]}
  beasts:

units:
  fighter:
    label: Fighter
    kind: player
    faction: villagers
    stats: {max_hp: 300, attack: 40, attack_interval: 1}
    growth: {max_hp: 50, attack: 5}
    skills: [strike]
  priest:
    label: Priest
    kind: player
    faction: villagers
    stats: {max_hp: 200, max_mana: 200}
    growth: {max_hp: 30}
    skills: [mend]
  herbalist: {label: Old Marta, kind: npc, faction: villagers}
  wolf:
    label: Grey Wolf
    kind: monster
    faction: beasts
    stats: {max_hp: 200, attack: 60, attack_interval: 1}
    respawn: 10

skills:
  strike: {label: Strike, range: 5, cooldown: 1, effects: [damage: 30 + caster.attack]}
  mend: {label: Mend, targets: ally, cost: 20, effects: [heal: 50]}
  # No unit has it, so only the backend can have it cast.
  potion: {label: Healing Potion, targets: self, cooldown: 10, effects: [heal: 150]}

zones:
  village:
    spawns:
      - {unit: herbalist, name: marta, at: [-3, 0]}
      - {unit: wolf, name: wolf, at: [4, 0]}
