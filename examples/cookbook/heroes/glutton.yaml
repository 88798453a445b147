# Old Gristle rots everybody near him, and himself. He holds an enemy for as long as he chews on it,
# and each kill makes him larger for good.
content: ../base.yaml
buffs:
  rot:
    duration: 3
    aura: {buff: rotting, radius: 3, affects: enemy}
    period: 1
    effects: [damage: 30]
  rotting: {period: 1, effects: [damage: 30]}
  held: {duration: 0.55, control: stun}
  heap: {max_stacks: 1000, keeps: [death, logout], modifiers: [{to: max_hp.bonus, add: 50}]}
  glutton:
    triggers:
      - {on: cast, skill: chew, effects: [buff: held]}
      - {on: kill, effects: [buff: heap]}
skills:
  rot: {targets: self, effects: [buff: rot]}
  chew:
    range: 2
    channel: {duration: 3, period: 0.5}
    effects: [damage: 40, {heal: 10, on: caster}, buff: held]
scene:
  gristle: {unit: hero, at: [0, 0], buffs: [glutton]}
  victim: {unit: rival, at: [1, 0]}
steps:
  - {t: 0, who: gristle, cast: rot}
  - {t: 2.5, expect: {gristle: {hp: 940}, victim: {hp: 940}}}
  - {t: 4, who: victim, cast: {targets: self, effects: [heal: 100]}}
  - {t: 5, who: gristle, target: victim, cast: chew}
  - {t: 5.1, who: victim, move: [9, 0]}  # refused: controlled
  # Four bites, and then he walks off, which lets it go.
  - {t: 7.1, who: gristle, move: [0, 1]}
  - {t: 7.1, expect: {victim: {at: [1, 0], hp: 840, buffs: {held: 1}}, gristle: {hp: 950}}}
  - {t: 8, expect: {victim: {hp: 840, buffs: {}}}}
  - {t: 9, who: gristle, target: victim, cast: {effects: [damage: 1000]}}
  - {t: 10, who: gristle, kill: true}
  - {t: 11, who: gristle, revive: true}
  - {t: 11, expect: {gristle: {hp: 1050, buffs: {heap: 1, glutton: 1}}}}
