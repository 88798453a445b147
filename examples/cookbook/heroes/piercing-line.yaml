# A shot through everybody on a line, which loses a tenth with each.
content: ../base.yaml
skills:
  barrage: {targets: ground, cast_time: 1, area: {line: 100, falloff: 10}, effects: [damage: 1000]}
scene:
  wren: {unit: hero, at: [0, 0]}
  first: {unit: dummy, at: [5, 0]}
  second: {unit: dummy, at: [15, 0]}
  third: {unit: dummy, at: [35, 0]}
  aside: {unit: dummy, at: [15, 3]}
steps:
  - {t: 0, who: wren, at: [1, 0], cast: barrage}
  - {t: 1, expect: {first: {hp: 9000}, second: {hp: 9100}, third: {hp: 9190}, aside: {hp: 10000}}}
