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
    # An instance's id, in an instanced zone.
    zone: str
    name: str
    type: UnitType


class Roster:
    def __init__(
        self, content: Content, scene: list[tuple[str, Spawn]], summoned: Collection[str]
    ) -> None:
        """`summoned` has the ids of the units that something can summon."""
        self._summoned = summoned
        self._plans = plans = content.zones
        self._zones: dict[str, dict[str, Entrant]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        # Names in the scene that an instance has already made up for its own units.
        self.clashes: list[str] = []
        # An instance is filled when the first of the scene enters it, and so before that unit.
        for id_ in dict.fromkeys(zone for zone, _ in scene if plans[zone].instanced):
            self._enter([(id_, spawn) for spawn in plans[id_].spawns])
        shared = [plan for plan in plans.values() if not plan.instanced]
        self._zones |= {plan.id: {} for plan in shared}
        self._enter([*((plan.id, spawn) for plan in shared for spawn in plan.spawns), *scene])

    def zone_id(self, plan: str) -> str:
        return f"{plan}:{DEFAULT_INSTANCE}" if self._plans[plan].instanced else plan

    def find(self, label: str) -> Entrant:
        """As `World.find` will."""
        zone_id, name = split_label(label)
        if zone_id and zone_id not in self._zones:
            message = unknown("zone", zone_id, [*self._plans, *self._zones])
            if zone_id in self._plans:
                message = f"{zone_id} has instances: name one, as {self.zone_id(zone_id)}"
            raise Refusal("unknown_zone", message)
        zones = [self._zones[zone_id]] if zone_id else self._zones.values()
        found = [zone[name] for zone in zones if name in zone]
        if not found:
            names = (each for zone in self._zones.values() for each in zone)
            raise Refusal("unknown_target", unknown("name", name, names))
        if len(found) > 1:
            labels = " or ".join(quote(f"{each.zone}/{name}") for each in found[:5])
            raise Refusal("unknown_target", f"{quote(name)} is in several zones: say {labels}")
        return found[0]

    def require(self, label: str) -> None:
        """Refuses a label that no unit can have. A summon, such as `wolf-3`, may come later."""
        unit, _, number = split_label(label)[1].rpartition("-")
        if not (number.isdigit() and unit in self._summoned):
            self.find(label)

    def require_subject(self, about: str, stats: Collection[str]) -> None:
        """Refuses what `why` cannot be about."""
        words = (*_WHY_TOPICS, *stats, *PASSING_VALUES)
        names = [name for zone in self._zones.values() for name in zone]
        if about not in words and about not in names:
            try:
                self.require(about)
            except Refusal:
                message = unknown("topic, stat or unit", about, (*words, *names))
                raise Refusal("bad_value", message) from None

    def _enter(self, spawns: list[tuple[str, Spawn]]) -> None:
        for plan, spawn in sorted(spawns, key=lambda pair: pair[1].name is None):
            zone_id, name = self.zone_id(plan), spawn.name
            zone = self._zones.setdefault(zone_id, {})
            if name is not None and name in zone:
                self.clashes.append(name)
            while name is None or (spawn.name is None and name in zone):
                self._counts[zone_id, spawn.type.id] += 1
                name = f"{spawn.type.id}-{self._counts[zone_id, spawn.type.id]}"
            zone[name] = Entrant(zone_id, name, spawn.type)
