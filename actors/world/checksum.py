"""A digest of what a world's players could observe, by which a replay is compared.

It leaves out how the engine got there, so that a recording outlives changes to the engine that
play the same fights. Changing what goes in needs a new version of the recording format.
"""

from hashlib import blake2b

import orjson

from actors.monsters.monster import Monster
from actors.world.world import World


def checksum(world: World) -> str:
    now = world.tick
    state: list[object] = [now, len(world.units), list(world.zones), world.rng.getstate()[1]]
    for unit in world.units.values():
        me, is_monster = unit.presence, isinstance(unit, Monster)
        # Only counted, since a large world is nearly all resting monsters.
        if is_monster and me.state == "idle" and me.walk is None:
            continue
        vitals = unit.vitals
        ranking = unit.table.ranking if isinstance(unit, Monster) else ()
        state.append(
            (
                (me.name, unit.zone.id, me.state, round(me.x * 1000), round(me.y * 1000)),
                (vitals.health.current(now), vitals.mana.current(now), unit.target),
                [(entry.unit, entry.value) for entry in ranking],
                vitals.buffs.stacks(),
            )
        )
    for encounters in world.encounters.values():
        state += [(id_, encounter.state) for id_, encounter in encounters.items()]
    return blake2b(orjson.dumps(state), digest_size=8).hexdigest()
