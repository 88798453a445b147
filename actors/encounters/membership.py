"""A monster's side of an encounter: what it reports, and how it carries out orders."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.encounters import messages
from combat.hate.entry import HateSnapshot

if TYPE_CHECKING:
    from actors.encounters.encounter import Encounter
    from actors.monsters.monster import Monster


class Membership:
    """Its spawns have one too, but only a member pulls others, shares health or rises again."""

    __slots__ = ("_dead", "_fighting", "_met", "_seen", "_unit", "encounter", "is_member")

    def __init__(self, unit: Monster, encounter: Encounter, *, is_member: bool) -> None:
        self.encounter = encounter
        self.is_member = is_member
        self._unit = unit
        # What the encounter has been told.
        self._seen = 0
        self._fighting = False
        self._dead = False
        self._met: set[int] = set()

    @property
    def keeps_targets(self) -> bool:
        """Whether H18 is suspended."""
        return self.is_member and self.encounter.state == "on"

    @property
    def stays_dead(self) -> bool:
        return self.encounter.state in ("on", "won")

    @property
    def shares_health(self) -> bool:
        """It does not heal by resetting alone, then, but only when all do."""
        encounter = self.encounter
        return self.is_member and encounter.plan.share_health and encounter.state != "won"

    # Reporting

    def joined(self) -> None:
        """A reload may enlist a monster that is dead, or in a fight."""
        if self._unit.presence.state == "dead":
            self._dead = True
            self._report(fighting=False)
        self.table_changed()

    def table_changed(self) -> None:
        table = self._unit.table
        if table.ranking and not self._fighting:
            self._report(fighting=True, pulled_by=table.snapshot())
        elif self._fighting and not table.entries:
            self._report(fighting=False)
        if not self._met.issuperset(table.entries):
            new = tuple(each.unit for each in table.ranking if each.unit not in self._met)
            if new:
                self._met.update(new)
                self.encounter.tell(messages.Met(self._unit.id, new))

    def left_combat(self) -> None:
        self._met.clear()
        if not self._dead:
            self._report(fighting=False, wounded=self.shares_health)

    def health_changed(self, change: int, source: int | None) -> None:
        if change and self.shares_health:
            self.encounter.tell(messages.HealthChanged(self._unit.id, self._seen, change, source))

    def dying(self, killer: int | None) -> None:
        """A blow that kills makes no entry, and must still pull the others."""
        unit, health = self._unit, self._unit.vitals.health
        if self.shares_health:
            left = health.current(unit.runtime.tick)
            change = messages.HealthChanged(unit.id, self._seen, -left, killer, health.maximum)
            self.encounter.tell(change)
        enemy = None if killer in (None, unit.id) else unit.zone.units.get(killer or 0)
        pulled_by: tuple[HateSnapshot, ...] = ()
        if enemy is not None:
            self.encounter.tell(messages.Met(unit.id, (enemy.id,)))
            if not self._fighting:
                pulled_by = (HateSnapshot(enemy.id, enemy.epoch, 1),)
        self._dead = True
        self._report(fighting=False, pulled_by=pulled_by)

    def rising(self) -> None:
        self._dead = False
        self._report(fighting=False)

    def leave(self) -> None:
        self.encounter.tell(messages.Left(self._unit.id))
        self._unit.membership = None

    def _report(
        self, *, fighting: bool, pulled_by: tuple[HateSnapshot, ...] = (), wounded: bool = False
    ) -> None:
        self._fighting = fighting
        self.encounter.tell(
            messages.Report(self._unit.id, self._seen, fighting, self._dead, pulled_by, wounded)
        )

    # Orders

    def obey(self, order: messages.Order) -> None:
        """The answer goes last, after all else that the order has made the unit report."""
        if isinstance(order, messages.Pull):
            self._join_fight(order.enemies)
        elif isinstance(order, messages.ShareHealth):
            self._share(order)
        else:
            self._regroup(rise=order.rise)
        self.answer(order)

    def answer(self, order: messages.Order) -> None:
        self._seen = order.number
        self._report(fighting=self._fighting and bool(self._unit.table.entries))

    def _join_fight(self, enemies: tuple[HateSnapshot, ...]) -> None:
        unit = self._unit
        for enemy, epoch, _ in enemies:
            if unit.hate.can_hate(enemy, epoch):
                unit.table.notice(enemy, epoch, "encounter")
        if unit.table.entries:
            # So that this first entry does not pull the others in its turn.
            self._fighting = True
        unit.update_combat()

    def _share(self, order: messages.ShareHealth) -> None:
        unit, now = self._unit, self._unit.runtime.tick
        health, change = unit.vitals.health, order.change
        if unit.presence.state == "dead":
            return
        # Heals and blows that cross in the mail may have set equals a little apart.
        if order.fatal_for == health.maximum:
            change = -health.maximum
        before = health.current(now)
        unit.vitals.change_health(change)
        after = health.current(now)
        if after < before and order.source is not None:
            unit.note_damage(order.source, before - after)
        if after:
            unit.ai.notice("hurt" if change < 0 else "healed")
        else:
            unit.die(order.source)

    def _regroup(self, *, rise: bool) -> None:
        unit, me = self._unit, self._unit.presence
        if me.state == "dead":
            if rise:
                unit.rise(me.home, 1)
            return
        if unit.table.entries:
            unit.reset()
        if self.encounter.plan.share_health and me.type.reset.heal:
            unit.vitals.change_health(unit.vitals.health.maximum)
