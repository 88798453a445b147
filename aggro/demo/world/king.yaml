# The boss of the demo's tomb. docs/tutorial.md builds a simpler one, step by step.
units:
  bone_king:
    label: The Bone King
    description: Face him away from the party, and keep out of his rot.
    kind: monster
    faction: undead
    stats: {max_hp: 9000, attack: 130, attack_interval: 1.5, attack_range: 4, armor: 30}
    aggressive: true
    respawn: 600
    hate: {preset: trinity}
    immune: [stun, slow, push]
    ai:
      - {cast: cleave, every: 6}
      - {cast: backhand, every: 15, first: 9}
      - {cast: spew_rot, target: random, every: 10, first: 4}
      - phases:
          - name: awake
          - name: summoning
            below: 66
            do:
              - {summon: skeleton, count: 2, every: 20, first: 0}
              - {cast: hex, target: random_other, every: 7}
          - name: frenzy
            below: 33
            do:
              - {effects: [buff: frenzied], target: self}
              - {fixate: 3, target: second, every: 12, first: 4}
  skeleton:
    kind: monster
    faction: undead
    stats: {max_hp: 350, attack: 30, attack_range: 2}

skills:
  cleave: {cast_time: 1, range: 8, area: {cone: 8, angle: 90}, effects: [damage: 1.5 * caster.attack]}
  backhand: {cast_time: 0.5, range: 6, effects: [damage: 0.5 * caster.attack, push: 7]}
  spew_rot: {targets: ground, cast_time: 1, aim: fixed, effects: [field: rot]}
  hex: {cast_time: 1.5, speed: 15, effects: [{damage: 80, school: magic}, buff: hexed]}

fields:
  rot:
    label: Puddle of rot
    area: {circle: 2.5}
    duration: 18
    period: 1
    effects: [{damage: 60, school: magic}]

buffs:
  hexed: {duration: 10, period: 2, tags: [magic], effects: [{damage: 25, school: magic}]}
  frenzied:
    modifiers: [{to: damage_dealt, percent: 20, school: physical}]
    aura: {buff: decaying, radius: 30, affects: enemy}
  decaying: {period: 2, effects: [{damage: 20, school: magic}]}
