# One stat of the game's own shortens casts, cooldowns and swings: 100 haste halves each.
content: ../base.yaml
stats: {haste: {}}
buffs:
  hastened:
    modifiers:
      - {to: haste, add: 100}
      - {to: attack_interval, percent: -50}
      - {to: cooldown, percent: -50}
skills:
  fireball: {cast_time: 3 / (1 + caster.haste / 100), cooldown: 6, effects: [damage: 100]}
scene:
  mage: {unit: hero, at: [0, 0], buffs: [hastened]}
  fighter: {unit: hero, at: [0, 1], stats: {attack: 1, attack_interval: 2}, buffs: [hastened]}
  dummy: {unit: dummy, at: [2, 0]}
  post: {unit: dummy, at: [2, 1]}
steps:
  - {t: 0, who: mage, target: dummy, cast: fireball}
  - {t: 0, who: fighter, attack: post}
  - {t: 1.45, expect: {dummy: {hp: 10000}}}
  - {t: 1.5, expect: {dummy: {hp: 9900}}}
  - {t: 4.5, who: mage, target: dummy, cast: fireball}
  - {t: 6, expect: {dummy: {hp: 9800}, post: {hp: 9993}}}
