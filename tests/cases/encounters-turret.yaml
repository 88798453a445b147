# E4: a turret keeps its wounds when its table empties.
content: arena.yaml
scene:
  p: {unit: hero, at: [5, 0]}
  tower: {unit: dummy, at: [0, 0], stats: {max_hp: 10000}, reset: {heal: false, go_home: false}}
steps:
  - {t: 0, who: p, target: tower, cast: {effects: [damage: 1000]}}
  - {t: 1, who: p, kill: true}
  - {t: 3, expect: {tower: {state: idle, hp: 9000, hate: {}}}}
