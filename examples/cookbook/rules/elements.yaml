# Fire and frost each meet a resistance of their own. 100 halves damage, and -100 adds a half.
content: ../base.yaml
stats: {fire_resist: {}, frost_resist: {}}
schools:
  fire: {resist: fire_resist}
  frost: {resist: frost_resist}
scene:
  mage: {unit: hero, at: [0, 0]}
  salamander: {unit: dummy, at: [5, 0], stats: {fire_resist: 100, frost_resist: -100}}
steps:
  - {t: 0, who: mage, target: salamander, cast: {effects: [{damage: 200, school: fire}]}}
  - {t: 0, expect: {salamander: {hp: 9900}}}
  - {t: 1, who: mage, target: salamander, cast: {effects: [{damage: 200, school: frost}]}}
  - {t: 1, expect: {salamander: {hp: 9600}}}
