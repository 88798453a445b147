# A party takes a portal into its own copy of a dungeon. A gate keeps the second boss out of reach
# until the first is dead, and the way out opens only after the second.
content: ../base.yaml
zones:
  meadow:
    portals: {stairs: {circle: [5, 0, 1], zone: crypt}}
  crypt:
    instanced: true
    entries: {stairs: [1.5, 1.5]}
    terrain:
      grid:
        rows:
          - ".....#......"
          - "............"
          - ".....#......"
    doors: {gate: {rect: [5, 1, 1, 1]}}
    portals: {exit: {rect: [11, 1, 1, 1], zone: meadow, if: won.throne}}
    spawns:
      - {unit: dummy, name: warden, at: [3.5, 1.5]}
      - {unit: dummy, name: king, at: [9.5, 1.5]}
    encounters:
      gatehouse: {members: [warden], won: [open: gate, announce: The gate grinds open.]}
      throne: {members: [king]}
scene:
  ann: {unit: hero, at: [0, 0], party: red}
  bob: {unit: hero, at: [0, 1], party: red}
steps:
  - {t: 0, who: ann, move: [5, 0]}
  - {t: 0, who: bob, move: [5, 0]}
  - {t: 2, who: ann, move: [11.5, 1.5]}  # refused: no_path
  - {t: 2, who: bob, target: king, cast: {effects: [damage: 10000]}}  # refused: no_line_of_sight
  - t: 5
    expect: {ann: {zone: "crypt:red", at: [1.5, 1.5]}, bob: {zone: "crypt:red"}, king: {hp: 10000}}
  - {t: 5, who: bob, target: warden, cast: {effects: [damage: 10000]}}
  - {t: 5, who: ann, move: [11.5, 1.5]}
  - {t: 8, expect: {gatehouse: {state: won}, ann: {zone: "crypt:red", at: [11.5, 1.5]}}}
  - {t: 8, who: bob, target: king, cast: {effects: [damage: 10000]}}
  - {t: 8, who: bob, move: [11.5, 1.5]}
  - {t: 11, expect: {bob: {zone: meadow}}}
