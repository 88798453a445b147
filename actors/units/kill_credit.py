"""Who has hurt a unit or healed its enemies in this fight, and the report of its death."""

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
    __slots__ = ("_credits", "_damage", "healing")

    def __init__(self) -> None:
        self._credits: dict[int, Credit] = {}
        self._damage: dict[int, int] = {}
        self.healing: dict[Credit, int] = {}

    def add(self, world: WorldContext, source: int, amount: int) -> None:
        if source in self._damage:
            self._damage[source] += amount
        else:
            self._credits[source], self._damage[source] = world.credit(source), amount

    def add_healing(self, world: WorldContext, healer: int, amount: int) -> None:
        credit = world.credit(healer)
        self.healing[credit] = self.healing.get(credit, 0) + amount

    def totals(self) -> dict[Credit, int]:
        totals: dict[Credit, int] = {}
        for source, amount in self._damage.items():
            credit = self._credits[source]
            totals[credit] = totals.get(credit, 0) + amount
        return totals


def report(victim: Unit, killer: int | None, log: DamageLog | None) -> Kill:
    me, world = victim.presence, victim.world
    totals = sorted(log.totals().items(), key=lambda pair: -pair[1]) if log else []
    encounter = {"encounter": victim.membership.encounter.plan.id} if victim.membership else {}
    return {
        **encounter,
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
        "participants": _participants(victim, killer, log or DamageLog()),
    }


def _participants(victim: Unit, killer: int | None, log: DamageLog) -> list[dict[str, Any]]:
    """Everybody in its hate table, the most hated first. A summon's part is its owner's."""
    if victim.hate is None:
        return []
    world, damage = victim.world, log.totals()
    hate = {unit_id: entry.value for unit_id, entry in victim.hate.table.entries.items()}
    # One who kills with its first blow has no entry yet.
    if killer is not None:
        hate.setdefault(killer, 0)
    found: dict[Credit, dict[str, Any]] = {}
    for unit_id, value in hate.items():
        credit = world.credit(unit_id)
        if credit not in found:
            earner = victim.zone.names.get(credit.name)
            found[credit] = {
                **credit._asdict(),
                "party": earner and earner.party,
                "damage": damage.get(credit, 0),
                "healing": log.healing.get(credit, 0),
                "hate": 0,
            }
        found[credit]["hate"] += value
    return sorted(found.values(), key=lambda each: -each["hate"])
