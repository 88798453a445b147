# A hate table has 20 places unless it is given more. With 40, a whole raid is in the fight.
content: ../base.yaml
scene:
  boss: {unit: dummy, at: [0, 0], aggressive: true, hate: {table_size: 40}}
  p01: &raider {unit: hero, at: [5, 0]}
  p02: *raider
  p03: *raider
  p04: *raider
  p05: *raider
  p06: *raider
  p07: *raider
  p08: *raider
  p09: *raider
  p10: *raider
  p11: *raider
  p12: *raider
  p13: *raider
  p14: *raider
  p15: *raider
  p16: *raider
  p17: *raider
  p18: *raider
  p19: *raider
  p20: *raider
  p21: *raider
  p22: *raider
  p23: *raider
  p24: *raider
  p25: *raider
  p26: *raider
  p27: *raider
  p28: *raider
  p29: *raider
  p30: *raider
  p31: *raider
  p32: *raider
  p33: *raider
  p34: *raider
  p35: *raider
  p36: *raider
  p37: *raider
  p38: *raider
  p39: *raider
  p40: *raider
steps:
  - {t: 1, who: p40, target: boss, cast: {effects: [damage: 500]}}
  - t: 1
    expect: {boss: {target: p40}, p01: {hated_by: [boss]}, p21: {hated_by: [boss]}}
