# Stuns in a row last 4 s, 2 s, 1 s and not at all, until 18 s have passed without one.
content: ../base.yaml
rules:
  diminish: {stun: {percents: [100, 50, 25, 0], reset: 18}}
buffs:
  dazed: {duration: 4, control: stun}
skills:
  bash: {effects: [buff: dazed]}
scene:
  knight: {unit: hero, at: [0, 0]}
  raider: {unit: rival, at: [2, 0]}
steps:
  - {t: 0, who: knight, target: raider, cast: bash}
  - {t: 3.9, expect: &stunned {raider: {buffs: {dazed: 1}}}}
  - {t: 5, who: knight, target: raider, cast: bash}
  - {t: 6.9, expect: *stunned}
  - {t: 7, expect: &free {raider: {buffs: {}}}}
  - {t: 8, who: knight, target: raider, cast: bash}
  - {t: 8.9, expect: *stunned}
  - {t: 9, expect: *free}
  - {t: 10, who: knight, target: raider, cast: bash, expect: *free}
  - {t: 30, who: knight, target: raider, cast: bash}
  - {t: 33.9, expect: *stunned}
