"""A unit's summons and pets, from the summoner's side."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from actors.messages import Engage, Fallen, Help
from actors.runtime.dispatch import handles
from actors.units import orders
from combat.definitions import Spawn
from combat.effects import Summon
from combat.space.geometry import Point

if TYPE_CHECKING:
    from actors.units.unit import Unit

# Of one first summoner, with all that they summon in turn.
MAX_SUMMONS = 50
_RING_METRES = 2


class Summons:
    __slots__ = ("_unit", "members")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        # The living ones, by id, with the effect that made each.
        self.members: dict[int, Summon] = {}

    def summon(self, effect: Summon, around: Point) -> str | None:
        """Returns why it has brought fewer than it should, if it has."""
        unit, mine = self._unit, self._unit.presence.type
        replaced = [id_ for id_, how in self._pets() if effect.pet and how.unit == effect.unit]
        self._dismiss(replaced)
        room = MAX_SUMMONS - len(unit.zone.summoned.get(unit.presence.master, ())) + len(replaced)
        kind, ground = effect.definition, unit.zone.ground
        around = ground.nearest_free(around)
        if (kind.faction, kind.party) != (mine.faction, mine.party):
            kind = replace(kind, faction=mine.faction, enemies=mine.enemies, party=mine.party)
        for number in range(min(effect.count, room)):
            angle = unit.presence.facing + math.tau * number / effect.count
            x = around[0] + _RING_METRES * math.cos(angle)
            y = around[1] + _RING_METRES * math.sin(angle)
            at = ground.walk_limit(around, (x, y))
            spawn = Spawn(kind, at, None, None if effect.pet else unit.presence.team)
            member = unit.world.summon(spawn, unit.zone, unit.id, effect)
            self.members[member] = effect
            if not effect.pet and unit.hate and (entries := unit.hate.entries_to_share()):
                unit.world.post(member, Help(unit.id, entries))
        unit.ai.notice("summons")
        limit = f"a unit and its summons may have {MAX_SUMMONS} summons together"
        return limit if room < effect.count else None

    @handles(Fallen)
    def _on_fallen(self, message: Fallen) -> None:
        if self.members.pop(message.sender, None):
            self._unit.ai.notice("summons")

    def dismiss_all(self) -> None:
        self._dismiss(list(self.members))

    def engage(self, enemy: int, epoch: int, *, attack: bool) -> None:
        """Set the pets on a unit that their owner attacks, or that has attacked it."""
        for pet, _ in self._pets():
            self._unit.world.post(pet, Engage(self._unit.id, enemy, epoch, attack))

    def bring_pets(self) -> None:
        unit = self._unit
        for pet, _ in self._pets():
            unit.world.tell(pet, orders.Relocate(unit.zone.id, unit.presence.at))

    def _pets(self) -> list[tuple[int, Summon]]:
        return [(member, how) for member, how in self.members.items() if how.pet]

    def _dismiss(self, members: list[int]) -> None:
        for member in members:
            del self.members[member]
            self._unit.world.tell(member, orders.Leave("dismissed"))
