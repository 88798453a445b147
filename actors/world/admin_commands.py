"""An operator's requests that change the world, as orders to units."""

from dataclasses import replace
from typing import TypeVar

import pykka

from actors.units import orders
from actors.units.character import require_known
from actors.units.monster import Monster
from actors.units.player import Player
from actors.units.unit import Unit
from actors.world.lookup import entry_point
from actors.world.world import World
from combat.definitions import Content, Spawn
from combat.loadout import Loadout
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal

U = TypeVar("U", bound=Unit)


def steer(world: World, request: Request) -> tuple[Unit, pykka.Future[Refusal | None] | None]:
    unit: Unit
    order: object
    match request:
        case admin.Spawn():
            unit_type = world.unit_type(request.unit, player=False)
            spawn = Spawn(unit_type, request.at, request.name, request.team)
            unit = world.spawn(spawn, world.zone(request.zone))
            world.drain()
            return unit, None
        case admin.Kill():
            unit, order = world.find(request.name), orders.Kill()
        case admin.Kick():
            unit, order = find(world, request.name, Player), orders.Leave("kicked")
        case admin.Reset():
            unit, order = find(world, request.name, Monster), orders.Reset()
        case admin.Teleport():
            unit = world.find(request.name)
            check_destination(request)
            zone = world.zone(request.zone or unit.zone.id, request.instance)
            order = orders.Relocate(zone.id, request.to or entry_point(zone.plan, request.entry))
        case admin.SetHate():
            unit = find(world, request.name, Monster)
            target = unit.zone.names.get(request.target) or world.find(request.target)
            order = orders.SetHate(target.id, request.value)
        case admin.SetCharacter():
            unit = find(world, request.name, Player)
            order = orders.Refit(refitted(unit.loadout, request, world.content))
        case _:
            raise NotImplementedError(request.op)
    return unit, world.ask(unit, order)


def find(world: World, label: str, kind: type[U]) -> U:
    # A player's name is unique among players, even where a monster in another zone shares it.
    unit = (kind is Player and world.players.get(label)) or world.find(label)
    if not isinstance(unit, kind):
        raise Refusal("invalid_target", f"{unit.name} is not a {kind.__name__.lower()}")
    return unit


def check_destination(request: admin.Teleport) -> None:
    if request.to is None and request.zone is None and request.entry is None:
        raise Refusal("bad_value", "teleport: give a position, a zone or an entry")
    if request.to is not None and request.entry is not None:
        raise Refusal("bad_value", "teleport: give a position or an entry, not both")


def refitted(loadout: Loadout, request: admin.SetCharacter, content: Content) -> Loadout:
    require_known(content, request.equipment, request.skills)
    return replace(
        loadout,
        level=loadout.level if request.level is None else request.level,
        equipment=loadout.equipment if request.equipment is None else request.equipment,
        skills=loadout.skills if request.skills is None else request.skills,
    )
