# While the boss is fought, whelps come out of two caves and join in. A wipe clears them away.
content: ../base.yaml
units:
  whelp: {kind: monster, faction: foes, stats: {max_hp: 50, attack: 10, attack_range: 2}}
zones:
  lair:
    spawns: [{unit: dummy, name: drake, at: [0, 0]}]
    encounters:
      brood:
        members: [drake]
        ai:
          - {every: 20, first: 5, spawn: whelp, at: [-20, 3], count: 2}
          - {every: 20, first: 5, spawn: whelp, at: [20, 3], count: 2}
scene:
  tank: {unit: hero, at: [0, 3]}
steps:
  - {t: 0, who: tank, target: drake, cast: provoke}
  - {t: 5, expect: {whelp-1: {at: [-20, 3], target: tank}, whelp-4: {at: [20, 3], target: tank}}}
  # They have 18 m to run at 5 m/s, and each swings on arriving.
  - {t: 9, expect: {tank: {hp: 960}}}
  - {t: 9, who: tank, kill: true}
  - {t: 9, expect: {brood: {state: wiped}, whelp-1: null, whelp-4: null}}
