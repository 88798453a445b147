# Energy comes back by itself. Each stab costs some and builds a combo point, and a finisher spends
# them all.
content: ../base.yaml
resources:
  energy: {max: 100, regen: 10}
  combo: {max: 5, start: 0}
skills:
  stab: {cost: {energy: 40}, effects: [damage: 50, {adjust: combo, add: 1, on: caster}]}
  finish:
    cost: {energy: 20}
    requires: caster.combo >= 1
    effects: [damage: 100 * caster.combo, {adjust: combo, set: 0, on: caster}]
scene:
  rogue: {unit: hero, at: [0, 0], resources: [energy, combo]}
  dummy: {unit: dummy, at: [2, 0]}
steps:
  - {t: 0, who: rogue, target: dummy, cast: finish}  # refused: requirement_failed
  - {t: 0, who: rogue, target: dummy, cast: stab}
  - {t: 0, who: rogue, target: dummy, cast: stab}
  - {t: 0, who: rogue, target: dummy, cast: stab}  # refused: not_enough_resource
  - {t: 0, expect: {dummy: {hp: 9900}, rogue: {resources: {energy: 20, combo: 2}}}}
  - {t: 2, who: rogue, target: dummy, cast: stab}
  - {t: 5, who: rogue, target: dummy, cast: finish}
  - {t: 5, expect: {dummy: {hp: 9550}, rogue: {resources: {energy: 10, combo: 0}}}}
