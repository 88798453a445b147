"""A monster's or NPC's actor, which does what follows from its hate table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from actors import messages
from actors.runtime.dispatch import handles
from actors.units import orders
from actors.units.hate import Hater
from actors.zone.presence import IN_PLAY, Presence
from actors.zone.zone import Zone
from combat.definitions import Spawn
from combat.space.geometry import Point, within

if TYPE_CHECKING:
    from actors.world.world import World


class Monster(Hater):
    def __init__(self, world: World, zone: Zone, presence: Presence) -> None:
        super().__init__(world, zone, presence)
        # The spawn in its zone's plan that it stands for, if any.
        self.planned: Spawn | None = None
        self._redefinition: orders.Redefine | None = None
        self._home_by_tick = 0
        self._looked_round_tick = -1

    def wake(self, alarm: str) -> None:
        if alarm == "melee":
            self.update_combat()
        elif alarm == "mind":
            self.ai.think()
        elif alarm == "idle":
            self._drop_idle_target()
        elif alarm == "hold":
            self.table.end_holds()
            self.update_combat()
        elif alarm == "redefine":
            self._redefine()
        elif alarm == "home":
            self._arrive()
        elif alarm == "look":
            self._look_round()
        elif alarm == "respawn":
            self.rise(self.presence.home, 1)
        else:
            super().wake(alarm)

    # Following the table

    def update_combat(self) -> None:
        """Runs after the table's change is complete, never in the middle of one."""
        me, table = self.presence, self.table
        if me.state not in IN_PLAY:
            return
        if table.ranking and me.state == "idle":
            self.set_state("combat")
            self.ai.start_ai(me.type.ai)
        while (quarry := self._quarry()) and not me.has_in_leash(quarry):
            table.remove(quarry.id, "leash")
        self.send_table_news()
        if me.state == "combat" and not table.entries:
            self._go_home()
            return
        if not table.entries:
            self._take_redefinition()
        if table.target:
            if table.target.unit != self.target:
                self.set_target(table.target.unit)
            self._set_table_alarms(quarry)
        if me.state == "idle":
            self.auto_attack.engage(self.master(), chase=True, heel=True)
        else:
            self.auto_attack.engage(quarry, chase=True)
        self.auto_attack.act()

    def master(self) -> Presence | None:
        """Whom it follows when it is idle."""
        return None

    def _quarry(self) -> Presence | None:
        """The current target, unless its farewell is on the way."""
        target = self.table.target
        if target is None or not self.can_hate(target.unit, target.epoch):
            return None
        return self.zone.units[target.unit]

    def _set_table_alarms(self, quarry: Presence | None) -> None:
        table = self.table
        if table.holds:
            self.set_alarm("hold", min(hold.end_tick for hold in table.holds.values()))
        helpless = table.rules.idle_pauses and quarry is not None and quarry.controlled
        paused = helpless or bool(table.holds)
        table.idle.pause(paused, self.runtime.tick)
        if paused:
            self.cancel_alarm("idle")
        else:
            self.set_alarm("idle", table.idle.end_tick)

    def _drop_idle_target(self) -> None:
        """H18."""
        if self.table.target:
            self.table.remove(self.table.target.unit, "idle")
            self.update_combat()

    @handles(orders.Redefine)
    def _on_redefine(self, order: orders.Redefine) -> None:
        self._redefinition = order
        self._redefine()

    def _take_redefinition(self) -> None:
        """The fight is over. By an alarm, so that the reset or the death is complete first."""
        if self._redefinition is not None:
            self.set_alarm("redefine", self.runtime.tick)

    def _redefine(self) -> None:
        if self._redefinition is None or self.table.entries:
            return
        me, spawn, self._redefinition = self.presence, self._redefinition.spawn, None
        if spawn is None:
            self.leave("removed from the content")
            return
        moved, me.home = me.home != spawn.at, spawn.at
        if moved and me.state == "idle":
            self.teleport(me.home)
        self.table.rules = spawn.type.hate
        self.redefine(spawn.type, spawn.team)
        if me.state == "returning":
            self._walk_home()

    # Going home, dying and starting again

    def leave_combat(self, reason: Literal["own_death", "reset"]) -> None:
        self.table.remove_all(reason)
        self.send_table_news()
        self.world.trace.histories.fight_over(self.id)
        for alarm in ("idle", "hold", "home", "look"):
            self.cancel_alarm(alarm)
        self._take_redefinition()
        super().leave_combat(reason)

    @handles(orders.Reset)
    def _on_reset(self, _: orders.Reset) -> None:
        self.require_able()
        self._go_home()

    def _go_home(self) -> None:
        """H3."""
        me = self.presence
        self.set_state("idle" if self.is_home() else "returning")
        self.report({"ev": "reset"})
        self.leave_combat("reset")
        self.leave_hate_tables(messages.Forget)
        self.vitals.restore(1)
        self.casting.reset_cooldowns()
        self.auto_attack.ready()
        self.zone.forget(me)
        if me.state == "returning":
            self._home_by_tick = self.runtime.tick + me.type.hate.return_ticks
            self._walk_home()
        elif self._redefinition is not None:
            # Not yet: it would see an enemy and be in its next fight before it had changed.
            self.set_alarm("look", self.runtime.tick + 1)
        else:
            self._look_round()

    def is_home(self) -> bool:
        me = self.presence
        return within(me.x - me.home[0], me.y - me.home[1], 0)

    def _walk_home(self) -> None:
        me = self.presence
        self.movement.walk_to(me.home)
        if self.is_home():
            self._arrive()
        else:
            on_foot_tick = me.walk.end_tick if me.walk else self._home_by_tick
            self.set_alarm("home", min(on_foot_tick, self._home_by_tick))

    def _arrive(self) -> None:
        self.cancel_alarm("home")
        if not self.is_home():
            super().teleport(self.presence.home)
        self.set_state("idle")
        self._look_round()

    def _look_round(self) -> None:
        """Once a tick at most, or two monsters at home could reset each other without end."""
        if self._looked_round_tick == self.runtime.tick:
            self.set_alarm("look", self.runtime.tick + 1)
        else:
            self._looked_round_tick = self.runtime.tick
            self.zone.refresh(self.presence)
            self.on_spawned()

    def on_spawned(self) -> None:
        if self.presence.state == "idle":
            super().on_spawned()
        else:
            self.vitals.apply_passives()

    def die(self, killer: int | None) -> None:
        self.set_alarm("respawn", self.runtime.tick + max(1, self.presence.type.respawn_ticks))
        super().die(killer)

    def rise(self, at: Point, share: float) -> None:
        self.cancel_alarm("respawn")
        self.casting.reset_cooldowns()
        super().rise(at, share)

    def restart(self) -> None:
        super().restart()
        # Losing its buffs with nobody left to hate may have turned it home.
        self.cancel_alarm("home")
        self.rise(self.presence.home, 1)

    def teleport(self, to: Point) -> None:
        super().teleport(to)
        if self.presence.state == "returning":
            self._walk_home()

    def change_zone(self, zone: Zone, to: Point) -> None:
        """Its home moves with it, since it could never walk back."""
        super().change_zone(zone, to)
        self.planned = None
        if self.presence.state != "dead":
            self._go_home()
