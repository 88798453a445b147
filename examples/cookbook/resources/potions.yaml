# Potions of health and of mana share one cooldown, and a belt holds two of them.
content: ../base.yaml
resources:
  potions: {max: 2}
skills:
  health_potion:
    targets: self
    cost: {potions: 1}
    cooldown: 30
    cooldown_group: potions
    effects: [heal: 300]
  mana_potion:
    targets: self
    cost: {potions: 1}
    cooldown: 30
    cooldown_group: potions
    effects: [{adjust: mana, add: 50}]
scene:
  mage: {unit: hero, at: [0, 0], resources: [potions]}
steps:
  - {t: 0, who: mage, cast: {targets: self, cost: 90, effects: [damage: 800]}}
  - {t: 0, who: mage, cast: health_potion}
  # refused: on_cooldown
  - {t: 29, who: mage, cast: mana_potion, expect: {mage: {hp: 500, mana: 10}}}
  - {t: 30, who: mage, cast: mana_potion, expect: {mage: {mana: 60, resources: {potions: 0}}}}
  # refused: not_enough_resource
  - {t: 60, who: mage, cast: health_potion, expect: {mage: {hp: 500}}}
