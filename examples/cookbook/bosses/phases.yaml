# Three phases by health, each with a yell. None is skipped, and healing never goes back.
content: ../base.yaml
buffs:
  cornered: {modifiers: [{to: attack, percent: 50}]}
scene:
  drake:
    unit: dummy
    at: [0, 0]
    stats: {attack: 100, attack_range: 2}
    ai:
      - phases:
          - {name: ground, do: [announce: Who wakes me?]}
          - {name: air, below: 65, do: [announce: "Burn, then, from above."]}
          - name: last_stand
            below: 40
            do: [announce: Enough!, {effects: [buff: cornered], target: self}]
  mage: {unit: hero, at: [20, 0]}
steps:
  - {t: 0, who: mage, target: drake, cast: {effects: [damage: 3500]}}
  - {t: 0, expect: {drake: {phase: ground}}}
  - {t: 1, who: mage, target: drake, cast: {effects: [damage: 1]}}
  - {t: 1, expect: {drake: {phase: air}}}
  - {t: 2, who: mage, target: drake, cast: {effects: [damage: 2500]}}
  - {t: 3, who: drake, cast: {targets: self, effects: [heal: 9000]}}
  - {t: 3, expect: {drake: {phase: last_stand, hp: 10000, stats: {attack: 150}}}}
