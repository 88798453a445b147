# S8: fire meets its own resistance; League of Legends' published example leaves 122.3 armor.
content: base.yaml
stats: {fire_resist: {}}
schools: {fire: {resist: fire_resist}}
items:
  plate: {modifiers: [{to: armor.bonus, add: 200}]}
buffs:
  shred: {modifiers: [{to: armor, add: -30}, {to: armor, percent: -30}]}
scene:
  p: {unit: hero, at: [0, 0], stats: {armor_pen_bonus_percent: 45, armor_pen: 10}}
  m: {unit: dummy, at: [3, 0], equipment: [plate], stats: {armor: 100, fire_resist: 100, magic_resist: 900, max_hp: 1000000}}
steps:
  - {t: 0, who: p, target: m, cast: {effects: [buff: shred, damage: 222300]}}
  - {t: 0, expect: {m: {hp: 900000}}}
  - {t: 1, who: p, target: m, cast: {effects: [{damage: 200, school: fire}]}}
  - {t: 1, expect: {m: {hp: 899900}}}
