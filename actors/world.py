"""One run of the game: its zones and actors, moved by ticks and inputs and by nothing else."""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import NamedTuple

import pykka

from actors import orders
from actors.messages import Establish, Refuse
from actors.minion import Minion
from actors.monster import Monster
from actors.player import Player
from actors.presence import Presence
from actors.runtime import Runtime
from actors.trace import Trace
from actors.unit import Unit
from actors.views import Feed
from actors.zone import Zone
from combat.definitions import Content, Spawn, UnitType, ZonePlan
from combat.effects import Summon
from protocol.errors import Refusal, quote, unknown

# The bound on a tick's work. It is a count, so that a slow machine plays the same fight.
MESSAGES_PER_TICK = 50_000
MAX_INSTANCES = 1000
DEFAULT_INSTANCE = "1"


def split_label(label: str) -> tuple[str, str]:
    """The zone and the name in "zone/name". The zone is empty if the label is only a name."""
    zone_id, _, name = label.rpartition("/")
    return zone_id, name


class World:
    def __init__(self, content: Content, seed: int, *, shuffle: Random | None = None) -> None:
        self.content = content
        self.seed = seed
        self.rng = Random(seed)
        self.runtime = Runtime(shuffle)
        self.trace = Trace(self.runtime)
        self.zones = {
            id_: Zone(id_, plan, self.tell)
            for id_, plan in content.zones.items()
            if not plan.instanced
        }
        self.units: dict[int, Unit] = {}
        self.players: dict[str, Player] = {}
        self.crashes = 0
        self.launches = 0
        self.messages_per_tick = MESSAGES_PER_TICK
        self._handled_before_tick = 0
        self._last_id = 0
        self._later: dict[int, list[Callable[[], None]]] = {}
        # Each empty instance, with the tick at which it closes.
        self._closing: dict[str, int] = {}

    # Time

    @property
    def tick(self) -> int:
        return self.runtime.tick

    @property
    def overloaded(self) -> bool:
        """Whether this tick's work is used up, so that mail has to wait for the next."""
        return self.runtime.handled - self._handled_before_tick >= self.messages_per_tick

    def advance(self) -> None:
        """Begin the next tick: walkers move, alarms ring and the mail is handled."""
        self._handled_before_tick = self.runtime.handled
        self.runtime.next_tick()
        for zone in self.zones.values():
            zone.advance(self.runtime.tick)
        for event in self._later.pop(self.runtime.tick, ()):
            event()
        self.drain()

    def later(self, tick: int, event: Callable[[], None]) -> None:
        """For what belongs to no actor, such as a projectile whose caster may leave."""
        self._later.setdefault(tick, []).append(event)

    def drain(self) -> None:
        runtime = self.runtime
        if runtime.queue:
            runtime.run(self._handled_before_tick + self.messages_per_tick - runtime.handled)

    # Mail

    def post(self, to: int, message: NamedTuple) -> None:
        """Send from one unit to another."""
        if self.trace.listeners:
            self.trace.mail(to, message)
        self.tell(to, message)

    def tell(self, to: int, message: object) -> None:
        unit = self.units.get(to)
        if unit is None:
            self.bounce(to, message)
        else:
            unit.actor_ref.tell(message)

    def ask(self, unit: Unit, order: object) -> pykka.Future[Refusal | None]:
        """Give an order and handle the mail. Unless the world is overloaded, the answer is in."""
        answer = unit.actor_ref.ask(order, block=False)
        self.drain()
        return answer

    def bounce(self, addressee: int, message: object) -> None:
        """Answer for a unit that cannot, so that no monster waits for ever."""
        if isinstance(message, Establish):
            self.post(message.sender, Refuse(addressee, message.link, "gone"))

    # Coming and going

    def populate(self, extra: Iterable[tuple[str, Spawn]] = ()) -> None:
        """Start every zone's spawns and any `extra` ones, each given with its zone's id."""
        spawns = [(zone.id, spawn) for zone in self.zones.values() for spawn in zone.plan.spawns]
        self.spawn_planned([*spawns, *extra])
        self.drain()

    def spawn_planned(self, spawns: list[tuple[str, Spawn]]) -> None:
        # Named ones first, so that a made-up name cannot take theirs.
        for zone_id, spawn in sorted(spawns, key=lambda pair: pair[1].name is None):
            unit = self.spawn(spawn, self.zone(zone_id, DEFAULT_INSTANCE))
            if isinstance(unit, Monster):
                unit.planned = spawn

    def spawn(self, spawn: Spawn, zone: Zone, feed: Feed | None = None) -> Unit:
        name = spawn.name or zone.fresh_name(spawn.type.id)
        zone.require_free_name(name)
        if spawn.type.kind == "player" and name in self.players:
            raise Refusal("name_taken", f"a player named {quote(name)} is already here")
        self._last_id += 1
        presence = Presence(self._last_id, name, spawn)
        unit: Unit
        if spawn.type.kind == "player":
            unit = self.players[name] = Player(self, zone, presence, feed)
        else:
            unit = Monster(self, zone, presence)
        self._start(unit)
        return unit

    def summon(self, spawn: Spawn, zone: Zone, owner: int, how: Summon) -> int:
        self._last_id += 1
        presence = Presence(self._last_id, zone.fresh_name(spawn.type.id), spawn, owner)
        self._start(Minion(self, zone, presence, how))
        return presence.id

    def _start(self, unit: Unit) -> None:
        me = unit.presence
        self.units[unit.id] = unit
        self.trace.arrived(unit.id, unit.name)
        unit.report({"ev": "spawn", "unit": me.type.id, "zone": unit.zone.id, "at": me.at})
        self.runtime.start(unit)

    def remove(self, unit: Unit) -> None:
        del self.units[unit.id]
        if isinstance(unit, Player):
            del self.players[unit.name]
            self.vacated(unit.zone)
        self.trace.departed(unit.id)

    # Instances

    def _open_instance(self, plan: ZonePlan, instance_id: str) -> Zone:
        if len(self.zones) >= len(self.content.zones) + MAX_INSTANCES:
            raise Refusal("busy", f"the limit of {MAX_INSTANCES} instances is reached")
        zone = self.zones[instance_id] = Zone(instance_id, plan, self.tell)
        self.spawn_planned([(instance_id, spawn) for spawn in plan.spawns])
        self.vacated(zone)
        return zone

    def vacated(self, zone: Zone) -> None:
        """An instance closes once it has had no player for a while."""
        if zone.plan.instanced and not zone.player_count:
            tick = self._closing[zone.id] = self.tick + zone.plan.empty_ticks
            self.later(tick, partial(self._close_if_empty, zone))

    def _close_if_empty(self, zone: Zone) -> None:
        if self._closing.get(zone.id) == self.tick and self.zones.get(zone.id) is zone:
            del self._closing[zone.id]
            if not zone.player_count:
                self.close_zone(zone)

    def close_zone(self, zone: Zone) -> None:
        del self.zones[zone.id]
        self._closing.pop(zone.id, None)
        for unit_id in zone.units:
            self.tell(unit_id, orders.Leave("the zone closed"))

    # Looking things up

    def zone(self, zone_id: str | None, instance: str | None = None) -> Zone:
        """The first zone is the default. An instance's id is "zone:key", and a key opens it."""
        plans = self.content.zones
        zone_id = next(iter(plans)) if zone_id is None else zone_id
        if zone_id in self.zones:
            return self.zones[zone_id]
        if zone_id not in plans:
            raise Refusal("unknown_zone", unknown("zone", zone_id, [*plans, *self.zones]))
        if instance is None:
            raise Refusal("unknown_zone", f"{zone_id} has instances: name one, as {zone_id}:KEY")
        instance_id = f"{zone_id}:{instance}"
        return self.zones.get(instance_id) or self._open_instance(plans[zone_id], instance_id)

    def unit_type(self, type_id: str | None, *, player: bool) -> UnitType:
        """The first of its kind is the default."""
        units = self.content.units
        fitting = (each for each in units.values() if (each.kind == "player") == player)
        found = next(fitting, None) if type_id is None else units.get(type_id)
        if found is not None and (found.kind == "player") == player:
            return found
        what = "player unit" if player else "monster or NPC unit"
        if type_id is None:
            raise Refusal("unknown_unit", f"this world has no {what}")
        raise Refusal("unknown_unit", unknown(what, type_id, (each.id for each in fitting)))

    def find(self, label: str) -> Unit:
        """A unit by its name, or by "zone/name"."""
        zone_id, name = split_label(label)
        found = self._named(name, [self.zone(zone_id)] if zone_id else self.zones.values())
        if not found:
            names = (unit.name for unit in self.units.values())
            raise Refusal("unknown_target", unknown("name", name, names))
        if len(found) > 1:
            labels = " or ".join(quote(self.label(unit)) for unit in found[:5])
            raise Refusal("unknown_target", f"{quote(name)} is in several zones: say {labels}")
        return found[0]

    def label(self, unit: Unit) -> str:
        """The shortest label by which `find` knows the unit."""
        shared = len(self._named(unit.name, self.zones.values())) > 1
        return f"{unit.zone.id}/{unit.name}" if shared else unit.name

    def _named(self, name: str, zones: Iterable[Zone]) -> list[Unit]:
        return [self.units[zone.names[name].id] for zone in zones if name in zone.names]
