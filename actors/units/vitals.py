"""A unit's stats, health, resources and buffs, and the events that their changes make (N7)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from actors.buffs import diminishing, on_the_wire, states
from actors.buffs.diminishing import Streak
from combat.buffs import ActiveBuff, BuffSet
from combat.damage import CasterSnapshot
from combat.definitions import Buff
from combat.formula import StatSnapshot
from combat.formula.scope import NOTHING
from combat.pool import MANA, Pool
from combat.relations import ENEMIES, relation
from combat.states import RESTRAINTS
from combat.stats import Sheet
from protocol.events import Stat

if TYPE_CHECKING:
    from actors.units.unit import Unit

# What anybody in view may know. The rest goes only to the unit's own client.
PUBLIC_STATS = frozenset({"hp", "max_hp", "hp_regen"})
# Adding up this many buffs counts as one message of the tick's work.
_BUFFS_PER_MESSAGE = 8


_NO_WAITS: Mapping[tuple[str, int], int] = {}


class Vitals:
    __slots__ = (
        *("_unit", "buffs", "health", "mana", "periods_wait_until", "pools", "sheet", "streaks"),
        "triggers_wait",
    )

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.sheet = unit.presence.type.sheet
        stats = self.sheet.stats
        self.health = unit.presence.health
        self.mana = Pool(int(stats["max_mana"]), stats["mana_regen"], floor=0)
        # What skills can spend, by name.
        self.pools = {MANA: self.mana}
        self.buffs = BuffSet()
        self.periods_wait_until = 0
        # These two are replaced and never changed, so that most units can share an empty one.
        self.streaks: Mapping[str, Streak] = NOTHING
        # By buff and trigger: cooldowns from before a logout, which bind any copy of the buff.
        self.triggers_wait: Mapping[tuple[str, int], int] = _NO_WAITS
        if unit.presence.type.resources:
            self.adopt_resources()

    def figures(self) -> StatSnapshot:
        me, hp, mana, own = self._unit.presence, self.health.steady, self.mana.steady, NOTHING
        if hp is None or mana is None or len(self.pools) > 1:
            now = self._unit.runtime.tick
            hp, mana = self.health.current(now), self.mana.current(now)
            own = {each.id: self.pools[each.id].current(now) for each in me.type.resources} or own
        facts = (
            self.sheet,
            hp,
            mana,
            me.type.level,
            (me.x, me.y),
            me.facing,
            own,
            self.buffs.totals.stacks,
        )
        # A named tuple's own constructor is written in Python, and takes twice as long.
        return tuple.__new__(StatSnapshot, facts)

    # Pools

    def adopt_resources(self) -> None:
        """Have the resources of its definition. One that it already has keeps its share."""
        now, old, new = self._unit.runtime.tick, self.pools, {MANA: self.mana}
        for name, maximum, start, regen in self._unit.presence.type.resources:
            pool = new[name] = old.get(name) or Pool(maximum, regen, floor=0)
            if name not in old:
                pool.fill(start / maximum, now)
            elif (maximum, regen) != (pool.maximum, pool.regen):
                pool.resize(maximum, regen, now)
        self.pools = new

    def change_pool(self, name: str, amount: int) -> int:
        """Returns the new value."""
        pool, now = self.pools[name], self._unit.runtime.tick
        old, new = pool.current(now), pool.change(amount, now)
        self._announce_pool(name, old, new)
        return new

    def change_health(self, amount: int) -> None:
        """With no hit and no heal. The caller sees to a death."""
        now = self._unit.runtime.tick
        self._announce("hp", self.health.current(now), self.health.change(amount, now))

    def restore(self, share: float, *, keep_health: bool = False) -> None:
        """This share of health, of mana and of what each resource starts with."""
        before, now = self.figures(), self._unit.runtime.tick
        if not keep_health:
            self.health.fill(share, now)
        self.mana.fill(share, now)
        for each in self._unit.presence.type.resources:
            self.pools[each.id].fill(share * each.start / each.maximum, now)
        self._announce_pools(before)

    # Gaining buffs

    def resists(self, tags: frozenset[str], what: str, source: int) -> bool:
        """Whether the unit is immune to any of the tags, which is then announced."""
        immune = self.is_immune(tags)
        if immune:
            self._announce_immunity(what, source)
        return immune

    def is_immune(self, tags: frozenset[str]) -> bool:
        return bool(self._unit.presence.type.immune & tags or self.buffs.totals.immune & tags)

    def _announce_immunity(self, what: str, source: int) -> None:
        unit = self._unit
        unit.publish({"ev": "immune", "source": source, "target": unit.id, "what": what})

    def apply_buff(
        self, buff: Buff, source: CasterSnapshot, skill: str | None, stacks: int = 1
    ) -> None:
        """The buff's formulas have been worked out."""
        unit, seconds = self._unit, self._duration(buff)
        if (buff.tags and self.resists(buff.tags, buff.id, source.id)) or seconds == 0:
            return
        if seconds and unit.world.content.diminish:
            seconds = diminishing.shorten(unit, buff, seconds, source.id)
            if not seconds:
                self._announce_immunity(buff.id, source.id)
                return
        active = self.buffs.apply(buff, source, skill, seconds, unit.runtime.tick, stacks)
        active.hostile = relation(source, unit.presence) in ENEMIES
        on_the_wire.announce(unit, active)
        self.refresh()
        if buff.immune:
            self.remove_buffs(each for each in self.buffs.tagged(buff.immune) if each is not active)

    def _duration(self, buff: Buff) -> float | None:
        """After the bearer's `stun_duration` or `slow_duration`, which may leave nothing of it."""
        seconds = buff.duration_seconds
        for control in ("stun", "slow") if buff.states else ():
            if seconds is not None and control in buff.states:
                seconds = max(0, self.sheet.groups.apply(f"{control}_duration", seconds))
        return seconds

    def take_from_aura(
        self, buff: Buff, source: CasterSnapshot, *, is_news: bool
    ) -> ActiveBuff | None:
        """None if the unit is immune. The caller announces the rest, and refreshes."""
        if self.is_immune(buff.tags) or self._duration(buff) == 0:
            if is_news:
                self._announce_immunity(buff.id, source.id)
            return None
        active = self.buffs.apply(buff, source, None, None, self._unit.runtime.tick)
        active.from_aura = True
        if buff.immune:
            ended = [each for each in self.buffs.tagged(buff.immune) if each is not active]
            self._end(ended)
            self.buffs.add_up()
            # Only for a copy from before a reload, or auras that end each other would never rest.
            if any(each.buff.id == buff.id for each in ended):
                self._unit.zone.auras.recheck(self._unit.presence)
        return active

    def set_stacks(self, active: ActiveBuff, stacks: int) -> None:
        """Its time goes on as it was. With no stacks left, it ends."""
        if not stacks:
            self.remove_buffs([active])
        elif stacks != active.stacks:
            gained, active.stacks = max(0, stacks - active.stacks), stacks
            each = active.buff.shield
            active.shield = min(active.shield + gained * each, stacks * each)
            on_the_wire.announce(self._unit, active)
            self.refresh()

    # Losing buffs

    def dispel(self, tags: frozenset[str], count: int | None) -> None:
        """The newest first."""
        found = [active for active in reversed(self.buffs.tagged(tags)) if not active.from_aura]
        self.remove_buffs(found[:count])

    def end_buffs_on(self, event: str, blow: int) -> None:
        """A blow does not end a buff that it has given."""
        if event in self.buffs.totals.ends_on:
            ending = (each for each in self.buffs if event in each.buff.ends_on)
            self.use_up([each for each in ending if each.source.blow != blow])

    def use_up(self, spent: list[ActiveBuff]) -> None:
        """What an aura gives ends only with the aura, or it would be back at once as new."""
        self.remove_buffs(active for active in spent if not active.from_aura)

    def clear_buffs(self, *, by_death: bool = False) -> None:
        stay = {each for each in self.buffs if "death" in each.buff.keeps and not each.from_aura}
        self.remove_buffs(each for each in self.buffs if not (by_death and each in stay))
        self.streaks, self.triggers_wait = NOTHING, _NO_WAITS

    def remove_buffs(self, which: Iterable[ActiveBuff]) -> None:
        if ended := list(which):
            self._end(ended)
            self.refresh()
            self._unit.zone.auras.recheck(self._unit.presence)

    def _end(self, ended: list[ActiveBuff]) -> None:
        for active in ended:
            self.buffs.remove(active)
            if self.streaks and not active.from_aura:
                diminishing.note_end(self._unit, active.buff)
        on_the_wire.announce_ends(self._unit, ended)

    # What follows from the buffs

    def set_buff_alarm(self) -> None:
        due = self.buffs.next_due_tick()
        if due is None:
            self._unit.cancel_alarm("buffs")
        else:
            self._unit.set_alarm("buffs", max(due, self.periods_wait_until))

    def refresh(self) -> None:
        """Work out all that follows from the unit's definition and its buffs."""
        unit, me, totals = self._unit, self._unit.presence, self.buffs.add_up()
        unit.runtime.charge(len(self.buffs.active) // _BUFFS_PER_MESSAGE)
        sheet = me.type.sources.sheet(totals.modifiers) if totals.modifiers else me.type.sheet
        if sheet is not self.sheet and sheet != self.sheet:
            self._adopt(sheet)
        if totals.moments != me.moments or unit.zone.ally_range:
            self._show_triggers()
        if totals.faction or unit.own_side:
            states.follow_faction(unit)
        self.show_states()
        unit.zone.auras.set(me, totals.auras if me.in_play else ())
        self.set_buff_alarm()
        unit.on_stats_changed()

    def restart(self) -> None:
        """After a crash, which may have come when only some pools had their new size."""
        self.adopt_resources()
        self.clear_buffs()
        self._adopt(self.sheet)

    def _show_triggers(self) -> None:
        zone, self._unit.presence.moments = self._unit.zone, self.buffs.totals.moments
        for active in self.buffs:
            for trigger in active.buff.triggers:
                if trigger.on.startswith("ally_"):
                    zone.ally_range = max(zone.ally_range, trigger.range)

    def show_states(self) -> None:
        unit, me, held = self._unit, self._unit.presence, self.buffs.totals.states
        controlled = not held.isdisjoint(RESTRAINTS) or unit.movement.is_forced
        shown = "hidden" in held, "untargetable" in held, controlled
        if shown != (me.hidden, me.untargetable, me.controlled):
            if shown[0] and not me.hidden:
                unit.break_off()
            me.hidden, me.untargetable, me.controlled = shown
            unit.zone.refresh(me)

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
        self._announce(MANA, before.mana, after.mana)
        for name, value in after.resources.items():
            self._announce_pool(name, before.resources[name], value)

    def _announce_pool(self, name: str, old: int, new: int) -> None:
        unit = self._unit
        if name == MANA:
            self._announce(name, old, new)
        elif old != new:
            unit.send_private(
                {"ev": "resource", "id": unit.id, "resource": name, "old": old, "new": new}
            )

    def _announce(self, stat: str, old: float, new: float) -> None:
        if old != new:
            unit = self._unit
            event: Stat = {"ev": "stat", "id": unit.id, "stat": stat, "old": old, "new": new}
            if stat in PUBLIC_STATS:
                unit.publish(event)
            else:
                unit.send_private(event)
