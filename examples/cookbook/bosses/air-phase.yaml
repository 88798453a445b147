# In the air a drake does not swing, and only attacks from a distance reach it. It burns a line
# across the floor, and then lands.
content: ../base.yaml
rules:
  avoid: {out_of_reach: 100 * (target_buffs.airborne and cast.distance <= 5)}
buffs:
  airborne: {duration: 8, states: [disarmed]}
skills:
  take_off: {targets: self, effects: [buff: airborne]}
  deep_breath:
    cast_time: 3
    aim: fixed
    area: {line: 40, width: 6}
    effects: [{damage: 600, school: magic}]
scene:
  drake:
    unit: dummy
    at: [0, 0]
    stats: {attack: 100, attack_interval: 4}
    ai: [{below: 65, sequence: [cast: take_off, {cast: deep_breath, target: farthest}]}]
  tank: {unit: hero, at: [0, 4]}
  mage: {unit: hero, at: [20, 0]}
  slow: {unit: hero, at: [10, 1]}
steps:
  - {t: 0, who: tank, target: drake, cast: {hate: 9000}}
  - {t: 0, who: mage, target: drake, cast: provoke}
  - {t: 1, who: mage, target: drake, cast: {effects: [damage: 4000]}}
  - {t: 2, who: tank, target: drake, cast: {effects: [damage: 500]}}
  - {t: 2, who: mage, target: drake, cast: {effects: [damage: 100]}}
  - {t: 2, who: mage, move: [20, 5]}
  # The tank has had only the swing at 0 s.
  - {t: 8, expect: {drake: {hp: 5900}, tank: {hp: 900}, mage: {hp: 1000}, slow: {hp: 400}}}
  - {t: 9, expect: {drake: {buffs: {}}, tank: {hp: 800}}}
