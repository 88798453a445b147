# Taran the stormcaller: lightning that jumps, a shock for a share of present health, and a storm
# that strikes every enemy hero in the zone, and no monster.
content: ../base.yaml
skills:
  arc: {area: {chain: 5, max_targets: 3}, effects: [{damage: 100, school: magic}]}
  static: {effects: [{damage: 0.1 * target.hp, school: magic}]}
  wrath:
    targets: self
    area: {circle: 10000, where: target.is_player, ignores_walls: true}
    effects: [{damage: 300, school: magic}]
scene:
  taran: {unit: hero, at: [0, 0]}
  first: {unit: dummy, at: [5, 0]}
  second: {unit: dummy, at: [9, 0]}
  third: {unit: dummy, at: [13, 0]}
  fourth: {unit: dummy, at: [17, 0]}
  distant: {unit: rival, at: [900, 900]}
steps:
  - {t: 0, who: taran, target: first, cast: arc}
  - {t: 0, expect: {first: {hp: 9900}, second: {hp: 9900}, third: {hp: 9900}, fourth: {hp: 10000}}}
  - {t: 1, who: taran, target: first, cast: static}
  - {t: 2, who: taran, cast: wrath}
  - {t: 2, expect: {first: {hp: 8910}, distant: {hp: 700}}}
