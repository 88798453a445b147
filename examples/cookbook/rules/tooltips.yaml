# Names, icons and tooltips reach clients in the `catalog`. With no `description`, one is written
# from the effects.
content: ../base.yaml
buffs:
  burning: {label: Burning, icon: icons/flame.png, duration: 2, period: 1, effects: [damage: 10]}
skills:
  ignite:
    label: Ignite
    description: Sets an enemy alight.
    icon: icons/ignite.png
    meta: {sound: whoosh}
    effects: [buff: burning]
scene:
  mage: {unit: hero, at: [0, 0]}
  dummy: {unit: dummy, at: [5, 0]}
steps:
  - {t: 0, who: mage, target: dummy, cast: ignite}
  - {t: 2, expect: {dummy: {hp: 9980}}}
