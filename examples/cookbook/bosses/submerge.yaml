# The boss sinks out of reach and sends up sons, whose blows burn mana. It comes back when they are
# dead, or after 90 s.
content: ../base.yaml
buffs:
  submerged: {states: [untargetable, invulnerable, disarmed], tags: [submerged]}
  mana_burn: {triggers: [{on: hit, effects: [{adjust: mana, add: -20}]}]}
units:
  son:
    kind: monster
    faction: foes
    stats: {max_hp: 100, attack: 5, attack_interval: 100}
    buffs: [mana_burn]
scene:
  cinderlord:
    unit: dummy
    at: [0, 0]
    ai:
      - repeat: forever
        sequence:
          - wait: 10
          - {effects: [buff: submerged], target: self}
          - {summon: son, count: 2}
          - race: [wait: 90, wait_until: fight.summons == 0]
          - {effects: [dispel: submerged], target: self}
  tank: {unit: hero, at: [1, 0]}
steps:
  - {t: 0, who: tank, target: cinderlord, cast: provoke}
  # refused: invalid_target
  - {t: 11, who: tank, target: cinderlord, cast: {effects: [damage: 500]}}
  - {t: 11, expect: {cinderlord: {hp: 10000, buffs: {submerged: 1}}, tank: {hp: 990, mana: 60}}}
  - {t: 12, who: tank, cast: {targets: self, area: {circle: 5}, effects: [damage: 100]}}
  - {t: 12, expect: {cinderlord: {hp: 10000, buffs: {}}}}
  # It sinks again at 22 s, and this time the sons live.
  - {t: 111.9, expect: {cinderlord: {buffs: {submerged: 1}}}}
  - {t: 112, expect: {cinderlord: {buffs: {}}}}
