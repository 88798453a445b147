# T9, T11: no path through a shut door, and one through an open one. The first row is the top.
content: arena.yaml
zones:
  hall:
    terrain:
      grid:
        rows:
          - "...#..."
          - "...#..."
          - "......."
    doors: {gate: {rect: [3, 0, 1, 1]}}
    entries: {west: [0.5, 0.5]}
scene:
  p: {unit: hero, at: [0.5, 2.5]}
steps:
  - {t: 0, who: p, move: [6.5, 2.5]}
  - {t: 3, expect: {p: {at: [0.5, 2.5]}}}
  - {t: 3, open: gate}
  - {t: 3, who: p, move: [6.5, 2.5]}
  - {t: 6, expect: {p: {at: [6.5, 2.5]}}}
