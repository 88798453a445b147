"""The admin commands: an operator's requests that change the world, as orders to units."""

from collections.abc import Callable
from functools import singledispatch
from hashlib import blake2b
from typing import TypeVar

import pykka

from actors.encounters.encounter import Encounter
from actors.encounters.messages import Wipe
from actors.monsters.monster import Monster
from actors.players.character import refitted
from actors.players.player import Player
from actors.units import orders
from actors.units.unit import Unit
from actors.world.lookup import entry_point
from actors.world.world import World
from actors.zone.doors import set_door
from actors.zone.zone import Zone
from combat.definitions import Buff, Spawn
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal, unknown

U = TypeVar("U", bound=Unit)


# The unit or the zone concerned, and a unit's answer if it was given an order.
Outcome = tuple[Encounter | Unit | Zone, pykka.Future[Refusal | None] | None]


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
def _move_door(request: admin.Open | admin.Close, world: World) -> Outcome:
    zone = world.zone(request.zone)
    set_door(zone, request.door, isinstance(request, admin.Open), world.trace)
    world.drain()
    return zone, None


@apply.register
def _kill(request: admin.Kill, world: World) -> Outcome:
    return _order(world, world.find(request.name), orders.Kill())


@apply.register
def _kick(request: admin.Kick, world: World) -> Outcome:
    return _order(world, find(world, request.name, Player), orders.Leave("kicked"))


@apply.register
def _reset(request: admin.Reset, world: World) -> Outcome:
    if isinstance(encounter := world.find_any(request.name), Encounter):
        encounter.tell(Wipe())
        world.drain()
        return encounter, None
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


@apply.register
def _cast(request: admin.Cast, world: World) -> Outcome:
    def order(unit: Unit) -> orders.CastAny:
        skills, name = world.content.skills, request.target
        if request.skill not in skills:
            raise Refusal("unknown_skill", unknown("skill", request.skill, skills))
        skill = unit.presence.type.skills.get(request.skill) or skills[request.skill]
        target = None if name is None else (unit.zone.names.get(name) or world.find(name)).id
        return orders.CastAny(skill, target, request.at)

    return _order_once(world, request, order)


@apply.register
def _buff(request: admin.Buff, world: World) -> Outcome:
    return _order_once(world, request, lambda _: orders.GiveBuff(_known_buff(world, request.buff)))


@apply.register
def _unbuff(request: admin.Unbuff, world: World) -> Outcome:
    def order(unit: Unit) -> orders.TakeBuff:
        # It may still have one that a reload has removed from the content.
        if request.buff not in unit.vitals.buffs.stacks():
            _known_buff(world, request.buff)
        return orders.TakeBuff(request.buff)

    return _order_once(world, request, order)


@apply.register
def _revive(request: admin.Revive, world: World) -> Outcome:
    return _order_once(world, request, lambda _: orders.Raise(request.percent / 100))


def _known_buff(world: World, id_: str) -> Buff:
    buffs = world.content.buffs
    if (id_, 1) not in buffs:
        raise Refusal("bad_value", unknown("buff", id_, [each for each, _ in buffs]))
    return buffs[id_, 1]


def _order_once(
    world: World,
    request: admin.Cast | admin.Buff | admin.Unbuff | admin.Revive,
    order: Callable[[Unit], object],
) -> Outcome:
    """A repeat is not even checked, since its target may have gone by now."""
    unit = world.players.get(request.name) or world.find(request.name)
    if request.key is None:
        return _order(world, unit, order(unit))
    # Short, since a player's are saved with it.
    key = blake2b(request.key.encode(), digest_size=6).hexdigest()
    if key in unit.done_keys:
        return unit, None
    return _order(world, unit, orders.Once(key, order(unit)))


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


# Where `net.hosting.characters` finds it.
__all__ = ["Outcome", "apply", "check_destination", "find", "refitted"]
