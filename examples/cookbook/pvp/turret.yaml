# A turret shoots minions first, and turns on a hero who hurts one of its own heroes.
content: ../base.yaml
buffs:
  avenging: {duration: 3}
  protector:
    triggers:
      - on: ally_hurt
        if: target.is_player
        effects: [fixate: 3, {buff: avenging, on: caster}]
units:
  minion: {kind: npc, faction: heroes, stats: {max_hp: 5000, move_speed: 0}}
  turret:
    kind: npc
    faction: foes
    stats: {max_hp: 3000, move_speed: 0, attack: 100, attack_interval: 1, attack_range: 8}
    aggressive: true
    sight: 8
    leash: 8
    reset: {heal: false, go_home: false}
    buffs: [protector]
    ai:
      - every: 0.25
        first: 0
        sequence:
          - if: not buffs.avenging
          - {fixate: 0.5, target: nearest, where: not target.is_player}
scene:
  turret: {unit: turret, at: [0, 0]}
  minion: {unit: minion, at: [6, 0]}
  diver: {unit: hero, at: [20, 0]}
  defender: {unit: rival, at: [-2, 0]}
steps:
  - {t: 0.5, who: diver, teleport: [3, 0]}
  - {t: 0.5, who: diver, target: turret, cast: {effects: [damage: 1000]}}
  - {t: 2.5, expect: {turret: {target: minion}, diver: {hp: 1000}}}
  - {t: 2.6, who: diver, target: defender, cast: {effects: [damage: 10]}}
  # Three shots, at 3, 4 and 5 s.
  - {t: 6.5, expect: {turret: {target: minion, hp: 2000}, diver: {hp: 700}}}
