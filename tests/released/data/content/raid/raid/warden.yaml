# A boss in three phases.
units:
  warden:
    kind: monster
    faction: forge
    stats: {max_hp: 78500, attack: 270, attack_range: 4, armor: 50, crit_chance: 10}
    leash: 80
    immune: [stun, slow]
    ai:
      - {cast: eruption, every: 18}
      - phases:
          - name: cold
          - name: stoked
            below: 70
            do:
              - {summon: ember, count: 2, every: 35, first: 0}
              - {cast: brand, target: random_other, every: 14}
          - name: molten
            below: 25
            do:
              - {effects: [buff: molten], target: self}
              - {cast: brand, target: random_other, every: 10}
  ember:
    kind: monster
    faction: forge
    stats: {max_hp: 600, attack: 35, attack_range: 2}
    leash: 80

skills:
  eruption:
    targets: self
    cast_time: 2
    area: {circle: 40}
    effects: [{damage: 180, school: magic}]
  brand: {speed: 20, effects: [{damage: 100, school: magic}, buff: branded]}

buffs:
  branded: {duration: 9, period: 3, effects: [{damage: 50, school: magic}]}
  molten: {modifiers: [{to: damage_dealt, percent: 30, school: physical}]}
