# Brakka the headsman, a whole hero. His blows make enemies bleed, five stacks put him in a
# bloodlust, and his beheading grows with the stacks and is ready again if it kills.
content: ../base.yaml
buffs:
  bleeding:
    duration: 5
    max_stacks: 5
    period: 1
    effects: [damage: 2 + 0.05 * caster.attack.bonus]
  bloodlust: {duration: 5, modifiers: [{to: attack.bonus, add: 40}]}
  hamstrung: {duration: 1, control: slow, modifiers: [{to: move_speed, percent: -90}]}
  headsman:
    triggers:
      - on: hit
        if: event.swing
        effects:
          - buff: bleeding
          - &bloodlust {if: my_stacks.bleeding >= 5, effects: [{buff: bloodlust, on: caster}]}
      - {on: kill, skill: behead, effects: [{adjust: cooldown.behead, set: 0}]}
  crippling:
    duration: 4
    triggers:
      - {on: hit, if: event.swing, uses: 1, effects: [damage: 0.4 * caster.attack, buff: hamstrung]}
skills:
  # The blade hits harder than the handle, and heals him for each hero that it cuts.
  reap:
    targets: self
    cast_time: 0.75
    cooldown: 9
    cost: 30
    effects:
      - {area: {circle: 2}, effects: [damage: 0.35 * (40 + caster.attack)]}
      - area: {circle: 4.5, inner: 2}
        effects:
          - damage: 40 + caster.attack
          - buff: bleeding
          - *bloodlust
          - {heal: 0.15 * (caster.max_hp - caster.hp), on: caster, if: target.is_player}
  cripple: {targets: self, cooldown: 7, cost: 20, effects: [buff: crippling]}
  drag: {cooldown: 20, cost: 20, range: 6, area: {cone: 6, angle: 50}, effects: [pull: 6]}
  behead:
    cooldown: 100
    range: 5
    effects:
      - {damage: (100 + 0.75 * caster.attack.bonus) * (1 + 0.2 * my_stacks.bleeding), school: pure}
scene:
  brakka:
    unit: hero
    at: [0, 0]
    stats: {attack: 60, attack_interval: 1, attack_range: 2}
    buffs: [headsman]
    skills: [reap, cripple, drag, behead]
  close: {unit: rival, at: [-1, 0]}
  east: {unit: rival, at: [4, 0], stats: {max_hp: 600}}
  north: {unit: rival, at: [0, 4]}
  minion: {unit: dummy, at: [0, -4]}
steps:
  - {t: 0, who: close, target: brakka, cast: {effects: [damage: 400]}}
  - {t: 0.25, who: brakka, cast: reap}
  # Two heroes are on the blade, and each heals 15% of the 400 that he lacked.
  - t: 1
    expect:
      close: {hp: 965, buffs: {}}
      east: {hp: 500, buffs: {bleeding: 1}}
      minion: {hp: 9900}
      brakka: {hp: 720}
  - {t: 1, who: brakka, target: east, cast: drag}
  - {t: 1.25, who: brakka, cast: cripple, expect: {east: {at: [1, 0]}}}
  # Only the first swing is empowered: 60 and 24.
  - {t: 1.5, who: brakka, attack: east}
  - {t: 1.5, expect: {east: {hp: 416, buffs: {bleeding: 2, hamstrung: 1}}}}
  # Three more swings of 60, and ticks of 2 a stack at 2, 3 and 4 stacks.
  - t: 4.5
    expect:
      east: {hp: 218, buffs: {bleeding: 5}}
      brakka: {buffs: {headsman: 1, bloodlust: 1}, stats: {attack: 100}}
  # (100 + 30) x 2 kills, so he can behead again at once, for (100 + 30) x 1.2.
  - {t: 4.5, who: brakka, target: east, cast: behead}
  - {t: 4.5, who: brakka, target: north, cast: behead}
  - {t: 4.5, who: brakka, target: north, cast: behead}  # refused: on_cooldown
  - {t: 4.5, expect: {east: {state: dead}, north: {hp: 738}}}
