"""One run of the game: its zones and actors, moved by ticks and inputs and by nothing else."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

import pykka

from actors.encounters.encounter import Encounter
from actors.encounters.membership import Membership
from actors.encounters.messages import Replan
from actors.encounters.spawned import Spawned
from actors.messages import Establish, Refuse
from actors.monsters.monster import Monster
from actors.monsters.summoned import Summoned
from actors.players.character import Arrival, Character
from actors.players.player import Player
from actors.runtime.scheduler import Runtime
from actors.tracing.trace import Trace
from actors.units import orders
from actors.units.context import Scheduled, WorldContext
from actors.units.kill_credit import Credit, Kill
from actors.units.unit import Unit
from actors.world.lookup import entry_point, full_zone_id, unit_type, zone_plan
from actors.zone.interest import Outbox
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.definitions import Content, Spawn, UnitType
from combat.effects import Summon
from combat.loadout import outfit
from combat.space.routes import SearchBudget
from combat.ticks import TICKS_PER_SECOND
from protocol.errors import Refusal, quote, unknown
from protocol.values import MAX_COORDINATE

# The bound on a tick's work. It is a count, so that a slow machine plays the same fight.
MESSAGES_PER_TICK = 50_000
MAX_INSTANCES = 1000
DEFAULT_INSTANCE = "1"
MAX_RESTARTS = 5

_DEPARTED_KEPT = 10_000


class _Departed(NamedTuple):
    credit: Credit
    life: int
    epoch: int


class _Dismantle(NamedTuple):
    """Not at once, since a unit may have dead letters, and a kick's answer describes it."""

    unit: Unit

    def happen(self, world: WorldContext) -> None:
        if self.unit.actor_inbox.empty():
            self.unit.dismantle()
        else:
            world.schedule(world.tick + TICKS_PER_SECOND, self)


class _CloseIfEmpty(NamedTuple):
    zone_id: str

    def happen(self, world: WorldContext) -> None:
        assert isinstance(world, World)
        world.close_if_due(self.zone_id)


def split_label(label: str) -> tuple[str, str]:
    """The zone and the name in "zone/name". The zone is empty if the label is only a name."""
    zone_id, _, name = label.rpartition("/")
    return zone_id, name


class World:
    def __init__(
        self,
        content: Content,
        seed: int,
        *,
        shuffle: Random | None = None,
        owns_all_zones: bool = True,
    ) -> None:
        """Without `owns_all_zones` it is a worker's, and has only the zones opened for it."""
        self.content = content
        self.owns_all_zones = owns_all_zones
        self.seed = seed
        self.rng = Random(seed)
        self.runtime = Runtime(shuffle)
        self.trace = Trace(self.runtime)
        self.zones = {
            id_: Zone(id_, plan, self.tell)
            for id_, plan in content.zones.items()
            if owns_all_zones and not plan.instanced
        }
        self.units: dict[int, Unit] = {}
        self.players: dict[str, Player] = {}
        self.encounters: dict[str, dict[str, Encounter]] = {}
        self.crashes = 0
        # How many have been taken. Only a custom node that is too old to be saved minds.
        self.checkpoints = 0
        self.max_restarts = MAX_RESTARTS
        self.max_instances = MAX_INSTANCES
        self.instances_evicted = 0
        # The simulator's players follow their trees.
        self.player_class: type[Player] = Player
        self.max_coordinate = MAX_COORDINATE
        self.launches = 0
        self.health_lost = 0
        self.kill_listeners: list[Callable[[Kill], None]] = []
        # Each hears of every player that leaves, with the reason.
        self.departure_listeners: list[Callable[[Character, str], None]] = []
        self.messages_per_tick = MESSAGES_PER_TICK
        self.searches = SearchBudget()
        self._work_before_tick = 0
        self._last_id = self._last_absent_id = 0
        # Poisons and projectiles outlive their casters.
        self._departed: dict[int, _Departed] = {}
        self._scheduled: dict[int, list[Scheduled]] = {}
        # Each empty instance, with the tick at which it closes.
        self._closing: dict[str, int] = {}
        # Each instance, with the tick at which it opened.
        self._opened: dict[str, int] = {}

    # Time

    @property
    def tick(self) -> int:
        return self.runtime.tick

    @property
    def overloaded(self) -> bool:
        """Whether this tick's work is used up, so that mail has to wait for the next."""
        return self.runtime.work - self._work_before_tick >= self.messages_per_tick

    def advance(self) -> None:
        """Begin the next tick: walkers move, alarms ring and the mail is handled."""
        runtime = self.runtime
        self._work_before_tick = runtime.work
        runtime.next_tick()
        for zone in self.zones.values():
            if zone.movers:
                zone.advance(runtime.tick)
        if runtime.tick in self._scheduled:
            for event in self._scheduled.pop(runtime.tick):
                event.happen(self)
        if runtime.queue:
            self.drain()

    def skip_idle_ticks(self, before: int) -> None:
        """For a virtual clock. The next tick will be one with something to do, or `before`."""
        runtime, tick = self.runtime, self.runtime.tick + 1
        if runtime.queue:
            return
        for zone in self.zones.values():
            if zone.movers:
                return
        while tick < before and tick not in runtime.alarms and tick not in self._scheduled:
            tick += 1
        runtime.tick = tick - 1

    def schedule(self, tick: int, event: Scheduled) -> None:
        self._scheduled.setdefault(tick, []).append(event)

    def drain(self) -> None:
        runtime = self.runtime
        if runtime.queue:
            runtime.run(self._work_before_tick + self.messages_per_tick - runtime.work)

    def next_launch(self) -> int:
        self.launches += 1
        return self.launches

    # Mail

    def post(self, to: int, message: NamedTuple) -> None:
        """Send from one unit to another."""
        if self.trace.listeners and self.trace.wants_mail:
            self.trace.mail(to, message)
        self.tell(to, message)

    def tell(self, to: int, message: object) -> None:
        unit = self.units.get(to)
        if unit is None:
            self.bounce(to, message)
        else:
            unit.actor_inbox.put(message)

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
        for zone in self.zones.values():
            self.plan_encounters(zone)
        self.drain()

    def spawn_planned(self, spawns: list[tuple[str, Spawn]]) -> None:
        # Named ones first, so that a made-up name cannot take theirs.
        for zone_id, spawn in sorted(spawns, key=lambda pair: pair[1].name is None):
            unit = self.spawn(spawn, self.zone(zone_id, DEFAULT_INSTANCE))
            if isinstance(unit, Monster):
                unit.planned = spawn

    def spawn(self, spawn: Spawn, zone: Zone, outbox: Outbox | None = None) -> Unit:
        name = spawn.name or zone.fresh_name(spawn.type.id)
        self._require_free_name(name, zone, spawn.type)
        self._last_id += 1
        presence = Presence(self._last_id, name, spawn)
        unit: Unit
        if spawn.type.kind == "player":
            unit = self.players[name] = self.player_class(self, zone, presence, outbox)
        else:
            unit = Monster(self, zone, presence)
        self._start(unit)
        return unit

    def admit(self, arrival: Arrival, outbox: Outbox) -> Player:
        character = arrival.character
        name, loadout = character.name, character.loadout
        outfitted = outfit(self.unit_type(loadout.unit, player=True), loadout, self.content)
        zone = self.open_zone(character.zone or next(iter(self.content.zones)))
        spawn = Spawn(outfitted, character.at or entry_point(zone.plan, arrival.entry), name)
        self._require_free_name(name, zone, outfitted)
        self._last_id += arrival.id is None
        presence = Presence(self._last_id if arrival.id is None else arrival.id, name, spawn)
        if earlier := self._departed.pop(presence.id, None):
            # What was aimed at this id, or launched by it, on its last visit must not count now.
            presence.life, presence.epoch = earlier.life, earlier.epoch
        player = self.players[name] = Player(self, zone, presence, outbox, arrival)
        self._start(player)
        return player

    def _require_free_name(self, name: str, zone: Zone, of: UnitType) -> None:
        zone.require_free_name(name)
        if of.kind == "player" and name in self.players:
            raise Refusal("name_taken", f"a player named {quote(name)} is already here")

    def summon(self, spawn: Spawn, zone: Zone, owner: int, how: Summon) -> int:
        self._last_id += 1
        presence = Presence(self._last_id, zone.fresh_name(spawn.type.id), spawn, owner)
        presence.master = self.units[owner].presence.master
        self._start(Summoned(self, zone, presence, how))
        return presence.id

    def spawn_for(self, encounter: Encounter, spawn: Spawn) -> Presence:
        self._last_id += 1
        presence = Presence(self._last_id, encounter.zone.fresh_name(spawn.type.id), spawn)
        unit = Spawned(self, encounter.zone, presence)
        unit.membership = Membership(unit, encounter, is_member=False)
        self._start(unit)
        return presence

    def plan_encounters(self, zone: Zone) -> None:
        """Bring them into line with the zone's plan. Each finds its members by mail, afterwards."""
        for id_, plan in zone.plan.encounters.items():
            if id_ not in self.encounters.setdefault(zone.id, {}):
                encounter = self.encounters[zone.id][id_] = Encounter(self, zone, plan)
                self.runtime.start(encounter)
        for id_, encounter in self.encounters.get(zone.id, {}).items():
            encounter.tell(Replan(zone.plan.encounters.get(id_)))

    def _start(self, unit: Unit) -> None:
        me = unit.presence
        self.units[unit.id] = unit
        self.trace.arrived(unit.id, unit.name)
        unit.report({"ev": "spawn", "unit": me.type.id, "zone": unit.zone.id, "at": me.at})
        self.runtime.start(unit)

    def remove(self, unit: Unit) -> None:
        me = unit.presence
        self._remember(me.id, _Departed(self.credit(me.id), me.life, me.epoch))
        del self.units[unit.id]
        if isinstance(unit, Player):
            del self.players[unit.name]
            self.vacated(unit.zone)
        self.trace.departed(unit.id)
        self.schedule(self.tick + TICKS_PER_SECOND, _Dismantle(unit))

    def absent(self, name: str, credit: Credit) -> int:
        """An id, below 0, for the caster of a buff that a player has brought from elsewhere."""
        self._last_absent_id -= 1
        self._remember(self._last_absent_id, _Departed(credit, 0, 0))
        self.trace.arrived(self._last_absent_id, name)
        self.trace.departed(self._last_absent_id)
        return self._last_absent_id

    def _remember(self, unit_id: int, departed: _Departed) -> None:
        self._departed[unit_id] = departed
        if len(self._departed) > _DEPARTED_KEPT:
            del self._departed[next(iter(self._departed))]

    # Opening and closing zones

    def open_zone(self, zone_id: str) -> Zone:
        """By its full id, which for an instance is "zone:key". It may be open already."""
        if zone_id in self.zones:
            return self.zones[zone_id]
        plan = zone_plan(self.content, zone_id)
        if plan.instanced:
            if self.instances_are_full:
                self._evict_instance()
            self._opened[zone_id] = self.tick
        zone = self.zones[zone_id] = Zone(zone_id, plan, self.tell)
        self.spawn_planned([(zone_id, spawn) for spawn in plan.spawns])
        self.plan_encounters(zone)
        self.vacated(zone)
        return zone

    @property
    def instances_are_full(self) -> bool:
        return len(self._opened) >= self.max_instances

    def _evict_instance(self) -> None:
        """Close the empty one that was in use most briefly, since it has the least to lose."""

        def worth(zone: Zone) -> tuple[bool, int]:
            emptied = self._closing[zone.id] - zone.plan.empty_ticks
            # On a worker, the first player comes a few ticks after the zone has opened.
            awaited = self.tick - self._opened[zone.id] < TICKS_PER_SECOND
            return awaited, emptied - self._opened[zone.id]

        empty = [zone for id_ in self._closing if not (zone := self.zones[id_]).player_count]
        if not empty:
            raise Refusal("busy", f"the limit of {self.max_instances} instances is reached")
        self.close_zone(min(empty, key=worth))
        self.instances_evicted += 1

    def vacated(self, zone: Zone) -> None:
        """An instance closes once it has had no player for a while."""
        if zone.plan.instanced and not zone.player_count and self.zones.get(zone.id) is zone:
            tick = self._closing[zone.id] = self.tick + zone.plan.empty_ticks
            self.schedule(tick, _CloseIfEmpty(zone.id))

    def close_if_due(self, zone_id: str) -> None:
        if self._closing.get(zone_id) == self.tick:
            del self._closing[zone_id]
            if not self.zones[zone_id].player_count:
                self.close_zone(self.zones[zone_id])

    def close_zone(self, zone: Zone) -> None:
        del self.zones[zone.id]
        zone.fields.end_all()
        self._closing.pop(zone.id, None)
        for encounter in self.encounters.pop(zone.id, {}).values():
            encounter.close()
        self._opened.pop(zone.id, None)
        for unit_id in zone.units:
            self.tell(unit_id, orders.Leave("the zone closed"))

    # Looking things up

    def zone(self, zone_id: str | None, instance: str | None = None) -> Zone:
        """The first zone is the default. An instance's id is "zone:key", and a key opens it."""
        if zone_id in self.zones:
            return self.zones[zone_id]
        full_id = full_zone_id(self.content, zone_id, instance, self.zones)
        if full_id not in self.zones and not self.owns_all_zones:
            raise Refusal("unknown_zone", f"the zone {quote(full_id)} is not on this worker")
        return self.open_zone(full_id)

    def peek(self, unit_id: int) -> Unit | None:
        return self.units.get(unit_id)

    def player_presences(self) -> Iterator[Presence]:
        return (player.presence for player in self.players.values())

    def unit_type(self, type_id: str | None, *, player: bool) -> UnitType:
        return unit_type(self.content, type_id, player=player)

    def credit(self, unit_id: int) -> Credit:
        """Whose deed something is. A summon's is its owner's."""
        unit = self.units.get(unit_id)
        if unit is None:
            departed = self._departed.get(unit_id)
            return departed.credit if departed else Credit(f"#{unit_id}", "unknown", "")
        me = unit.presence
        return Credit(me.name, unit.role, me.type.id) if me.owner is None else self.credit(me.owner)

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

    def find_any(self, label: str) -> Unit | Encounter:
        """A unit, or else an encounter of that id."""
        try:
            return self.find(label)
        except Refusal:
            if not any(split_label(label)[1] in each for each in self.encounters.values()):
                raise
        return self.find_encounter(label)

    def find_encounter(self, label: str) -> Encounter:
        """By its id, or by "zone/id"."""
        zone_id, id_ = split_label(label)
        zones = [self.zone(zone_id).id] if zone_id else self.encounters
        here = [each for zone in zones for each in self.encounters.get(zone, {}).values()]
        found = [each for each in here if each.plan.id == id_]
        if not found:
            known = (each.plan.id for each in here)
            raise Refusal("unknown_target", unknown("encounter", id_, known))
        if len(found) > 1:
            labels = " or ".join(quote(f"{each.zone.id}/{id_}") for each in found[:5])
            raise Refusal("unknown_target", f"{quote(id_)} is in several zones: say {labels}")
        return found[0]

    def label(self, unit: Unit) -> str:
        """The shortest label by which `find` knows the unit."""
        shared = len(self._named(unit.name, self.zones.values())) > 1
        return f"{unit.zone.id}/{unit.name}" if shared else unit.name

    def _named(self, name: str, zones: Iterable[Zone]) -> list[Unit]:
        return [self.units[zone.names[name].id] for zone in zones if name in zone.names]
