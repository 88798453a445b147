"""The units that a scenario starts with, under the names that its world will give them."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from actors.world.world import DEFAULT_INSTANCE, split_label
from combat.definitions import Content, Spawn, UnitType
from combat.modifiers import PASSING_VALUES
from protocol.errors import Refusal, quote, unknown

_WHY_TOPICS = ("target", "hate", "hits")


class Entrant(NamedTuple):
    # In an instanced zone: an instance's id, or the zone's own for whichever opens first.
    zone: str
    name: str
    type: UnitType


class Roster:
    def __init__(
        self, content: Content, scene: list[tuple[str, Spawn]], summoned: Collection[str]
    ) -> None:
        """`summoned` has the ids of the units that something can summon or spawn."""
        self._summoned = summoned
        self._plans = plans = content.zones
        self._zones: dict[str, dict[str, Entrant]] = {}
        # By zone: what any instance of it will hold, once a portal or a teleport opens one.
        self._unopened: dict[str, dict[str, Entrant]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        # Names in the scene that an instance has already made up for its own units.
        self.clashes: list[str] = []
        # An instance is filled when the first of the scene enters it, and so before that unit.
        for id_ in dict.fromkeys(zone for zone, _ in scene if plans[zone].instanced):
            self._enter([(id_, spawn) for spawn in plans[id_].spawns])
        shared = [plan for plan in plans.values() if not plan.instanced]
        self._zones |= {plan.id: {} for plan in shared}
        self._enter([*((plan.id, spawn) for plan in shared for spawn in plan.spawns), *scene])
        for plan in plans.values():
            if plan.instanced:
                self._unopened[plan.id] = {}
                for spawn in sorted(plan.spawns, key=lambda each: each.name is None):
                    self._name(spawn, plan.id, self._unopened[plan.id])

    def zone_id(self, plan: str) -> str:
        return f"{plan}:{DEFAULT_INSTANCE}" if self._plans[plan].instanced else plan

    def find(self, label: str) -> Entrant:
        """As `World.find` will."""
        zone_id, name = split_label(label)
        zones = [self._zone(zone_id)] if zone_id else self._zones.values()
        found = [zone[name] for zone in zones if name in zone]
        if not found and not zone_id:
            found = [zone[name] for zone in self._unopened.values() if name in zone]
        if not found:
            raise Refusal("unknown_target", unknown("name", name, self._names()))
        if len(found) > 1:
            labels = " or ".join(quote(f"{each.zone}/{name}") for each in found[:5])
            raise Refusal("unknown_target", f"{quote(name)} is in several zones: say {labels}")
        return found[0]

    def _zone(self, zone_id: str) -> dict[str, Entrant]:
        if zone_id in self._zones:
            return self._zones[zone_id]
        plan, _, key = zone_id.partition(":")
        if key and plan in self._unopened:
            return {n: each._replace(zone=zone_id) for n, each in self._unopened[plan].items()}
        message = unknown("zone", zone_id, [*self._plans, *self._zones])
        if zone_id in self._plans:
            message = f"{zone_id} has instances: name one, as {self.zone_id(zone_id)}"
        raise Refusal("unknown_zone", message)

    def _names(self) -> list[str]:
        return [name for zone in (*self._zones.values(), *self._unopened.values()) for name in zone]

    def require(self, label: str) -> None:
        """Refuses a label that no unit can have.

        A summon, such as `wolf-3`, may come later, and a player may travel to any zone.
        """
        zone_id, name = split_label(label)
        if zone_id:
            self._zone(zone_id)
        unit, _, number = name.rpartition("-")
        here = (zone[name] for zone in self._zones.values() if name in zone)
        travels = any(each.type.kind == "player" for each in here)
        if not (number.isdigit() and unit in self._summoned) and not (zone_id and travels):
            self.find(label)

    def require_encounter(self, label: str) -> None:
        zone_id, id_ = split_label(label)
        if zone_id:
            self._zone(zone_id)
        plans = [self._plans[zone_id.partition(":")[0]]] if zone_id else self._plans.values()
        known = [each for plan in plans for each in plan.encounters]
        if id_ not in known:
            raise Refusal("unknown_target", unknown("encounter", id_, known))

    def is_encounter(self, label: str) -> bool:
        """A unit's name comes first. Refuses a label that is neither."""
        try:
            self.require(label)
        except Refusal as refusal:
            try:
                self.require_encounter(label)
            except Refusal:
                raise refusal from None
            return True
        return False

    def require_subject(self, about: str, stats: Collection[str]) -> None:
        """Refuses what `why` cannot be about."""
        words = (*_WHY_TOPICS, *stats, *PASSING_VALUES)
        names = self._names()
        if about not in words and about not in names:
            try:
                self.require(about)
            except Refusal:
                message = unknown("topic, stat or unit", about, (*words, *names))
                raise Refusal("bad_value", message) from None

    def _enter(self, spawns: list[tuple[str, Spawn]]) -> None:
        for plan, spawn in sorted(spawns, key=lambda pair: pair[1].name is None):
            zone_id = self.zone_id(plan)
            self._name(spawn, zone_id, self._zones.setdefault(zone_id, {}))

    def _name(self, spawn: Spawn, zone_id: str, zone: dict[str, Entrant]) -> None:
        name = spawn.name
        if name is not None and name in zone:
            self.clashes.append(name)
        while name is None or (spawn.name is None and name in zone):
            self._counts[zone_id, spawn.type.id] += 1
            name = f"{spawn.type.id}-{self._counts[zone_id, spawn.type.id]}"
        zone[name] = Entrant(zone_id, name, spawn.type)
