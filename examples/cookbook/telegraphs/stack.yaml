# A marker that follows one player, whose damage is split among all who stand in it.
content: ../base.yaml
skills:
  meteor: {cast_time: 3, area: {circle: 4}, effects: [damage: 1800 / cast.hits]}
scene:
  boss: {unit: dummy, at: [0, 0], ai: [{cast: meteor, target: random, every: 10, first: 1}]}
  marked: {unit: hero, at: [10, 0]}
  near: {unit: hero, at: [10, 2]}
  late: {unit: hero, at: [20, 0]}
steps:
  - {t: 0, who: marked, target: boss, cast: provoke}
  - {t: 1.5, who: late, move: [11, 0]}
  - {t: 4, expect: {marked: {hp: 400}, near: {hp: 400}, late: {hp: 400}}}
