# A blow throws the tank back and takes a quarter of its hate, so the boss turns on the next.
content: ../base.yaml
skills:
  wing_buffet: {effects: [push: 10, {adjust: hate, percent: -25}]}
scene:
  drake: {unit: dummy, at: [0, 0], ai: [{cast: wing_buffet, every: 10}]}
  tank: {unit: hero, at: [3, 0]}
  mage: {unit: hero, at: [0, 20]}
steps:
  - {t: 0, who: tank, target: drake, cast: {hate: 1000}}
  - {t: 0, who: mage, target: drake, cast: {hate: 900}}
  - {t: 9, expect: {drake: {target: tank}}}
  # 10 m at 20 m/s take half a second.
  - {t: 10.5, expect: {tank: {at: [13, 0]}, drake: {target: mage, hate: {mage: 900, tank: 750}}}}
