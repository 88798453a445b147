# The demo's dungeon, of which each party gets its own.
zones:
  tomb:
    instanced: true
    empty_seconds: 1
    entries: {stairs: [0, 0]}
    spawns:
      - {unit: bone_king, name: king, at: [22, 0]}
