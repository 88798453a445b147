# Three bosses are pulled as one. Each death heals and strengthens the others, and a wipe brings
# all three back.
content: ../base.yaml
buffs:
  bereaved: {max_stacks: 2, modifiers: [{to: attack, percent: 50}]}
  sworn: {triggers: [{on: ally_death, at: self, effects: [buff: bereaved, heal: 1000]}]}
units:
  elder:
    kind: monster
    faction: foes
    stats: {max_hp: 3000, attack: 20, attack_interval: 60, attack_range: 10}
    buffs: [sworn]
    respawn: 10
zones:
  hall:
    spawns:
      - {unit: elder, name: ash, at: [5, 0]}
      - {unit: elder, name: oak, at: [5, 4]}
      - {unit: elder, name: yew, at: [5, -4]}
    encounters:
      council: {members: [ash, oak, yew]}
scene:
  knight: {unit: hero, at: [0, 0]}
steps:
  - {t: 0, who: knight, target: yew, cast: {effects: [damage: 2500]}}
  - {t: 0, expect: {council: {state: on}, ash: {hate: {knight: 100}}, oak: {target: knight}}}
  - {t: 1, who: knight, target: ash, cast: {effects: [damage: 3000]}}
  - {t: 2, who: knight, target: oak, cast: {effects: [damage: 3000]}}
  - {t: 20, expect: {ash: {state: dead}, yew: {hp: 2500, stats: {attack: 40}}}}
  - {t: 20, who: knight, kill: true}
  - t: 20
    expect: {council: {state: wiped}, ash: {hp: 3000}, yew: {hp: 3000, stats: {attack: 20}}}
  - {t: 21, who: knight, revive: true}
  - {t: 22, who: knight, target: ash, cast: {effects: [damage: 3000]}}
  - {t: 25, who: knight, cast: {targets: self, area: {circle: 10}, effects: [damage: 9000]}}
  # They respawn together, 10 s after the last has died.
  - {t: 34.9, expect: {council: {state: won}, ash: {state: dead}}}
  - {t: 35, expect: {council: {state: ready}, ash: {state: idle}, yew: {state: idle}}}
