"""A monster's or NPC's actor, which owns a hate table and does what follows from it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from actors import messages, orders
from actors.dispatch import handles
from actors.presence import Presence
from actors.standings import Standings
from actors.unit import Unit
from actors.views import Feed
from actors.zone import Zone
from combat.damage import Source
from combat.definitions import CallHelp, CasterEffect, RallyTeam
from combat.geometry import Point, within
from combat.hate import Grudge, HateTable
from combat.hate_notes import Departure, GainReason, LinkOpened
from protocol import commands
from protocol.errors import Refusal

if TYPE_CHECKING:
    from actors.world import World

_DEPARTURES: dict[type, Departure] = {
    messages.Death: "death",
    messages.Logout: "logout",
    messages.Teleport: "teleport",
    messages.Forget: "forget",
}


class Monster(Unit):
    def __init__(self, world: World, zone: Zone, presence: Presence) -> None:
        super().__init__(world, zone, presence, None)
        self.table = HateTable(self.id, presence.type.hate, world)
        self._standings = Standings(self.id)
        self._home_by_tick = 0
        self._looked_round_tick = -1

    def wake(self, alarm: str) -> None:
        if alarm == "idle":
            self._drop_idle_target()
        elif alarm == "home":
            self._arrive()
        elif alarm == "look":
            self._look_round()
        elif alarm == "respawn":
            self.rise(self.presence.home)
        else:
            super().wake(alarm)

    def introduce(self, viewer: int, feed: Feed) -> None:
        super().introduce(viewer, feed)
        self._standings.remind(viewer, feed)

    # Gaining and losing hate

    def _can_hate(self, unit_id: int, epoch: int) -> bool:
        unit = self.zone.units.get(unit_id)
        return unit is not None and unit.epoch == epoch and unit.in_play and self.presence.in_play

    def _counts(self, source: Source) -> bool:
        """The ruling on H16 and H19: what was launched before a unit was removed gives no hate."""
        since_taunt = source.launch > self.table.dismissed.get(source.id, 0)
        return since_taunt and self._can_hate(source.id, source.epoch)

    def provoked(self, source: Source, amount: int, reason: GainReason) -> None:
        if self._counts(source):
            self.table.gain(source.id, source.epoch, amount, reason)
            self.reconsider()

    def soothed(self, source: Source, amount: int) -> None:
        if self._counts(source):
            self.table.reduce(source.id, amount)
            self.reconsider()

    def taunted(self, source: Source) -> None:
        if self._counts(source):
            self.table.furious_taunt(source.id)
            self.reconsider()

    @handles(messages.Sighted)
    def _on_sighted(self, message: messages.Sighted) -> None:
        if self._can_hate(*message) and not self.zone.units[message.unit].hidden:
            self.table.notice(*message)
            self.reconsider()

    @handles(messages.Assist)
    def _on_assist(self, message: messages.Assist) -> None:
        if self.table.linked(message.sender, message.link):
            self.provoked(message.caster, message.amount, message.reason)

    @handles(messages.Reduce)
    def _on_reduce(self, message: messages.Reduce) -> None:
        if self.table.linked(message.sender, message.link):
            self.table.reduce(message.sender, message.amount)
            self.reconsider()

    @handles(messages.Accept)
    def _on_accept(self, message: messages.Accept) -> None:
        self.table.accepted(*message)
        self.reconsider()

    @handles(messages.Refuse)
    def _on_refuse(self, message: messages.Refuse) -> None:
        self.table.refused(*message)
        self.reconsider()

    @handles(*_DEPARTURES)
    def _on_farewell(self, message: messages.Farewell) -> None:
        self.table.departed(*message, _DEPARTURES[type(message)])
        self.reconsider()

    def _drop_idle_target(self) -> None:
        """H18."""
        if self.table.target:
            self.table.remove(self.table.target.unit, "idle")
            self.reconsider()

    @handles(commands.Attack)
    def _on_attack(self, command: commands.Attack) -> None:
        """A monster attacks only what it hates, so the order is worth an entry."""
        self.require_able()
        target = self.find_target(command.target, "enemy")
        self.table.gain(target.id, target.epoch, 0, "order")
        self.reconsider()

    @handles(orders.SetHate)
    def _on_set_hate(self, order: orders.SetHate) -> None:
        self.require_able()
        unit, cap = self.zone.units.get(order.unit), self.table.rules.cap
        if unit is None or unit is self.presence:
            raise Refusal("invalid_target", f"{self.name} can hate only others in its own zone")
        if order.value > cap:
            raise Refusal("bad_value", f"{self.name}'s hate goes from 0 (no entry) to {cap}")
        if order.value and not unit.in_play:
            raise Refusal("invalid_target", f"{unit.name} is {unit.state}, and cannot be hated")
        self.table.set_value(unit.id, unit.epoch, order.value)
        self.reconsider()

    # Calling and answering

    def apply_own_effect(self, effect: CasterEffect) -> None:
        me, grudges = self.presence, self.table.grudges()
        if isinstance(effect, CallHelp) and grudges:
            for other in self.zone.grid.near(me.x, me.y, effect.radius):
                if other.type.faction == me.type.faction and other.type.answers_help:
                    self._call(other, messages.Help(me.id, grudges))
        elif isinstance(effect, RallyTeam) and grudges and me.team is not None:
            for other in self.zone.teams[me.team].values():
                self._call(other, messages.Rally(me.id, grudges))
        else:
            super().apply_own_effect(effect)

    def _call(self, other: Presence, call: messages.Help | messages.Rally) -> None:
        if other is not self.presence and other.type.kind != "player" and other.in_play:
            self.world.post(other.id, call)

    @handles(messages.Help, messages.Rally)
    def _on_call(self, call: messages.Help | messages.Rally) -> None:
        if not self.presence.in_play or call.sender not in self.zone.units:
            return
        grudges: list[Grudge] = [g for g in call.grudges if self._can_hate(g.unit, g.epoch)]
        if isinstance(call, messages.Help):
            self.table.answer_help(grudges)
        else:
            self.table.answer_rally(grudges)
        self.reconsider()

    # Following the table

    def reconsider(self) -> None:
        """Runs after the table's change is complete, never in the middle of one."""
        me, table = self.presence, self.table
        if not me.in_play:
            return
        if table.ranking:
            self.set_state("combat")
        while (quarry := self._quarry()) and not me.has_in_leash(quarry):
            table.remove(quarry.id, "leash")
        self._send_table_news()
        if me.state == "combat" and not table.entries:
            self._go_home()
            return
        self.melee.engage(quarry, chase=True)
        if table.target:
            self.set_target(table.target.unit)
            self.set_alarm("idle", table.idle_deadline_tick)
            self.melee.act()

    def _quarry(self) -> Presence | None:
        """The current target, unless its farewell is on the way."""
        target = self.table.target
        if target is None or not self._can_hate(target.unit, target.epoch):
            return None
        return self.zone.units[target.unit]

    def _send_table_news(self) -> None:
        table, world = self.table, self.world
        while table.mail:
            change = table.mail[0]
            if isinstance(change, LinkOpened):
                world.post(change.unit, messages.Establish(self.id, change.link, change.epoch))
            else:
                world.post(change.unit, messages.Clear(self.id, change.link))
            # Only now, so that a crash above loses no link.
            del table.mail[0]
        if table.notes:
            notes, table.notes = table.notes, []
            if world.trace.listeners:
                for note in notes:
                    world.trace.hate(self.id, note)
            self._standings.update(table, self.zone.views.audiences.get(self.id, {}))

    # Going home, dying and starting again

    def stand_down(self, reason: Literal["own_death", "reset"]) -> None:
        self.table.remove_all(reason)
        self._send_table_news()
        for alarm in ("idle", "home", "look"):
            self.cancel_alarm(alarm)
        super().stand_down(reason)

    @handles(orders.Reset)
    def _on_reset(self, _: orders.Reset) -> None:
        self.require_able()
        self._go_home()

    def _go_home(self) -> None:
        """H3."""
        me = self.presence
        self.set_state("idle" if self._is_home() else "returning")
        self.report({"ev": "reset"})
        self.stand_down("reset")
        self.be_forgotten(messages.Forget)
        self._refit()
        self.zone.sight.forget(me)
        if me.state == "returning":
            self._home_by_tick = self.runtime.tick + me.type.hate.return_ticks
            self._walk_home()
        else:
            self._look_round()

    def _refit(self) -> None:
        self.body.restore()
        self.casting.reset_cooldowns()
        self.melee.ready()

    def _is_home(self) -> bool:
        me = self.presence
        return within(me.x - me.home[0], me.y - me.home[1], 0)

    def _walk_home(self) -> None:
        me = self.presence
        self.legs.walk_to(me.home)
        if self._is_home():
            self._arrive()
        else:
            on_foot_tick = me.walk.end_tick if me.walk else self._home_by_tick
            self.set_alarm("home", min(on_foot_tick, self._home_by_tick))

    def _arrive(self) -> None:
        self.cancel_alarm("home")
        if not self._is_home():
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

    def die(self, killer: int | None) -> None:
        self.set_alarm("respawn", self.runtime.tick + max(1, self.presence.type.respawn_ticks))
        super().die(killer)

    def rise(self, at: Point) -> None:
        self.cancel_alarm("respawn")
        self.casting.reset_cooldowns()
        super().rise(at)

    def restart(self) -> None:
        super().restart()
        self.rise(self.presence.home)

    def vanish(self, reason: str) -> None:
        # Both are empty, unless a crash has kept the table from clearing its own links.
        for leftover in (*self.table.mail, *self.table.entries.values()):
            self.world.post(leftover.unit, messages.Clear(self.id, leftover.link))
        super().vanish(reason)

    def teleport(self, to: Point) -> None:
        super().teleport(to)
        if self.presence.state == "returning":
            self._walk_home()

    def change_zone(self, zone: Zone, to: Point) -> None:
        """Its home moves with it, since it could never walk back."""
        super().change_zone(zone, to)
        if self.presence.state != "dead":
            self._go_home()
