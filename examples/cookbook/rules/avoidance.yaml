# One roll decides between a miss, a dodge, a parry and a hit. Nobody parries from behind.
# The chances here are 0 or 100, so that the figures are exact.
content: ../base.yaml
stats: {miss_chance: {}, dodge_chance: {}, parry_chance: {}}
rules:
  avoid:
    miss: caster.miss_chance
    dodge: target.dodge_chance
    parry: target.parry_chance * (not cast.behind)
skills:
  strike: {effects: [damage: 100]}
scene:
  blind: {unit: hero, at: [2, 0], stats: {miss_chance: 100}}
  front: {unit: hero, at: [2, 1]}
  back: {unit: hero, at: [-2, 0]}
  plain: {unit: dummy, at: [0, 2]}
  nimble: {unit: dummy, at: [0, 1], stats: {dodge_chance: 100}}
  fencer: {unit: dummy, at: [0, 0], stats: {parry_chance: 100}}
steps:
  - {t: 0, who: blind, target: plain, cast: strike, expect: {plain: {hp: 10000, hate: {blind: 1}}}}
  - {t: 0, who: front, target: nimble, cast: strike, expect: {nimble: {hp: 10000}}}
  - {t: 0, who: front, target: fencer, cast: strike, expect: {fencer: {hp: 10000}}}
  - {t: 0, who: back, target: fencer, cast: strike, expect: {fencer: {hp: 9900}}}
