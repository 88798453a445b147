# S3, S4: a push cannot be walked out of and drops no hate; the cut of 25% is all that is lost.
content: base.yaml
scene:
  p: {unit: hero, at: [2, 0]}
  m: {unit: dummy, at: [0, 0]}
steps:
  - {t: 0, who: p, target: m, cast: {hate: 1000}}
  - {t: 1, who: m, target: p, cast: {effects: [{push: 10, speed: 20}, {adjust: hate, percent: -25}]}}
  - {t: 1.1, who: p, move: [2, 0]}
  - {t: 3, expect: {p: {at: [12, 0]}, m: {hate: {p: 750}}}}
