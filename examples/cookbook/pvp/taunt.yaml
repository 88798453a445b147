# Two teams of players, who cannot hurt their own.
# A taunt makes an enemy player attack the taunter, whatever it is told.
content: ../base.yaml
buffs:
  goaded: {duration: 2, states: [taunted]}
skills:
  goad: {effects: [buff: goaded]}
scene:
  knight: {unit: hero, at: [0, 0]}
  priest: {unit: hero, at: [0, 1]}
  raider: {unit: rival, at: [2, 0], stats: {attack: 100, attack_interval: 0.8}}
steps:
  - {t: 0, who: knight, target: priest, cast: {effects: [damage: 100]}}  # refused: invalid_target
  - {t: 0, who: knight, target: raider, cast: goad}
  - {t: 0.5, who: raider, attack: priest}  # refused: controlled
  # Swings at 0, 0.8 and 1.6 s.
  - {t: 1.9, expect: {knight: {hp: 700}, priest: {hp: 1000}}}
  - {t: 2.1, who: raider, attack: priest}
  - {t: 2.5, expect: {knight: {hp: 700}, priest: {hp: 900}}}
