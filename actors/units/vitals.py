"""A unit's stats, health, mana and buffs, and the events that their changes make (N7)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from combat.buffs import ActiveBuff, BuffSet
from combat.damage import CasterSnapshot
from combat.definitions import Buff
from combat.formula import StatSnapshot
from combat.pool import MANA, Pool
from combat.stats import Sheet
from combat.ticks import to_seconds
from protocol.events import BuffInProgress, Stat

if TYPE_CHECKING:
    from actors.units.unit import Unit

# What anybody in view may know. The rest goes only to the unit's own client.
PUBLIC_STATS = frozenset({"hp", "max_hp", "hp_regen"})


class Vitals:
    __slots__ = ("_unit", "buffs", "health", "mana", "pools", "sheet")

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.sheet = unit.presence.type.sheet
        stats = self.sheet.stats
        self.health = unit.presence.health
        self.mana = Pool(int(stats["max_mana"]), stats["mana_regen"], floor=0)
        # What skills can spend, by name.
        self.pools = {MANA: self.mana}
        self.buffs = BuffSet()

    def figures(self) -> StatSnapshot:
        unit, hp, mana = self._unit, self.health.steady, self.mana.steady
        if hp is None or mana is None:
            hp, mana = self.health.current(unit.runtime.tick), self.mana.current(unit.runtime.tick)
        # A named tuple's own constructor is written in Python, and takes twice as long.
        return tuple.__new__(StatSnapshot, (self.sheet, hp, mana, unit.presence.type.level))

    def change_pool(self, name: str, amount: int) -> None:
        pool, now = self.pools[name], self._unit.runtime.tick
        self._announce(name, pool.current(now), pool.change(amount, now))

    def change_health(self, amount: int) -> None:
        """With no hit and no heal. The caller sees to a death."""
        now = self._unit.runtime.tick
        self._announce("hp", self.health.current(now), self.health.change(amount, now))

    def restore(self, share: float, *, keep_health: bool = False) -> None:
        """No buffs, and this share of health and mana."""
        self.remove_buffs(self.buffs)
        before = self.figures()
        if not keep_health:
            self.health.fill(share, self._unit.runtime.tick)
        for pool in self.pools.values():
            pool.fill(share, self._unit.runtime.tick)
        self._announce_pools(before)

    def resists(self, tags: frozenset[str], what: str, source: int) -> bool:
        """Whether the unit is immune to any of the tags, which is then announced."""
        unit = self._unit
        immune = bool(unit.presence.type.immune & tags) or self.buffs.immune_to(tags)
        if immune:
            unit.publish({"ev": "immune", "source": source, "target": unit.id, "what": what})
        return immune

    def apply_buff(
        self, buff: Buff, source: CasterSnapshot, skill: str | None, *, from_aura: bool = False
    ) -> None:
        unit = self._unit
        if buff.tags and self.resists(buff.tags, buff.id, source.id):
            return
        active = self.buffs.apply(buff, source, skill, self.sheet.groups, unit.runtime.tick)
        if active is None:
            return
        if from_aura:
            active.from_aura, active.end = True, math.inf
        unit.publish({"ev": "buff", "id": unit.id, **self.describe_buff(active)})
        self.refresh()
        self.remove_buffs(each for each in self.buffs.tagged(buff.immune) if each is not active)

    def apply_passives(self) -> None:
        unit = self._unit
        for passive in unit.presence.type.buffs:
            self.apply_buff(passive.definition, unit.source(), None)

    def dispel(self, tags: frozenset[str], count: int | None) -> None:
        """The newest first. What an aura gives ends only with the aura."""
        found = [active for active in reversed(self.buffs.tagged(tags)) if not active.from_aura]
        self.remove_buffs(found[:count])

    def end_buffs_on(self, event: str) -> None:
        for active in self.buffs.active.values():
            if event in active.buff.ends_on:
                self.remove_buffs(each for each in self.buffs if event in each.buff.ends_on)
                return

    def show_auras(self) -> None:
        unit = self._unit
        auras = [active.buff.aura for active in self.buffs if active.buff.aura]
        unit.zone.auras.set(unit.presence, auras, unit.source)

    def remove_buffs(self, which: Iterable[ActiveBuff]) -> None:
        unit, ended = self._unit, list(which)
        for active in ended:
            self.buffs.remove(active)
            buff, source = active.buff.id, active.source.id
            unit.publish({"ev": "buff_end", "id": unit.id, "buff": buff, "source": source})
        if ended:
            self.refresh()

    def describe_buff(self, active: ActiveBuff) -> BuffInProgress:
        ticks_left = active.end - self._unit.runtime.tick
        description: BuffInProgress = {
            "buff": active.buff.id,
            "source": active.source.id,
            "stacks": active.stacks,
            "remaining": None if ticks_left == math.inf else round(to_seconds(ticks_left), 3),
        }
        if active.shield:
            description["shield"] = active.shield
        return description

    def set_buff_alarm(self) -> None:
        due = self.buffs.next_due_tick()
        if due is None:
            self._unit.cancel_alarm("buffs")
        else:
            self._unit.set_alarm("buffs", due)

    def refresh(self) -> None:
        """Work out all that follows from the unit's definition and its buffs."""
        unit, me = self._unit, self._unit.presence
        modifiers = self.buffs.modifiers()
        sheet = me.type.sources.sheet(modifiers) if modifiers else me.type.sheet
        if sheet is not self.sheet and sheet != self.sheet:
            self._adopt(sheet)
        shown = self.buffs.hide(), bool(self.buffs.control_among("stun", "root", "silence"))
        if shown != (me.hidden, me.controlled):
            me.hidden, me.controlled = shown
            unit.zone.refresh(me)
        self.show_auras()
        self.set_buff_alarm()
        unit.on_stats_changed()

    def _adopt(self, sheet: Sheet) -> None:
        now, before, stats = self._unit.runtime.tick, self.figures(), sheet.stats
        self.sheet = sheet
        self.health.resize(int(stats["max_hp"]), stats["hp_regen"], now)
        self.mana.resize(int(stats["max_mana"]), stats["mana_regen"], now)
        for stat, value in stats.items():
            self._announce(stat, before.stats.get(stat, 0), value)
        self._announce_pools(before)

    def _announce_pools(self, before: StatSnapshot) -> None:
        after = self.figures()
        self._announce("hp", before.hp, after.hp)
        self._announce("mana", before.mana, after.mana)

    def _announce(self, stat: str, old: float, new: float) -> None:
        if old != new:
            unit = self._unit
            event: Stat = {"ev": "stat", "id": unit.id, "stat": stat, "old": old, "new": new}
            if stat in PUBLIC_STATS:
                unit.publish(event)
            else:
                unit.send_private(event)
