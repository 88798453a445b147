"""One run of the game: its zones and actors, moved by ticks and inputs and by nothing else."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import pykka

from actors.messages import Establish, Refuse
from actors.monster import Monster
from actors.player import Player
from actors.presence import Presence
from actors.runtime import Runtime
from actors.trace import Trace
from actors.unit import Unit
from actors.views import Feed
from actors.zone import Zone
from combat.definitions import Content, Spawn, UnitType
from protocol.errors import Refusal, quote, unknown

# The bound on a tick's work. It is a count, so that a slow machine plays the same fight.
MESSAGES_PER_TICK = 50_000


class World:
    def __init__(self, content: Content, seed: int, *, shuffle: Random | None = None) -> None:
        self.content = content
        self.seed = seed
        self.rng = Random(seed)
        self.runtime = Runtime(shuffle)
        self.trace = Trace(self.runtime)
        self.zones = {plan.id: Zone(plan, self.tell) for plan in content.zones.values()}
        self.units: dict[int, Unit] = {}
        self.players: dict[str, Player] = {}
        self.crashes = 0
        self.launches = 0
        self.messages_per_tick = MESSAGES_PER_TICK
        self._handled_before_tick = 0
        self._last_id = 0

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
        self.drain()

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
        # Named ones first, so that a made-up name cannot take theirs.
        for zone_id, spawn in sorted([*spawns, *extra], key=lambda pair: pair[1].name is None):
            self.spawn(spawn, self.zones[zone_id])
        self.drain()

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
        self.units[unit.id] = unit
        self.trace.arrived(unit.id, name)
        unit.report({"ev": "spawn", "unit": spawn.type.id, "zone": zone.id, "at": spawn.at})
        self.runtime.start(unit)
        return unit

    def remove(self, unit: Unit) -> None:
        del self.units[unit.id]
        if isinstance(unit, Player):
            del self.players[unit.name]
        self.trace.departed(unit.id)

    # Looking things up

    def zone(self, zone_id: str | None) -> Zone:
        """The first zone is the default."""
        if zone_id is None:
            return next(iter(self.zones.values()))
        if zone_id not in self.zones:
            raise Refusal("unknown_zone", unknown("zone", zone_id, self.zones))
        return self.zones[zone_id]

    def unit_type(self, type_id: str | None, *, player: bool) -> UnitType:
        """The first of its kind is the default."""
        what = "player unit" if player else "monster or NPC unit"
        units = self.content.units
        known = [each.id for each in units.values() if (each.kind == "player") == player]
        if type_id is None and known:
            return units[known[0]]
        if type_id is None:
            raise Refusal("unknown_unit", f"this world has no {what}")
        if type_id not in known:
            raise Refusal("unknown_unit", unknown(what, type_id, known))
        return units[type_id]

    def find(self, label: str) -> Unit:
        """A unit by its name, or by "zone/name"."""
        zone_id, _, name = label.rpartition("/")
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
