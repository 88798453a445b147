# E1, E2: the twins pull as one, the dead one waits, and a wipe brings both back whole.
content: arena.yaml
zones:
  crypt:
    spawns:
      - {unit: dummy, name: castor, at: [5, 0], respawn: 5, stats: {max_hp: 10000}}
      - {unit: dummy, name: pollux, at: [-25, 0], respawn: 5, stats: {max_hp: 10000}, hate: {idle_seconds: 3}}
    encounters:
      twins: {members: [castor, pollux]}
scene:
  p: {unit: hero, at: [0, 0]}
steps:
  - {t: 0, who: p, target: castor, cast: {effects: [damage: 100]}}
  - {t: 0, expect: {pollux: {state: combat, hate: {p: 100}}}}
  - {t: 1, who: p, target: pollux, cast: {effects: [damage: 4000]}}
  - {t: 2, who: p, target: castor, cast: {effects: [damage: 10000]}}
  - {t: 20, expect: {castor: {state: dead}, pollux: {state: combat, hp: 6000}}}
  - {t: 20, who: p, kill: true}
  - {t: 21, expect: {castor: {state: idle, hp: 10000}, pollux: {state: idle, hp: 10000}}}
