"""Who has hurt a unit in its present fight, and the report of that when it dies."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from combat.ticks import to_seconds

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit

Kill = dict[str, Any]


class Credit(NamedTuple):
    """By name, so that a player who logs out and in again during a fight is counted once."""

    name: str
    # player, guest, monster or npc
    kind: str
    unit: str


class DamageLog:
    __slots__ = ("_credits", "_damage")

    def __init__(self) -> None:
        self._credits: dict[int, Credit] = {}
        self._damage: dict[int, int] = {}

    def add(self, world: WorldContext, source: int, amount: int) -> None:
        if source in self._damage:
            self._damage[source] += amount
        else:
            self._credits[source], self._damage[source] = world.credit(source), amount

    def totals(self) -> dict[Credit, int]:
        totals: dict[Credit, int] = {}
        for source, amount in self._damage.items():
            credit = self._credits[source]
            totals[credit] = totals.get(credit, 0) + amount
        return totals


def report(victim: Unit, killer: int | None, log: DamageLog | None) -> Kill:
    me, world = victim.presence, victim.world
    totals = sorted(log.totals().items(), key=lambda pair: -pair[1]) if log else []
    return {
        "t": to_seconds(world.tick),
        "zone": victim.zone.id,
        "at": [round(me.x, 2), round(me.y, 2)],
        "victim": {
            "name": me.name,
            "kind": victim.role,
            "unit": me.type.id,
            "level": me.type.level,
        },
        "killer": None if killer is None else world.credit(killer)._asdict(),
        "contributors": [{**credit._asdict(), "damage": amount} for credit, amount in totals],
    }
