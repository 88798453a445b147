# A caster backs away from melee, and goes on casting from a distance.
content: ../base.yaml
skills:
  bolt: {cast_time: 2, effects: [{damage: 100, school: magic}]}
units:
  acolyte:
    kind: monster
    faction: foes
    stats: {attack_range: 25}
    ai: [{repeat: forever, selector: [{back_off: 12, cooldown: 5}, cast: bolt]}]
scene:
  acolyte: {unit: acolyte, at: [2, 0]}
  knight: {unit: hero, at: [0, 0]}
steps:
  - {t: 0, who: knight, target: acolyte, cast: provoke}
  # It walks 10 m in 2 s, and then casts twice.
  - {t: 6.5, expect: {acolyte: {at: [12, 0]}, knight: {hp: 800}}}
