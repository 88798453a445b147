# yaml-language-server: $schema=content.schema.json
# A world. Distances are metres, times are seconds, and 35% is written 35.
# Any section can move to a table beside this file, such as units.csv.
format: 1

rules:
  linger_seconds: 10 # A player who disconnects stays this long, so it is no way out of a fight.

factions:
  heroes: {hostile: [beasts]} # Hostility is mutual.
  beasts: {}

units:
  hero:
    kind: player # Clients may join as this.
    faction: heroes
    stats: {max_hp: 500, max_mana: 100, mana_regen: 5, attack: 20, armor: 25}
    skills: [strike, mend, growl]
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 200, attack: 15, attack_range: 2}
    aggressive: true # It attacks any enemy that comes within its sight.
    sight: 10
    respawn: 10
    ai:
      - {call_help: 15, below: 50} # Below half health, it calls the wolves within 15 m.
  bear: # hunt.yaml fights one.
    kind: monster
    faction: beasts
    stats: {max_hp: 3600, attack: 120, attack_range: 3, crit_chance: 20}
    ai:
      - {cast: maul, target: random, every: 7}
      - {effects: [buff: enraged], target: self, below: 30}

skills:
  strike:
    range: 5
    cooldown: 2
    hate: 20 # On top of the hate for its damage.
    effects:
      - damage: 30 + caster.attack # A formula.
      - buff: bleeding
  mend:
    targets: ally
    cast_time: 1.5
    cost: 30
    effects:
      - heal: 100 # Every monster that hates the patient will hate the healer.
  growl:
    cooldown: 8
    effects:
      - taunt: 3
  maul:
    range: 5
    cast_time: 1
    effects:
      - damage: 1.5 * caster.attack

buffs:
  bleeding:
    duration: 4
    period: 2
    effects:
      - {damage: 10, school: pure} # Pure damage ignores armor.
  enraged:
    modifiers:
      - {to: damage_dealt, percent: 25}

zones:
  field:
    entries: {gate: [0, 0]} # Where players come in.
    spawns:
      - {unit: wolf, name: alpha, at: [15, 0], stats: {max_hp: 300}}
      - {unit: wolf, name: beta, at: [27, 5]}
