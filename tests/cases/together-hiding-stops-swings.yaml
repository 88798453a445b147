# Hiding ends the auto-attack, or the next swing would undo it.
content: base.yaml
buffs:
  unseen: {duration: 8, hidden: true, ends_on: [attack]}
scene:
  p: {unit: hero, at: [0, 0], stats: {attack: 10, attack_interval: 1}}
  m: {unit: dummy, at: [1, 0]}
steps:
  - {t: 0, who: p, attack: m}
  - {t: 0.5, who: p, cast: {targets: self, effects: [buff: unseen, drop_hate: true]}}
  - {t: 4, expect: {p: {buffs: {unseen: 1}, state: idle}, m: {hate: {}}}}
