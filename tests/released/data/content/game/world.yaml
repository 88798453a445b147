format: 1
rules: {linger_seconds: 1}
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero:
    kind: player
    faction: heroes
    stats: {max_hp: 1000, max_mana: 100, attack: 10, attack_interval: 0.5, crit_chance: 30}
    growth: {max_hp: 100}
    skills: [strike, bolt, mend, bleed, draw]
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 5000, attack: 8, attack_interval: 0.5, attack_range: 2, crit_chance: 20}
    ai:
      - phases:
          - {name: calm, do: [wait: 600]}
  rat: {kind: monster, faction: beasts, stats: {max_hp: 30}, respawn: 600}
skills:
  strike: {cooldown: 0.2, hate: 20, effects: [damage: 40, buff: poison]}
  bolt: {cast_time: 0.2, speed: 30, effects: [{damage: 25, school: magic}]}
  draw: {charge: 2, effects: [damage: 5]}
  mend: {targets: ally, effects: [heal: 30]}
  bleed: {targets: self, cooldown: 3600, cost: 30, effects: [{damage: 300, school: pure}]}
buffs:
  poison: {duration: 1, period: 0.5, effects: [{damage: 3, school: pure}]}
zones:
  field: {entries: {gate: [0, 0], hill: [200, 0]}}
  cave: {entries: {mouth: [5, 5]}}
  crypt: {instanced: true, empty_seconds: 1}
