"""A monster's or NPC's actor, which does what follows from its hate table."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from actors import messages
from actors.encounters import messages as encounter_mail
from actors.encounters.membership import Membership
from actors.monsters import cut_off
from actors.monsters.hate import Hate
from actors.runtime.dispatch import handles
from actors.skills.messages import NO_EVENT, CombatEvent, Impact
from actors.units import orders
from actors.units.unit import Unit
from actors.zone.outbox import Outbox
from actors.zone.presence import IN_PLAY, Presence
from actors.zone.zone import Zone
from combat.compare import same_definition
from combat.definitions import Spawn
from combat.space.geometry import Point, within
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.units.context import WorldContext


_UNHARMED = frozenset({"invulnerable", "untargetable"})


class Monster(Unit):
    PARTS: ClassVar[dict[str, type]] = {**Unit.PARTS, "hate": Hate}

    hate: Hate
    # During a fight of one that does not go home, whose leash starts where the fight began.
    _spawn_point: Point | None = None
    # Who has turned it to another faction.
    _charmer: int | None = None
    # From a reset until it has its passives and its routine back.
    _was_reset = False

    def __init__(self, world: WorldContext, zone: Zone, presence: Presence) -> None:
        super().__init__(world, zone, presence, None)
        self.hate = Hate(self)
        self.table = self.hate.table
        # The spawn in its zone's plan that it stands for, if any.
        self.planned: Spawn | None = None
        self._redefinition: orders.Redefine | None = None
        self._home_by_tick = 0
        self._looked_round_tick = -1

    def introduce(self, viewer: int, outbox: Outbox) -> None:
        super().introduce(viewer, outbox)
        self.hate.introduce(viewer, outbox)

    def receive(self, impact: Impact) -> None:
        self.hate.receive(impact)

    # Following the table

    def update_combat(self) -> None:
        """Runs after the table's change is complete, never in the middle of one."""
        me, table = self.presence, self.table
        if me.state not in IN_PLAY:
            return
        if me.controlled or self.hate.taunter is not None:
            self.hate.follow_taunt()
        if table.ranking and me.state == "idle":
            if not me.type.reset.go_home:
                self._spawn_point = me.home
                self.movement.set_home(me.at)
            self.set_state("combat")
            self.ai.start_ai(me.type.ai)
        while (target := self._current_target()) and not me.has_in_leash(target):
            table.remove(target.id, "leash")
        self.hate.flush()
        if me.state == "combat" and not table.entries:
            self._end_fight()
            return
        if self.membership is not None:
            self.membership.table_changed()
        if not table.entries:
            self._take_redefinition()
        if table.target:
            if table.target.unit != self.target:
                self.set_target(table.target.unit)
            self._set_table_alarms(target)
        if me.state == "idle":
            self.auto_attack.engage(self.leader(), chase=True, follow=True)
        else:
            self.auto_attack.engage(target, chase=True)
        self.auto_attack.act()
        if self.hate.cut_off or not self.zone.ground.open:
            cut_off.check(self, target)

    def leader(self) -> Presence | None:
        """Whom it follows when it is idle."""
        return None

    def _current_target(self) -> Presence | None:
        """The current target, unless its farewell is on the way."""
        entry = self.table.target
        if entry is None or not self.hate.can_hate(entry.unit, entry.epoch):
            return None
        return self.zone.units[entry.unit]

    def _set_table_alarms(self, target: Presence | None) -> None:
        table = self.table
        if table.holds:
            self.set_alarm("hold", min(hold.end_tick for hold in table.holds))
        # H18 is for a monster that has been abandoned, not for one that nobody can or may hit.
        own = self.vitals.buffs.totals.states
        paused = bool(table.holds) or not own.isdisjoint(_UNHARMED)
        if table.rules.idle_pauses and not paused:
            paused = "stun" in own or "feared" in own or (target is not None and target.controlled)
        table.idle.ignores_gains = target is not None and target.off_limits
        if self.membership is not None:
            paused = paused or self.membership.keeps_targets
        table.idle.pause(paused, self.runtime.tick)
        if paused:
            self.cancel_alarm("idle")
        else:
            self.set_alarm("idle", table.idle.end_tick)

    def attacked(self, enemy: Presence | None, blow: int) -> None:
        if self.hate.cut_off and enemy and enemy.id == self.hate.cut_off.target:
            self.hate.cut_off.hit(self.runtime.tick)
        super().attacked(enemy, blow)

    @handles("cut_off")
    def _drop_unreachable_target(self) -> None:
        cut_off.give_up_if_due(self, self._current_target())
        self.update_combat()

    @handles("hold")
    def _end_holds(self) -> None:
        self.table.end_holds()
        self.update_combat()

    @handles("idle")
    def _drop_idle_target(self) -> None:
        """The target has gained no hate for too long (H18)."""
        if self.table.target:
            self.table.remove(self.table.target.unit, "idle")
            self.update_combat()

    def on_sides_changed(self, message: messages.SidesChanged) -> None:
        """Only enemies are fought. When a charm ends, it turns on the charmer or else goes home."""
        charms = [each.source.id for each in self.vitals.buffs if each.buff.faction]
        freed_from, self._charmer = self._charmer, charms[-1] if charms else None
        if freed_from is not None and not charms:
            self.hate.blame(freed_from, "skill")
        self.hate.drop_friends()
        if freed_from is not None and self.presence.state == "idle" and not self.table.entries:
            self._end_fight()
        self.update_combat()

    def adopt_if_alike(self, spawn: Spawn) -> bool:
        """For a reload: a definition that would act alike is taken on with nothing else done."""
        me = self.presence
        busy = self._redefinition is not None or self.own_side or not self.actor_inbox.empty()
        if busy or (spawn.at, spawn.team) != (self._spawn_point or me.home, me.team):
            return False
        if alike := same_definition(me.type, spawn.type):
            me.type = spawn.type
        return alike

    @handles(orders.Redefine)
    def _on_redefine(self, order: orders.Redefine) -> None:
        self._redefinition = order
        self._redefine()

    def _take_redefinition(self) -> None:
        """The fight is over. By an alarm, so that the reset or the death is complete first."""
        if self._redefinition is not None:
            self.set_alarm("redefine", self.runtime.tick)

    @handles("redefine")
    def _redefine(self) -> None:
        if self._redefinition is None or self.table.entries:
            return
        me, spawn, self._redefinition = self.presence, self._redefinition.spawn, None
        if spawn is None:
            self.leave("removed from the content")
            return
        moved = me.home != spawn.at
        self.movement.set_home(spawn.at)
        if moved and me.state == "idle":
            self.teleport(me.home)
        self.table.rules = spawn.type.hate
        self.redefine(spawn.type, spawn.team)
        if me.state == "returning":
            self._walk_home()

    # Being in an encounter

    @handles(encounter_mail.Enlist)
    def _on_enlist(self, message: encounter_mail.Enlist) -> None:
        old = self.membership
        if message.encounter.zone is not self.zone:
            # It has been taken to another zone since this was sent.
            message.encounter.tell(encounter_mail.Left(self.id))
            return
        if old is not None and old.encounter is not message.encounter:
            if not message.joins:
                return
            old.leave()
        self.membership = None
        if message.joins:
            self.membership = Membership(self, message.encounter, is_member=True)
            self.membership.joined()
        elif self.presence.state == "dead":
            self._await_respawn()

    @handles(encounter_mail.Pull, encounter_mail.ShareHealth, encounter_mail.Regroup)
    def _on_encounter_order(self, order: encounter_mail.Order) -> None:
        if self.membership is not None:
            self.membership.obey(order)

    def on_crash(self, message: object, error: Exception) -> None:
        # An encounter would wait for ever for the answer to its order.
        if self.membership is not None and isinstance(message, encounter_mail.Order):
            self.membership.answer(message)
        super().on_crash(message, error)

    # Going home, dying and starting again

    def leave_combat(self, reason: Literal["own_death", "reset"]) -> None:
        self._close_fight(reason)
        self.zone.fields.end_all(self.id)
        super().leave_combat(reason)

    def _close_fight(self, reason: Literal["own_death", "reset"]) -> None:
        self.table.remove_all(reason)
        self.hate.flush()
        self.world.trace.histories.fight_over(self.id)
        self.zone.fought.pop(self.id, None)
        if self._spawn_point is not None:
            self.movement.set_home(self._spawn_point)
            self._spawn_point = None
        if self.membership is not None:
            self.membership.left_combat()
        self.hate.cut_off = None
        for alarm in ("idle", "hold", "home", "look", "cut_off"):
            self.cancel_alarm(alarm)
        self._take_redefinition()

    @property
    def resets(self) -> bool:
        """Whether H3 applies. It does not to a charmed monster, which would lose the charm."""
        return self.own_side is None

    def _end_fight(self) -> None:
        """Its table is empty. One that does not reset keeps its wounds, its buffs and its place."""
        if self.resets:
            self.reset()
            return
        self.set_state("idle")
        self._close_fight("reset")
        self.ai.forget()
        self.stop_acting()
        self.start_resting()
        self.zone.sight.forget(self.presence)
        self.set_alarm("look", self.runtime.tick + 1)
        self.update_combat()

    @handles(orders.Reset)
    def _on_reset(self, _: orders.Reset) -> None:
        self.require_able()
        if self.membership is not None and self.membership.is_member:
            self.membership.encounter.tell(encounter_mail.Wipe())
        self.reset()

    def reset(self) -> None:
        """Forget the fight, heal, and walk back to the spawn point (H3), as its policy has it."""
        me, policy = self.presence, self.presence.type.reset
        self.set_state("returning" if policy.go_home and not self.is_home() else "idle")
        self.report({"ev": "reset"})
        self._was_reset = True
        self.leave_combat("reset")
        self.leave_hate_tables(messages.Forget)
        self.vitals.clear_buffs()
        if policy.heal:
            shared = self.membership is not None and self.membership.shares_health
            self.vitals.restore(1, keep_health=shared)
            self.casting.cooldowns.reset()
            self.auto_attack.ready()
        self.zone.sight.forget(me)
        self.zone.auras.update(me)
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
        self.movement.walk_to(self.presence.home, "command")
        if self.is_home():
            self._arrive()
        else:
            self._await_home()

    def _await_home(self) -> None:
        due_tick = self.movement.due_tick
        if due_tick is None and not self.zone.ground.open:
            # A door may open.
            due_tick = self.runtime.tick + TICKS_PER_SECOND
        self.set_alarm("home", min(due_tick or self._home_by_tick, self._home_by_tick))

    @handles("home")
    def _on_home_due(self) -> None:
        if self.zone.ground.open or self.is_home() or self.runtime.tick >= self._home_by_tick:
            self._arrive()
        elif self.movement.goal == self.presence.home:
            self._await_home()
        else:
            self._walk_home()

    def _arrive(self) -> None:
        self.cancel_alarm("home")
        if not self.is_home():
            super().teleport(self.presence.home)
        self.set_state("idle")
        self._look_round()

    @handles("look")
    def _look_round(self) -> None:
        """Once a tick at most, or two monsters at home could reset each other without end."""
        if self._looked_round_tick == self.runtime.tick:
            self.set_alarm("look", self.runtime.tick + 1)
        else:
            self._looked_round_tick = self.runtime.tick
            self.zone.refresh(self.presence)
            if self._was_reset:
                self._was_reset = False
                self.on_spawned()

    def start_resting(self) -> None:
        if self.presence.state == "idle":
            super().start_resting()

    def on_landed(self) -> None:
        """One that has been moved outside a fight walks back, unless it has a routine."""
        super().on_landed()
        me = self.presence
        strayed = me.state == "idle" and not self.table.entries and not self.is_home()
        if strayed and self.resets and me.type.reset.go_home and me.type.idle_ai is None:
            self.movement.walk_to(me.home, "command")

    def on_raised(self, raiser: int | None) -> None:
        """It joins its raiser's fight as a summon would. With no fight to join, it goes home."""
        other = None if raiser is None else self.world.peek(raiser)
        if other is not None and other.hate is not None:
            self.hate.answer(messages.Help(other.id, other.hate.entries_to_share()))
        stranded = (
            not self.table.entries and not self.is_home() and self.presence.type.reset.go_home
        )
        if stranded and not (self.membership is not None and self.membership.keeps_targets):
            self.reset()

    def die(self, killer: int | None, cause: CombatEvent = NO_EVENT) -> None:
        self._await_respawn()
        if self.membership is not None:
            self.membership.dying(killer)
        if "death" in self.presence.moments:
            self.hate.remember_fight(killer)
        super().die(killer, cause)

    def _await_respawn(self) -> None:
        self.set_alarm("respawn", self.runtime.tick + max(1, self.presence.type.respawn_ticks))

    @handles("respawn")
    def _respawn(self) -> None:
        if self.membership is None or not self.membership.stays_dead:
            self.rise(self.presence.home, 1)

    def rise(self, at: Point, share: float) -> None:
        self.cancel_alarm("respawn")
        self.casting.cooldowns.reset()
        self.ai.waypoint = None
        if self.membership is not None:
            self.membership.rising()
        super().rise(at, share)

    def restart(self) -> None:
        super().restart()
        self.vitals.refresh()
        # Losing its buffs with nobody left to hate may have turned it home.
        self.cancel_alarm("home")
        self.rise(self.presence.home, 1)

    def teleport(self, to: Point) -> None:
        super().teleport(to)
        if self.presence.state == "returning":
            self._walk_home()

    def change_zone(self, zone: Zone, to: Point) -> None:
        """Its home moves with it, since it could never walk back."""
        if self.membership is not None:
            self.membership.leave()
        super().change_zone(zone, to)
        self.planned = None
        if self.presence.state != "dead":
            self.reset()

    def despawn(self, reason: str) -> None:
        self.hate.clear_links()
        self.zone.fought.pop(self.id, None)
        if self.membership is not None:
            self.membership.leave()
        super().despawn(reason)

    def dismantle(self) -> None:
        del self.hate.table
        super().dismantle()
        del self.table
