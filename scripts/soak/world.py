"""The soak's content: a camp of wolves for every ten bots, and an instance."""

import yaml

BOTS_PER_CAMP = 10
CAMP_METRES = 200
LINGER_SECONDS = 2

_SHARED = """
factions: {heroes: {hostile: [beasts]}, beasts: {}}
units:
  hero:
    kind: player
    faction: heroes
    stats: {max_hp: 600, hp_regen: 5, max_mana: 100, mana_regen: 10}
    skills: [sweep, hymn, hound]
  hound: {kind: npc, faction: heroes, stats: {max_hp: 150, attack: 10, attack_range: 2}}
  wolf:
    kind: monster
    faction: beasts
    stats: {max_hp: 2500, attack: 60, attack_range: 2}
    aggressive: true
    sight: 15
    respawn: 5
    ai: [{call_help: 15, below: 50}, {cast: spit, target: random, every: 4}]
skills:
  sweep: {targets: self, cooldown: 1, area: {circle: 8, max_targets: 2}, effects: [damage: 50]}
  hymn:
    targets: self
    cost: 20
    area: {circle: 8, affects: ally, max_targets: 2}
    effects: [heal: 80]
  hound: {targets: self, cooldown: 10, effects: [{summon: hound, pet: true, duration: 6}]}
  spit: {speed: 20, effects: [buff: venom]}
buffs:
  venom: {duration: 4, period: 1, effects: [damage: 15]}
"""


def content(camps: int) -> str:
    entries = {f"camp{n}": [n * CAMP_METRES, 0] for n in range(camps)}
    wolves = [
        {"unit": "wolf", "at": [x + 6, y]} for x, _ in entries.values() for y in range(-4, 5, 2)
    ]
    zones = {
        "field": {"entries": entries, "spawns": wolves},
        "den": {"instanced": True, "empty_seconds": 1, "spawns": [{"unit": "wolf", "at": [6, 0]}]},
    }
    rules = {"linger_seconds": LINGER_SECONDS}
    return _SHARED + yaml.safe_dump({"rules": rules, "zones": zones}, sort_keys=False)
