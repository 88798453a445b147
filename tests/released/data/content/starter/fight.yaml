# yaml-language-server: $schema=scenario.schema.json
# A scripted fight in that world, with no server. Run it with: aggro sim fight.yaml
content: .

scene: # These stand beside the zone's own spawns.
  tank: {unit: hero, at: [11, 0]}
  healer: {unit: hero, at: [0, 0]}

steps:
  # The wolf sees the tank, which is worth 100 hate.
  - {t: 0, expect: {alpha: {hate: {tank: 100}, target: tank}}}
  # A strike adds its 50 damage and its own 20.
  - {t: 1, who: tank, cast: strike, target: alpha}
  - {t: 1, expect: {alpha: {hate: {tank: 170}, hp: 250}}}
  # Healing the tank puts the healer in the wolf's table.
  - {t: 1, who: healer, cast: mend, target: tank}
  - {t: 3, expect: {healer: {hated_by: [alpha]}}}
  - {t: 3, snapshot: true}
