# Sigrun the frost archer. All her hits slow, and her great arrow stuns for longer the further it
# has flown.
content: ../base.yaml
buffs:
  chilled: {duration: 2, control: slow, modifiers: [{to: move_speed, percent: -20}]}
  frost_shot: {triggers: [{on: hit, effects: [buff: chilled]}]}
  frozen: {duration: "clamp(cast.distance / 10, 1, 3.5)", control: stun}
fields:
  great_arrow: {area: {circle: 1}, speed: 20, range: 200, hits: 1, on_enter: [buff: frozen]}
skills:
  volley: {targets: ground, area: {cone: 12, angle: 60}, effects: [damage: 50]}
  great_arrow: {targets: ground, effects: [field: great_arrow]}
scene:
  sigrun: {unit: hero, at: [0, 0], stats: {attack: 10, attack_interval: 60}, buffs: [frost_shot]}
  near: {unit: rival, at: [5, 0]}
  beside: {unit: rival, at: [10, 4]}
  far: {unit: rival, at: [0, 30]}
steps:
  - {t: 0, who: sigrun, attack: near}
  - {t: 0, expect: {near: {hp: 990, stats: {move_speed: 4}}}}
  - {t: 1, who: sigrun, at: [1, 0], cast: volley}
  - {t: 1, expect: {near: {hp: 940}, beside: {hp: 950, buffs: {chilled: 1}}, far: {hp: 1000}}}
  # 5 m give the least, 1 s. 30 m give 3 s, from the hit at about 11.5 s.
  - {t: 10, who: sigrun, at: [1, 0], cast: great_arrow}
  - {t: 10, who: sigrun, at: [0, 1], cast: great_arrow}
  - {t: 11, expect: {near: {buffs: {frozen: 1}}, far: {buffs: {}}}}
  - {t: 11.5, expect: {near: {buffs: {}}}}
  - {t: 14.2, expect: {far: {buffs: {frozen: 1}}}}
  - {t: 14.6, expect: {far: {buffs: {}}}}
