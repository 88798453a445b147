# Raiders come for a village's well whenever a player is there. Each wave follows the last, and the
# second has a necromancer. The raid is lost with the well, and begins again when it is rebuilt.
content: ../base.yaml
units:
  well:
    kind: npc
    faction: heroes
    stats: {max_hp: 300, move_speed: 0}
    reset: {heal: false}
    respawn: 20
  raider:
    kind: monster
    faction: foes
    stats: {max_hp: 100, attack: 50, attack_range: 2}
    aggressive: true
    idle_ai: [move_to: [0, 0]]
    reset: {go_home: false}
  skeleton: {kind: monster, faction: foes, stats: {max_hp: 20}}
  necromancer:
    kind: monster
    faction: foes
    stats: {max_hp: 200, attack_range: 20}
    aggressive: true
    ai: [{summon: skeleton, count: 2, every: 30, first: 1}]
skills:
  barrage: {targets: ground, range: 60, area: {circle: 25}, effects: [damage: 200]}
zones:
  village:
    spawns: [{unit: well, name: well, at: [0, 0]}]
    encounters:
      raid:
        when: fight.players and alive.well
        ai:
          - sequence:
              - announce: Raiders!
              - {spawn: raider, at: [22, 0], count: 2}
              - wait_until: alive.raider == 0
              - wait: 3
              - {spawn: necromancer, at: [-8, 0]}
              - wait_until: fight.spawns == 0
              - win: true
          - {when: alive.well == 0, wipe: true}
        won: [announce: The village is safe.]
        wiped: [announce: The well has fallen.]
scene:
  archer: {unit: hero, at: [0, 50]}
steps:
  # Nobody helps. They arrive at 4 s and deal 100 every 2 s.
  - {t: 7, expect: {raid: {state: on}, well: {hp: 100}}}
  - {t: 9, expect: {raid: {state: wiped}, well: {state: dead}, raider-1: null}}
  - {t: 29, expect: {raid: {state: on}, well: {hp: 300}}}
  - {t: 29, who: archer, at: [0, 0], cast: barrage}
  - {t: 31.9, expect: {raider-3: null, necromancer-1: null, raid: {state: on}}}
  - {t: 33, expect: {necromancer-1: {target: well}, skeleton-2: {target: well}}}
  - {t: 34, who: archer, at: [0, 0], cast: barrage}
  - {t: 34, expect: {raid: {state: won}, well: {hp: 300}}}
