"""The admin commands: an operator's requests that change the world, as orders to units."""

from dataclasses import replace
from functools import singledispatch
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


# The unit concerned, and its answer if it was given an order.
Outcome = tuple[Unit, pykka.Future[Refusal | None] | None]


@singledispatch
def apply(request: Request, world: World) -> Outcome:
    raise NotImplementedError(request.op)


@apply.register
def _spawn(request: admin.Spawn, world: World) -> Outcome:
    unit_type = world.unit_type(request.unit, player=False)
    spawn = Spawn(unit_type, request.at, request.name, request.team)
    unit = world.spawn(spawn, world.zone(request.zone))
    world.drain()
    return unit, None


@apply.register
def _kill(request: admin.Kill, world: World) -> Outcome:
    return _order(world, world.find(request.name), orders.Kill())


@apply.register
def _kick(request: admin.Kick, world: World) -> Outcome:
    return _order(world, find(world, request.name, Player), orders.Leave("kicked"))


@apply.register
def _reset(request: admin.Reset, world: World) -> Outcome:
    return _order(world, find(world, request.name, Monster), orders.Reset())


@apply.register
def _teleport(request: admin.Teleport, world: World) -> Outcome:
    unit = world.find(request.name)
    check_destination(request)
    zone = world.zone(request.zone or unit.zone.id, request.instance)
    to = request.to or entry_point(zone.plan, request.entry)
    return _order(world, unit, orders.Relocate(zone.id, to))


@apply.register
def _set_hate(request: admin.SetHate, world: World) -> Outcome:
    unit = find(world, request.name, Monster)
    target = unit.zone.names.get(request.target) or world.find(request.target)
    return _order(world, unit, orders.SetHate(target.id, request.value))


@apply.register
def _set_character(request: admin.SetCharacter, world: World) -> Outcome:
    unit = find(world, request.name, Player)
    return _order(world, unit, orders.Refit(refitted(unit.loadout, request, world.content)))


def _order(world: World, unit: Unit, order: object) -> Outcome:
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
