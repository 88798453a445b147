# The demo's dungeon, of which each party gets its own. Open tomb.tmx in Tiled to change its walls,
# its gate, its spawns and the way out.
units:
  tomb_guard:
    kind: monster
    faction: undead
    stats: {max_hp: 500, attack: 30, attack_range: 2}
    aggressive: true
    sight: 12
    respawn: 600
    ai: [{call_help: 10}]
  bone_archer:
    kind: monster
    faction: undead
    stats: {max_hp: 350, attack: 25, attack_range: 18}
    aggressive: true
    sight: 14
    respawn: 600

zones:
  tomb:
    instanced: true
    empty_seconds: 1
    terrain:
      map: {file: tomb.tmx, walls: [Walls, Pillars]}
    revive: {where: entry, during_fight: false}
    encounters:
      bone_king:
        members: [king]
        ai: [close: gate, announce: The gate slams shut.]
        won: [open: gate, announce: The Bone King is dust.]
        wiped: [open: gate]
