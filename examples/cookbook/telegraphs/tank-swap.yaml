# Each blow makes the next hurt more, until the other tank takes the boss.
content: ../base.yaml
buffs:
  cracked: {duration: 10, max_stacks: 10, modifiers: [{to: damage_taken, percent: 50}]}
skills:
  crush: {effects: [damage: 100, buff: cracked]}
  challenge: {hate: 500, effects: [taunt: 3]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: crush, every: 3}]}
  first: {unit: hero, at: [2, 0]}
  second: {unit: hero, at: [0, 2]}
steps:
  - {t: 0, who: first, target: boss, cast: provoke}
  # 100, 150 and 200.
  - {t: 9, expect: {first: {hp: 550, buffs: {cracked: 3}}}}
  - {t: 10, who: second, target: boss, cast: challenge}
  - {t: 19, expect: {first: {hp: 550, buffs: {}}, second: {hp: 550, buffs: {cracked: 3}}}}
