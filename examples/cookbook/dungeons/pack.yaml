# Pulling one of a pack brings its neighbours, and its healer mends whoever is hurt worst.
content: ../base.yaml
skills:
  mend: {targets: ally, cast_time: 2, effects: [heal: 300]}
units:
  bandit: {kind: monster, faction: foes, stats: {max_hp: 1000, move_speed: 0}, ai: [call_help: 8]}
scene:
  sentry: {unit: bandit, at: [10, 0]}
  priest:
    unit: bandit
    at: [15, 0]
    ai: [{cast: mend, while: fight.ally_hp_percent < 60, every: 1}]
  stranger: {unit: bandit, at: [30, 0]}
  knight: {unit: hero, at: [0, 0]}
steps:
  - {t: 0, who: knight, target: sentry, cast: {effects: [damage: 500]}}
  - {t: 0, expect: {priest: {hate: {knight: 100}}, stranger: {state: idle}}}
  - {t: 10, expect: {sentry: {hp: 800}}}
