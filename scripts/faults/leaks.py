"""Checks that nothing is left of the units and zones that have gone."""

import gc
from collections.abc import Iterator
from types import FunctionType, ModuleType

from actors.units.unit import Unit
from actors.world.world import World
from actors.zone.outbox import Outbox
from actors.zone.presence import Presence
from actors.zone.zone import Zone


def check_registers(world: World) -> None:
    """Once the mailboxes are empty, every list of units agrees with the world's own."""
    in_zones = {id_: zone for zone in world.zones.values() for id_ in zone.units}
    assert in_zones == {id_: unit.zone for id_, unit in world.units.items()}
    players = {u.name: u for u in world.units.values() if u.presence.type.kind == "player"}
    assert world.players == players
    for zone in world.zones.values():
        assert zone.names == {each.name: each for each in zone.units.values()}, zone.id
        assert zone.player_count == sum(name in players for name in zone.names), zone.id
        for subject, audience in zone.interest.audiences.items():
            assert {subject, *audience} <= zone.units.keys(), zone.id
    for unit in world.units.values():
        assert unit.actor_ref.is_alive(), unit.name
        assert unit.summons.members.keys() <= unit.zone.units.keys(), unit.name
        if (owner := unit.presence.owner) is not None and unit.presence.state != "dead":
            assert owner in world.units, f"{unit.name} has outlived its owner"
            assert unit.id in world.units[owner].summons.members, f"{unit.name} is disowned"
    encounters = [each for zone in world.encounters.values() for each in zone.values()]
    here = {*world.units.values(), *encounters}
    for due in world.runtime.alarms.values():
        assert all(actor in here for actor, _ in due), "an actor that has gone has an alarm"


def check_nothing_is_kept(world: World) -> None:
    """For a world at rest with no players: it can reach no unit, zone or outbox that has gone."""
    for thing, route in _reachable(world):
        if isinstance(thing, Unit | Presence):
            assert thing.id in world.units, f"{thing.name} has gone, but is kept by {route}"
        elif isinstance(thing, Zone):
            assert world.zones.get(thing.id) is thing, f"{thing.id} has closed, but {route} has it"
        else:
            assert not isinstance(thing, Outbox), f"a client's outbox is kept by {route}"


def _reachable(world: World) -> Iterator[tuple[object, str]]:
    """Each object of the world's state, with the classes of aggro's that hold it."""
    seen = {id(world), id(world.content), id(world.trace.listeners)}
    seen |= {id(world.kill_listeners), id(world.departure_listeners)}
    waiting: list[tuple[object, str]] = [(world, "World")]
    while waiting:
        thing, holder = waiting.pop()
        if type(thing).__name__ == "_Dismantle":
            # It holds a unit for only a second after it has gone.
            continue
        yield thing, holder
        if type(thing).__module__.startswith(("actors", "combat")):
            holder = f"{type(thing).__name__} in {holder}"[:100]
        for part in gc.get_referents(thing):
            # Classes, modules and functions lead to everything else in the process.
            if id(part) not in seen and not isinstance(part, type | ModuleType | FunctionType):
                seen.add(id(part))
                waiting.append((part, holder))
