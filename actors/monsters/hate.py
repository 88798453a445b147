"""A monster's hate table, with every message that can change it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

from actors import messages
from actors.buffs import states
from actors.monsters.cut_off import CutOff
from actors.monsters.threat_meter import ThreatMeter
from actors.runtime.dispatch import handles
from actors.skills import damage, impacts
from actors.skills.messages import Impact
from actors.tracing.history import MembershipChange, TargetChanged, TargetKept
from actors.units import orders
from actors.zone.interest import Outbox
from actors.zone.presence import IN_PLAY, Presence
from combat.damage import CasterSnapshot, share_of
from combat.hate.changes import (
    Departure,
    EntryRefused,
    GainReason,
    HateChanged,
    LinkOpened,
    Note,
)
from combat.hate.entry import HateSnapshot
from combat.hate.table import HateTable
from combat.modifiers import Change
from combat.relations import ALLIES, ENEMIES, relation
from combat.rounding import whole
from combat.ticks import MAX_SECONDS, to_ticks
from protocol import commands
from protocol.errors import Refusal

if TYPE_CHECKING:
    from actors.units.unit import Unit

_DEPARTURES: dict[type, Departure] = {
    messages.Death: "death",
    messages.Logout: "logout",
    messages.Teleport: "teleport",
    messages.Forget: "forget",
}


class Hate:
    """Each change of the table is followed by the monster's `update_combat`."""

    __slots__ = (
        "_meter",
        "_run_tick",
        "_run_turn",
        "_unit",
        "_waiting",
        "cut_off",
        "last_fight",
        "table",
        "taunter",
    )

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.table = HateTable(unit.id, unit.presence.type.hate, unit.world, self._in_melee)
        self.cut_off: CutOff | None = None
        # Whose `taunted` state it follows.
        self.taunter: int | None = None
        # For what a death trigger summons.
        self.last_fight: tuple[HateSnapshot, ...] = ()
        self._meter = ThreatMeter(unit.id)
        # When its table last took in a sighting, or a unit's answer.
        self._run_tick = self._run_turn = -1
        # Under `evade_refused`: attacker -> what waits to hear whether it may have an entry
        self._waiting: dict[int, list[Impact]] = {}

    def introduce(self, viewer: int, outbox: Outbox) -> None:
        self._meter.remind(self.table, viewer, outbox)

    def value_for(self, unit_id: int) -> int:
        entry = self.table.entries.get(unit_id)
        return 0 if entry is None or entry.pending else entry.value

    def can_hate(self, unit_id: int, epoch: int) -> bool:
        """Only enemies are fought, whatever a friend does."""
        me, unit = self._unit.presence, self._unit.zone.units.get(unit_id)
        return (
            unit is not None
            and unit.epoch == epoch
            and unit.state in IN_PLAY
            and me.state in IN_PLAY
            and relation(me, unit) in ENEMIES
        )

    def remember_fight(self, killer: int | None) -> None:
        """One who kills with its first blow has no entry yet."""
        self.last_fight, other = self.table.snapshot(), self._unit.zone.units.get(killer or 0)
        if other is not None and not self.value_for(other.id):
            self.last_fight += (HateSnapshot(other.id, other.epoch, 1),)

    def entries_to_share(self) -> tuple[HateSnapshot, ...]:
        return self.last_fight if self._unit.presence.state == "dead" else self.table.snapshot()

    def _counts(self, source: CasterSnapshot) -> bool:
        """What was launched before its caster was removed from the table gives no hate."""
        since_taunt = source.launch > self.table.dismissed.get(source.id, 0)
        return since_taunt and self.can_hate(source.id, source.epoch)

    def _in_melee(self, unit_id: int) -> bool:
        unit = self._unit.zone.units.get(unit_id)
        return unit is not None and self._unit.presence.near(
            unit, self._unit.vitals.sheet.stats["attack_range"]
        )

    # Gaining and losing hate

    def receive(self, impact: Impact) -> None:
        table, source = self.table, impact.source
        if self.cut_off and self.cut_off.evades(self._unit, source):
            damage.evade(self._unit, impact)
            return
        if (
            not table.rules.evade_refused
            or (
                (entry := table.entries.get(source.id)) is not None
                and not entry.pending
                and entry.epoch == source.epoch
            )
            or relation(self._unit.presence, source) not in ENEMIES
            or impact.life != self._unit.presence.life
            or not self._counts(source)
        ):
            impacts.land(self._unit, impact)
            return
        if table.reserve(source.id, source.epoch):
            self._waiting.setdefault(source.id, []).append(impact)
        else:
            damage.evade(self._unit, impact)
        self._unit.update_combat()

    def add(
        self,
        source: CasterSnapshot,
        amount: float,
        reason: GainReason,
        skill: str | None = None,
        split: int = 1,
    ) -> None:
        if not self._counts(source):
            return
        gain, to = whole(source.hate_for(amount) / split), self._unit.zone.units[source.id].redirect
        if to and self._unit.runtime.tick < to.end_tick and self.can_hate(to.unit, to.epoch):
            moved = share_of(gain, to.percent)
            self.table.gain(to.unit, to.epoch, moved, "redirect", skill)
            gain -= moved
        self.table.gain(source.id, source.epoch, gain, reason, skill)
        self._unit.update_combat()

    def adjust_for(self, source: CasterSnapshot, change: Change) -> None:
        if self._counts(source):
            self.table.adjust(source.id, source.epoch, change)
            self._unit.update_combat()

    def blame(self, unit_id: int, reason: GainReason) -> None:
        """Give a unit that it can see an entry worth 1, unless it has one. The caller updates."""
        me, other = self._unit.presence, self._unit.zone.units.get(unit_id)
        if other is None or other.off_limits or unit_id in self.table.entries:
            return
        if self.can_hate(other.id, other.epoch) and me.has_in_leash(other):
            self.table.gain(other.id, other.epoch, 0, reason)

    def drop_friends(self) -> None:
        """After a change of faction. The caller updates."""
        for unit_id in list(self.table.entries):
            self._drop_if_friend(unit_id)

    def _drop_if_friend(self, unit_id: int) -> None:
        other = self._unit.zone.units.get(unit_id)
        if other and relation(self._unit.presence, other) not in ENEMIES:
            self.table.remove(unit_id, "faction")

    def follow_taunt(self) -> None:
        """The `taunted` state holds the target for as long as it lasts. The caller updates."""
        other = states.taunter(self._unit)
        if (other and other.id) != self.taunter:
            self.taunter = other.id if other else None
            self.table.release("taunted")
            if other is not None:
                self.table.gain(other.id, other.epoch, 0, "taunt")
                self.table.hold(other.id, "taunted", to_ticks(MAX_SECONDS))

    def taunt(self, source: CasterSnapshot, ticks: int, skill: str | None) -> None:
        if self._counts(source):
            self.table.hold(source.id, "timed_taunt", ticks, skill)
            self._unit.update_combat()

    def furious_taunt(self, source: CasterSnapshot) -> None:
        if self._counts(source):
            self.table.furious_taunt(source.id)
            self._unit.update_combat()

    def fixate(self, other: Presence, ticks: int) -> None:
        if self.can_hate(other.id, other.epoch):
            self.table.gain(other.id, other.epoch, 0, "fixate")
            self.table.hold(other.id, "fixate", ticks)
            self._unit.update_combat()

    @handles(messages.Sighted)
    def _on_sighted(self, message: messages.Sighted) -> None:
        unit, (other, epoch) = self._unit, message
        if self.table.refuses(other) and self._is_in_a_run():
            self._run_turn += 1
            if unit.world.trace.listeners or unit.zone.player_count:
                self._note_refusal(other, epoch)
        elif self._can_see(other, epoch):
            self.table.notice(other, epoch)
            self._update_in_a_run()

    def _is_in_a_run(self) -> bool:
        """Whether the mail before this, in this tick, was a sighting or an answer too."""
        unit = self._unit
        return unit.actor_inbox.turns == self._run_turn + 1 and unit.runtime.tick == self._run_tick

    def _update_in_a_run(self) -> None:
        """In a crowd they come by the hundred, and most leave the monster nothing new to do."""
        unit, table, in_a_run = self._unit, self.table, self._is_in_a_run()
        self._run_turn, self._run_tick = unit.actor_inbox.turns, unit.runtime.tick
        if in_a_run and table.changed_only_pending() and self._target_is_as_it_was():
            self.flush()
        else:
            unit.update_combat()

    def _target_is_as_it_was(self) -> bool:
        """Any change of its presence makes the watch on it due."""
        entry, watch = self.table.target, self._unit.auto_attack.watch
        if entry is None or watch is None:
            return entry is None and watch is None
        return watch.due_tick > self._run_tick and watch.target.epoch == entry.epoch

    def _can_see(self, other: int, epoch: int) -> bool:
        return self.can_hate(other, epoch) and not self._unit.zone.units[other].off_limits

    def _note_refusal(self, other: int, epoch: int) -> None:
        """The history has only players', since it would keep few of an army's."""
        trace, seen = self._unit.world.trace, self._unit.zone.units.get(other)
        is_player = seen is not None and seen.type.kind == "player"
        if (is_player or trace.listeners) and self._can_see(other, epoch):
            note = EntryRefused(other, "table_full")
            if is_player:
                self._remember_membership(note)
            if trace.listeners:
                trace.hate(self._unit.id, note)

    @handles(messages.Assist)
    def _on_assist(self, message: messages.Assist) -> None:
        rules = self.table.rules
        if self.table.linked(message.sender, message.link):
            if message.restored:
                self._unit.note_healing(message.caster.id, message.restored)
            amount = message.restored * rules.heal_percent / 100 + message.skill_hate
            split = message.haters if rules.heal_split else 1
            self.add(message.caster, amount, message.reason, message.skill, split)

    @handles(messages.AdjustHate)
    def _on_adjust(self, message: messages.AdjustHate) -> None:
        unit_id, link, epoch, how, amount = message
        if self.can_hate(unit_id, epoch) if link is None else self.table.linked(unit_id, link):
            self.table.adjust(unit_id, epoch, Change(how, amount))
            self._unit.update_combat()

    @handles(messages.PetFell)
    def _on_pet_fell(self, message: messages.PetFell) -> None:
        self.blame(message.owner, "pet")
        self._unit.update_combat()

    @handles(messages.Accept)
    def _on_accept(self, message: messages.Accept) -> None:
        if self.table.linked(*message):
            for impact in self._waiting.pop(message.sender, ()):
                impacts.land(self._unit, impact)
        self.table.accepted(*message)
        # Until now the unit did not know of this hater, and could not tell it of a change of sides.
        self._drop_if_friend(message.sender)
        self._update_in_a_run()

    @handles(messages.Refuse)
    def _on_refuse(self, message: messages.Refuse) -> None:
        if message.reason == "hated_by_full" and self.table.linked(message.sender, message.link):
            for impact in self._waiting.pop(message.sender, ()):
                damage.evade(self._unit, impact)
        self.table.refused(*message)
        self._update_in_a_run()

    @handles(*_DEPARTURES)
    def _on_farewell(self, message: messages.Farewell) -> None:
        self.table.departed(*message, _DEPARTURES[type(message)])
        self._unit.update_combat()

    @handles(commands.Attack)
    def _on_attack(self, command: commands.Attack) -> None:
        """A monster attacks only what it hates, so the order is worth an entry."""
        self._unit.require_able()
        target = self._unit.find_target(command.target, "enemy")
        self.table.gain(target.id, target.epoch, 0, "order")
        self._unit.update_combat()

    @handles(orders.SetHate)
    def _on_set_hate(self, order: orders.SetHate) -> None:
        self._unit.require_able()
        unit, cap = self._unit.zone.units.get(order.unit), self.table.rules.cap
        if unit is None or unit is self._unit.presence:
            raise Refusal(
                "invalid_target", f"{self._unit.name} can hate only others in its own zone"
            )
        if order.value > cap:
            raise Refusal("bad_value", f"{self._unit.name}'s hate goes from 0 (no entry) to {cap}")
        if order.value and not unit.in_play:
            raise Refusal("invalid_target", f"{unit.name} is {unit.state}, and cannot be hated")
        if order.value and relation(self._unit.presence, unit) not in ENEMIES:
            raise Refusal("invalid_target", f"{unit.name} is no enemy, and cannot be hated")
        self.table.set_value(unit.id, unit.epoch, order.value)
        self._unit.update_combat()

    # Calling and answering

    def call_help(self, radius: float) -> None:
        me = self._unit.presence
        if entries := self.table.snapshot():
            for friend in self._unit.zone.around(me.at, radius, ignores_walls=False):
                if relation(me, friend) in ALLIES and friend.type.answers_help:
                    self._call(friend, messages.Help(me.id, entries))

    def rally(self) -> None:
        me = self._unit.presence
        if me.team is not None and (entries := self.table.snapshot()):
            for friend in self._unit.zone.teams[me.team].values():
                self._call(friend, messages.Rally(me.id, entries))

    def _call(self, other: Presence, call: messages.Help | messages.Rally) -> None:
        if other is not self._unit.presence and other.type.kind != "player" and other.in_play:
            self._unit.world.post(other.id, call)

    @handles(messages.Help, messages.Rally)
    def answer(self, call: messages.Help | messages.Rally) -> None:
        if not self._unit.presence.in_play or call.sender not in self._unit.zone.units:
            return
        entries = [each for each in call.entries if self.can_hate(each.unit, each.epoch)]
        if isinstance(call, messages.Help):
            self.table.answer_help(entries)
        else:
            self.table.answer_rally(entries)
        self._unit.update_combat()

    # What the table has to say

    def flush(self) -> None:
        table, world = self.table, self._unit.world
        while table.mail:
            change = table.mail[0]
            if isinstance(change, LinkOpened):
                world.post(
                    change.unit, messages.Establish(self._unit.id, change.link, change.epoch)
                )
            else:
                world.post(change.unit, messages.Clear(self._unit.id, change.link))
            # Only now, so that a crash above loses no link.
            del table.mail[0]
        # A hold can begin or end with no note, and it decides whether there is a pull.
        if table.notes or self._meter.held is not bool(table.holds):
            self._meter.update(table, self._unit.zone.interest.audiences.get(self._unit.id, {}))
        if table.notes:
            notes, table.notes = table.notes, []
            self._remember(notes)
            if world.trace.listeners:
                for note in notes:
                    world.trace.hate(self._unit.id, note)
            self._unit.ai.notice("hate")
        if self._waiting:
            # An entry that has gone will get no answer, so what waited for one starts again.
            for attacker in [each for each in self._waiting if each not in table.entries]:
                for impact in self._waiting.pop(attacker):
                    world.tell(self._unit.id, impact)

    def _remember(self, notes: list[Note]) -> None:
        table, now, kind = self.table, self._unit.runtime.tick, self._unit.presence.type
        history = self._unit.world.trace.histories[self._unit.id]
        for note in notes:
            if isinstance(note, HateChanged):
                history.changes.append((now, *note))
                if not note.old or not note.new:
                    self._remember_membership(note)
            elif isinstance(note, EntryRefused):
                self._remember_membership(note)
            else:
                history.chose(TargetChanged(now, note, kind))
        if len(history.changes) > history.changes_kept:
            history.trim_changes(len(table.ranking))
        target = table.target
        if target is not None and (top := table.ranking[0]).value > target.value:
            grounds = table.compared_value, table.margin(top.unit), table.held_by
            history.chose(
                TargetKept(now, target.unit, target.value, top.unit, top.value, *grounds, kind)
            )

    def _remember_membership(self, note: HateChanged | EntryRefused) -> None:
        me, unit = self._unit.presence, self._unit.zone.units.get(note.unit)
        zone = self._unit.zone
        binds = not zone.plan.revive.during_fight and isinstance(note, HateChanged)
        if binds and unit is not None and unit.type.kind == "player":
            zone.fought.setdefault(me.id, set()).add(unit.name)
        what: Literal["entered", "removed", "refused"] = "refused"
        value, metres = 0, 0 if unit is None else math.dist(me.home, unit.at)
        if isinstance(note, HateChanged):
            what, value = "entered" if note.new else "removed", note.new or note.old
        change = MembershipChange(
            self._unit.runtime.tick, me.id, note.unit, what, note.reason, value, me.type, metres
        )
        self._unit.world.trace.histories.membership_changed(change)

    def clear_links(self) -> None:
        """There are none left, unless a crash has kept the table from clearing its own."""
        for change in self.table.mail:
            self._unit.world.post(change.unit, messages.Clear(self._unit.id, change.link))
        for entry in self.table.entries.values():
            self._unit.world.post(entry.unit, messages.Clear(self._unit.id, entry.link))
