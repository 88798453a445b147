# A lane between two teams. Minions march, fight what they meet, and march on with their wounds.
# A turret keeps its damage, and the match is won when it falls.
factions: {blue: {hostile: [red]}, red: {}}
units:
  blue_hero: {kind: player, faction: blue, stats: {max_hp: 1000}}
  blue_minion:
    kind: npc
    faction: blue
    stats: {max_hp: 300, attack: 50, attack_interval: 1, attack_range: 2}
    aggressive: true
    sight: 6
    reset: &stays {heal: false, go_home: false}
    ai: [patrol: [[30, 0], [30, 30]]]
  red_minion:
    kind: npc
    faction: red
    stats: {max_hp: 100, attack: 50, attack_range: 2}
    aggressive: true
    sight: 6
    reset: *stays
    ai: [patrol: [[30, 0], [0, 0]]]
  red_turret: {kind: npc, faction: red, stats: {max_hp: 2000, move_speed: 0}, reset: *stays}
zones:
  lane:
    spawns: [{unit: red_turret, name: turret, at: [30, 25], aggressive: true}]
    encounters:
      match:
        when: alive.red_turret
        ai:
          - {every: 60, first: 0, spawn: blue_minion, at: [0, 0]}
          - {every: 60, first: 0, spawn: red_minion, at: [30, 30]}
          - {when: alive.red_turret == 0, win: true}
scene:
  ann: {unit: blue_hero, at: [20, 25]}
steps:
  - {t: 0, who: ann, target: turret, cast: {effects: [damage: 500]}}
  - {t: 1, who: ann, teleport: [-50, 0]}
  - {t: 2, expect: {turret: {state: idle, hp: 1500}, blue_minion-1: {at: [10, 0]}}}
  # They meet at the corner. Red swings once, and falls to blue's second swing.
  - {t: 6, expect: {red_minion-1: {hp: 50}, blue_minion-1: {hp: 250, target: red_minion-1}}}
  - {t: 9, expect: {red_minion-1: null, blue_minion-1: {state: idle, hp: 250}}}
  - {t: 14, expect: {blue_minion-1: {hp: 250, target: turret}, match: {state: on}}}
  - {t: 14, who: ann, teleport: [20, 25]}
  - {t: 14, who: ann, target: turret, cast: {effects: [damage: 1500]}}
  - {t: 14, expect: {match: {state: won}, blue_minion-1: null}}
