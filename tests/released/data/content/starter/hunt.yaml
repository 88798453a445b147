# yaml-language-server: $schema=scenario.schema.json
# Three heroes, each driven by its `ai`, hunt a bear. To see how often they win:
#   aggro sim hunt.yaml --runs 200 --report report.html
# Then copy world.yaml out of this folder, change a number, and add: --compare ../copy.yaml
content: .

scene:
  tank: # The first player is the report's tank.
    unit: hero
    at: [0, -40]
    stats: {armor: 60, block_chance: 25, block_amount: 30}
    ai:
      - {attack: strongest, every: 1, first: 0}
      - repeat: forever
        selector: # Priorities: it does the first line that it can.
          - {cast: growl, while: not fight.tanking}
          - cast: strike
  fighter:
    unit: hero
    at: [-3, -38]
    stats: {attack: 30, crit_chance: 25}
    ai:
      - {attack: assist, every: 1, first: 2} # The tank's target, after a head start.
      - {cast: strike, repeat: forever}
  healer:
    unit: hero
    at: [-5, -42]
    stats: {max_mana: 300, mana_regen: 8}
    ai:
      - repeat: forever
        selector:
          - {cast: mend, while: fight.ally_hp_percent < 75} # On whoever is lowest.
          - {back_off: 8, target: nearest, cooldown: 5}
  bear: {unit: bear, at: [15, -40]}

fight:
  limit: 120 # Won when the bear dies, and lost when all three heroes do.
