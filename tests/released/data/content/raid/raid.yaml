# Five players, driven by their trees, against a boss that takes about five minutes to kill.
#   aggro sim examples/raid.yaml --runs 200 --report raid.html
content: raid

scene:
  tank: {unit: tank, at: [0, 0]} # The first is the leader, and the report's tank.
  healer: {unit: healer, at: [-4, 2]}
  mage: {unit: mage, at: [-4, -2]}
  rogue: {unit: rogue, at: [-2, 3]}
  hunter: {unit: hunter, at: [-3, -5]}
  warden: {unit: warden, at: [20, 0]}

fight:
  limit: 420
