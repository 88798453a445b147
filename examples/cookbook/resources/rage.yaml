# Rage comes from swinging and from being hurt, and drains away.
content: ../base.yaml
resources:
  rage: {max: 100, start: 0, regen: -2}
buffs:
  temper:
    triggers:
      - {on: hit, if: event.swing, at: self, effects: [{adjust: rage, add: event.amount / 2}]}
      - {on: hurt, at: self, effects: [{adjust: rage, add: event.amount / 10}]}
skills:
  slam: {cost: {rage: 30}, effects: [damage: 200]}
scene:
  warrior:
    unit: hero
    at: [0, 0]
    stats: {attack: 40, attack_interval: 60}
    resources: [rage]
    buffs: [temper]
  dummy: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: warrior, attack: dummy}
  - {t: 0, who: warrior, target: dummy, cast: slam}  # refused: not_enough_resource
  - {t: 0, expect: {dummy: {hp: 9960}, warrior: {resources: {rage: 20}}}}
  - {t: 1, who: dummy, target: warrior, cast: {effects: [damage: 200]}}
  - {t: 2, who: warrior, target: dummy, cast: slam}
  # 20 + 20 - 4 - 30
  - {t: 2, expect: {dummy: {hp: 9760}, warrior: {resources: {rage: 6}}}}
  - {t: 10, expect: {warrior: {resources: {rage: 0}}}}
