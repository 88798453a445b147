# The third stack of frost, from any casters, turns into a freeze.
content: ../base.yaml
buffs:
  frost: {duration: 10, max_stacks: 3, tags: [frost]}
  frozen: {duration: 2, control: stun}
skills:
  ice_shard:
    effects:
      - buff: frost
      - {if: target_buffs.frost >= 3, effects: [dispel: frost, buff: frozen]}
scene:
  ann: {unit: hero, at: [0, 0]}
  bob: {unit: hero, at: [0, 1]}
  dummy: {unit: dummy, at: [5, 0]}
steps:
  - {t: 0, who: ann, target: dummy, cast: ice_shard}
  - {t: 1, who: bob, target: dummy, cast: ice_shard, expect: {dummy: {buffs: {frost: 2}}}}
  - {t: 2, who: ann, target: dummy, cast: ice_shard, expect: {dummy: {buffs: {frozen: 1}}}}
