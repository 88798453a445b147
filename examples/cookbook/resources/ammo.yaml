# Two shots are ready at once, and they come back one after the other.
content: ../base.yaml
skills:
  shell: {charges: 2, cooldown: 5, effects: [damage: 100]}
scene:
  gunner: {unit: hero, at: [0, 0]}
  dummy: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: gunner, target: dummy, cast: shell}
  - {t: 0, who: gunner, target: dummy, cast: shell}
  # refused: on_cooldown
  - {t: 4, who: gunner, target: dummy, cast: shell, expect: {dummy: {hp: 9800}}}
  - {t: 5, who: gunner, target: dummy, cast: shell}
  # refused: on_cooldown
  - {t: 9, who: gunner, target: dummy, cast: shell, expect: {dummy: {hp: 9700}}}
  - {t: 10, who: gunner, target: dummy, cast: shell, expect: {dummy: {hp: 9600}}}
