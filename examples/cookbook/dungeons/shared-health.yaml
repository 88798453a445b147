# Twins with one health bar: a blow or a heal on either counts for both, and they die together.
content: ../base.yaml
zones:
  hall:
    spawns:
      - {unit: dummy, name: dawn, at: [5, 0]}
      - {unit: dummy, name: dusk, at: [-5, 0], stats: {armor: 100}}
    encounters:
      twins: {members: [dawn, dusk], share_health: true}
scene:
  knight: {unit: hero, at: [0, 0]}
steps:
  # Armor 100 halves the blow on dusk.
  - {t: 0, who: knight, cast: {targets: self, area: {circle: 6}, effects: [damage: 2000]}}
  - {t: 1, who: dawn, cast: {targets: self, effects: [heal: 500]}}
  - {t: 1, expect: {dawn: {hp: 7500}, dusk: {hp: 7500}}}
  - {t: 2, who: knight, target: dawn, cast: {effects: [damage: 7500]}}
  - {t: 2, expect: {dusk: {state: dead}, twins: {state: won}}}
