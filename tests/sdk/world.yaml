rules: {linger_seconds: 30, hate: {idle_seconds: 600}}
factions: {folk: {hostile: [vermin]}, vermin: {}}
units:
  fighter:
    kind: player
    faction: folk
    stats: {max_hp: 1000, attack: 50, attack_interval: 0.2, move_speed: 20}
    skills: [strike]
  adept: {kind: player, faction: folk, stats: {max_hp: 500, move_speed: 20}, skills: [zap]}
  mite: {kind: monster, faction: vermin, stats: {max_hp: 100}}
  lump: {kind: monster, faction: vermin, stats: {max_hp: 100000, move_speed: 0}, sight: 1}
skills:
  strike: {range: 5, cooldown: 3, effects: [damage: 30]}
  zap: {cooldown: 60, effects: [{damage: 40, school: pure}]}
zones:
  # The JavaScript and the C# guide each kill one.
  yard:
    entries: {gate: [0, 0]}
    spawns: [{unit: mite, at: [9, 0]}, {unit: mite, at: [-19, 0]}]
  den:
    instanced: true
    entries: {door: [0, 0]}
    spawns: [{unit: lump, name: lump, at: [8, 0]}]
  maze:
    instanced: true
    entries: {start: [0, 0]}
    terrain: {walls: [rect: [2, -5, 1, 10]]}
    doors: {gate: {rect: [-2, 3, 4, 1]}}
