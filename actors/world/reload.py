"""Puts new content into a running world. It is an input like any other."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from actors.monsters.monster import Monster
from actors.monsters.summoned import Summoned
from actors.units import orders
from actors.world.world import World
from actors.zone.zone import Zone
from combat.definitions import Content, Spawn, ZonePlan
from protocol.errors import Refusal, quote

# How an old spawn is known in the new content, from the surest sign to the weakest.
_LIKENESSES: tuple[Callable[[Spawn], Hashable], ...] = (
    lambda spawn: spawn.name or (spawn.type.id, spawn.at),
    lambda spawn: spawn.name or (spawn.type.id,),
)


class Changes(NamedTuple):
    """Counts of monsters. The deferred are in a fight, and change or go when it ends."""

    added: int
    removed: int
    deferred: int


class _Pairing(NamedTuple):
    kept: dict[Monster, Spawn]
    removed: list[Monster]
    added: list[Spawn]


def reload(world: World, content: Content) -> Changes:
    """Raises Refusal, with nothing changed, if the content does not fit those who are here."""
    pairings = fit(world, content)
    closing = [zone for zone in world.zones.values() if zone not in pairings]
    world.content = content
    removed, deferred = sum(len(zone.units) for zone in closing), 0
    for zone in closing:
        world.close_zone(zone)
    for zone, pairing in pairings.items():
        zone.replan(content.zones[zone.plan.id])
        removed += len(pairing.removed)
        deferred += _redefine_units(world, zone, pairing)
    added = [(zone.id, spawn) for zone, pairing in pairings.items() for spawn in pairing.added]
    for plan in content.zones.values():
        if world.owns_all_zones and not plan.instanced and plan.id not in world.zones:
            world.zones[plan.id] = Zone(plan.id, plan, world.tell)
            added += [(plan.id, spawn) for spawn in plan.spawns]
    world.spawn_planned(added)
    for zone in world.zones.values():
        world.plan_encounters(zone)
    world.drain()
    return Changes(len(added), removed, deferred)


def fit(world: World, content: Content) -> dict[Zone, _Pairing]:
    """How the zones that stay would change. It changes nothing, and raises what `reload` would."""
    pairings = {}
    for zone in world.zones.values():
        if plan := _new_plan(zone, content):
            pairings[zone] = _pair(world, zone, plan)
        elif zone.player_count:
            raise Refusal("bad_content", f"the zone {zone.id} would go, but players are in it")
    return pairings


def _new_plan(zone: Zone, content: Content) -> ZonePlan | None:
    plan = content.zones.get(zone.plan.id)
    return plan if plan is not None and plan.instanced == zone.plan.instanced else None


def _pair(world: World, zone: Zone, plan: ZonePlan) -> _Pairing:
    units = (world.units[unit_id] for unit_id in zone.units)
    old = {unit: unit.planned for unit in units if isinstance(unit, Monster) and unit.planned}
    kept, new = {}, list(plan.spawns)
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, list[Monster]] = {}
        for monster, planned in reversed(old.items()):
            if monster not in kept:
                waiting.setdefault(likeness(planned), []).append(monster)
        unmatched = []
        for spawn in new:
            if alike := waiting.get(likeness(spawn)):
                kept[alike.pop()] = spawn
            else:
                unmatched.append(spawn)
        new = unmatched
    for spawn in new:
        if spawn.name in zone.names:
            message = f"the new spawn {quote(spawn.name)} has the name of a unit in {zone.id}"
            raise Refusal("bad_content", message)
    return _Pairing(kept, [monster for monster in old if monster not in kept], new)


def _redefine_units(world: World, zone: Zone, pairing: _Pairing) -> int:
    """Returns how many are in a fight. A unit whose type has gone keeps the one that it has."""
    deferred = 0
    for me in zone.units.values():
        unit, unit_type = world.units[me.id], world.content.units.get(me.type.id)
        spawn = None
        if isinstance(unit, Monster) and unit.planned:
            spawn = pairing.kept.get(unit)
            unit.planned = spawn or unit.planned
        elif unit_type and (unit_type.kind == "player") == (me.type.kind == "player"):
            spawn = Spawn(unit_type, me.home, me.name, me.team)
        elif isinstance(unit, Monster):
            continue
        if isinstance(unit, Monster) and spawn and unit.adopt_if_alike(spawn):
            continue
        if not isinstance(unit, Summoned):
            deferred += isinstance(unit, Monster) and me.state == "combat"
            world.tell(me.id, orders.Redefine(spawn))
    return deferred
