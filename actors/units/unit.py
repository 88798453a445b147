"""What every player, monster and NPC actor does: acting, being acted on, dying and moving on."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from actors import messages
from actors.ai.controller import AiController
from actors.buffs import auras, passives, periods, states, triggers
from actors.runtime.dispatch import Handler, collect_handlers, handles
from actors.runtime.scheduler import LoopActor
from actors.skills import damage, impacts
from actors.skills import effects as effects
from actors.skills.casting import Casting
from actors.skills.messages import NO_EVENT, CombatEvent, Dealt, Impact, SecondaryDamage
from actors.units import client_state, kill_credit, orders, recovery
from actors.units.auto_attack import AutoAttack
from actors.units.context import AlarmName
from actors.units.hated import Haters
from actors.units.movement import NEAR_ENOUGH_METRES, Movement
from actors.units.summons import Summons
from actors.units.vitals import Vitals
from actors.zone.interest import Outbox
from actors.zone.outbox import Appearance, deliver
from actors.zone.presence import IN_PLAY, Presence
from actors.zone.zone import Zone
from combat.compare import same_definition
from combat.damage import NO_EPOCH, CasterSnapshot
from combat.definitions import Faction, Targets, UnitType
from combat.relations import ALLIES, ENEMIES, relation
from combat.space.geometry import Point
from combat.states import PREVENTED_BY, Action, adjective
from combat.states import State as BuffState
from protocol import commands
from protocol.errors import Refusal
from protocol.events import Event, State, wire_point

if TYPE_CHECKING:
    from actors.encounters.membership import Membership
    from actors.monsters.hate import Hate
    from actors.units.context import WorldContext

KEYS_KEPT = 256


class Unit(LoopActor[AlarmName]):
    __slots__ = (
        *("ai", "auto_attack", "casting", "hate", "hated_by", "id", "movement", "name", "outbox"),
        *("presence", "summons", "target", "vitals", "world", "zone"),
    )

    # The components that have handlers of their own, by attribute.
    PARTS: ClassVar[dict[str, type]] = {
        "ai": AiController,
        "casting": Casting,
        "hated_by": Haters,
        "movement": Movement,
        "summons": Summons,
    }
    _handlers: ClassVar[dict[type | str, Handler]]

    # On the class, so that the many units that are never hurt and never crash pay nothing.
    _damage_log: kill_credit.DamageLog | None = None
    crash_ticks: tuple[int, ...] = ()
    # Its own faction, while a buff gives it another.
    own_side: Faction | None = None
    # Only a monster in an encounter has one.
    membership: Membership | None = None
    # Those of the latest orders that were to be carried out only once.
    done_keys: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        cls._handlers = collect_handlers(cls, cls.PARTS)

    def __init__(
        self, world: WorldContext, zone: Zone, presence: Presence, outbox: Outbox | None
    ) -> None:
        super().__init__(world.runtime)
        self.id = presence.id
        self.name = presence.name
        self.world = world
        self.zone = zone
        self.presence = presence
        if not zone.ground.open:
            presence.home = presence.x, presence.y = zone.standing_room(presence, presence.at)
        self.outbox = outbox
        # Only a monster or an NPC has a hate table.
        self.hate: Hate | None = None
        self.hated_by = Haters(self)
        self.target: int | None = None
        self.vitals = Vitals(self)
        self.movement = Movement(self)
        self.auto_attack = AutoAttack(self)
        self.casting = Casting(self)
        self.ai = AiController(self)
        self.summons = Summons(self)

    @property
    def role(self) -> str:
        """Its kind, as the kill feed gives it."""
        return self.presence.type.kind

    def on_start(self) -> None:
        self.zone.add(self.presence, self.outbox)
        self.on_spawned()

    def on_spawned(self) -> None:
        """The unit has spawned, risen or come home."""
        passives.apply(self)
        self.start_resting()

    def start_resting(self) -> None:
        """Start the tree that it runs when it is in no fight."""
        self.ai.start_ai(self.presence.type.idle_ai)

    # The mailbox

    def on_receive(self, message: Any) -> Refusal | None:
        try:
            handler = self._handlers.get(type(message))
            if handler is None:
                kind = self.presence.type.kind
                raise Refusal("invalid_target", f"{self.name} is a {kind}, and cannot do that")
            handler(self, message)
        except Refusal as refusal:
            self._report_refusal(refusal)
            return refusal.with_traceback(None)
        return None

    def on_alarm(self, name: AlarmName) -> None:
        try:
            self._handlers[name](self)
        except Refusal as refusal:
            self._report_refusal(refusal)

    @handles(orders.Once)
    def _on_once(self, once: orders.Once) -> None:
        if once.key not in self.done_keys:
            self._handlers[type(once.order)](self, once.order)
            self.done_keys = (*self.done_keys, once.key)[-KEYS_KEPT:]

    def _report_refusal(self, refusal: Refusal) -> None:
        self.report({"ev": "refused", "code": refusal.code, "message": refusal.message})

    def on_dead_letter(self, message: object) -> None:
        self.world.bounce(self.id, message)

    def on_crash(self, message: object, error: Exception) -> None:
        recovery.recover(self, message, error)

    # Telling clients and operators

    def publish(self, event: Event) -> None:
        """Tell every client that has this unit in view."""
        if audience := self.zone.interest.audiences.get(self.id):
            deliver(event, audience)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def send_private(self, event: Event) -> None:
        """Tell only this unit's own client."""
        if self.outbox is not None:
            self.outbox.push(event)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def report(self, event: dict[str, object]) -> None:
        """Tell only the trace."""
        if self.world.trace.listeners:
            self.world.trace.event({"id": self.id, **event})

    def set_state(self, state: State) -> None:
        if state != self.presence.state:
            if self.presence.state == "combat":
                self._damage_log = None
            self.presence.state = state
            self.publish({"ev": "state", "id": self.id, "state": state})

    def set_target(self, target: int | None) -> None:
        if target != self.target:
            self.target = target
            self.publish({"ev": "target", "id": self.id, "target": target})
            self.ai.notice("target")

    @handles(messages.Introduce)
    def _on_introduce(self, message: messages.Introduce) -> None:
        outbox = self.zone.interest.admit(message.viewer, self.id)
        if outbox is not None:
            self.introduce(message.viewer, outbox)

    def introduce(self, viewer: int, outbox: Outbox) -> None:
        """A crowd's newcomers come one after another, so its `appear` is kept for the next."""
        kept, turn, tick = self.zone.interest.appearances, self.actor_inbox.turns, self.runtime.tick
        last = kept.get(self.id)
        if last is None or last.turn + 1 != turn or tick > last.until_tick:
            until_tick = math.inf if client_state.is_still(self) else tick
            last = kept[self.id] = Appearance(client_state.appear(self), until_tick)
        last.turn = turn
        outbox.append(last[outbox.compact])

    # Being hated

    def hated_by_changed(self) -> None:
        """A player's state follows that table; a monster's does not."""

    def leave_hate_tables(self, farewell: type[messages.Farewell]) -> None:
        """Have every monster forget the unit, and all that it has launched so far (H16, H19)."""
        self.hated_by.leave_all(farewell)
        # What an aura does from now on belongs to the new epoch.
        self.zone.auras.renew(self.presence)

    def drop_hate(self) -> None:
        self.leave_hate_tables(messages.Forget)
        self.break_off()

    def break_off(self) -> None:
        """It has hidden or dropped its hate, which its next swing would undo."""

    @handles(messages.SidesChanged)
    def on_sides_changed(self, message: messages.SidesChanged) -> None:
        self.update_combat()

    # Acting

    def source(self, depth: int = 0, blow: int = 0) -> CasterSnapshot:
        me, vitals = self.presence, self.vitals
        launch = self.world.launches = self.world.launches + 1
        figures, extra = vitals.figures(), vitals.buffs.totals.extra_damage_percent
        facts = (
            me.id,
            me.life,
            me.epoch,
            launch,
            me.type,
            figures,
            extra,
            me.master,
            blow or launch,
            depth,
        )
        return tuple.__new__(CasterSnapshot, facts)

    def prevented(self, action: Action) -> BuffState | None:
        """The state that keeps the unit from an action, if any does."""
        if not self.presence.controlled:
            return None
        for state in PREVENTED_BY[action]:
            if state == "pushed":
                holds = self.movement.is_forced
            elif state == "taunted":
                holds = self.hate is None and states.taunter(self) is not None
            else:
                holds = state in self.vitals.buffs.totals.states
            if holds:
                return state
        return None

    def require_able(self, action: Action | None = None) -> None:
        me = self.presence
        if me.state == "dead":
            raise Refusal("dead", f"{self.name} is dead")
        if me.state == "returning":
            raise Refusal("returning", f"{self.name} is going home")
        if me.controlled and action and (state := self.prevented(action)):
            raise Refusal("controlled", f"{self.name} is {adjective(state)}")

    def find_target(self, unit_id: int, wanted: Targets, reach: float = 0) -> Presence:
        me, target = self.presence, self.zone.units.get(unit_id)
        # A client could try every id, so it learns nothing of what it can neither see nor reach.
        if target and me.type.kind == "player" and not me.near(target, reach):
            target = target if self.zone.interest.in_view(me, target) else None
        stance = target and relation(me, target)
        allied = stance in ALLIES
        if target is None or (target.hidden and (wanted == "enemy" or not allied)):
            raise Refusal("unknown_target", "there is no such unit in view or in range")
        if wanted == "enemy" and stance not in ENEMIES:
            raise Refusal("invalid_target", "the target is not an enemy")
        if target.untargetable and (wanted == "enemy" or not allied):
            raise Refusal("invalid_target", "the target is untargetable")
        if wanted in ("ally", "dead_ally") and not allied:
            raise Refusal("invalid_target", "the target is not an ally")
        if (dead := target.state == "dead") != (wanted == "dead_ally"):
            raise Refusal("invalid_target", f"the target is {'dead' if dead else 'alive'}")
        return target

    def attacked(self, enemy: Presence | None, blow: int) -> None:
        """The unit has swung, or cast at enemies."""
        self.vitals.end_buffs_on("attack", blow)
        if enemy is not None and self.summons.members:
            self.summons.engage(enemy.id, enemy.epoch, attack=True)

    def interrupt(self) -> None:
        self.casting.interrupt()
        self.ai.stop_stages()

    def on_stats_changed(self) -> None:
        """Stats or states have changed."""
        if self.prevented("cast") or self.casting.has_lost_its_footing:
            self.interrupt()
        states.follow_fear(self)
        self.movement.keep_pace()
        self.ai.notice("buffs")
        self.update_combat()

    @handles("landed")
    def on_landed(self) -> None:
        """A push, a pull or a blink is over."""
        self.vitals.show_states()
        self.on_stats_changed()

    @handles("attack")
    def update_combat(self) -> None:
        """Something that bears on attacking has changed."""
        raise NotImplementedError

    def end_of_path(self, goal: Point) -> Point:
        """The goal, or the nearest point that it can walk to, if that is near enough (T2)."""
        self.require_able("move")
        ground, at = self.zone.ground, self.presence.at
        if ground.is_surely_clear(at, goal):
            return goal
        if (end := ground.reachable(at, goal, NEAR_ENOUGH_METRES)) is None:
            raise Refusal("no_path", f"there is no way to {goal[0]:g}, {goal[1]:g}")
        return end.at

    def walk(self, goal: Point, *, slides: bool = False) -> None:
        if self.presence.controlled or self.presence.state not in IN_PLAY:
            self.require_able("move")
        if self.casting.current and not self.casting.can_move:
            self.casting.interrupt()
        self.movement.walk_to(goal, "command", slides=slides)
        self.update_combat()

    def stop_acting(self) -> None:
        self.auto_attack.engage(None)
        self.set_target(None)
        self.interrupt()
        self.movement.halt()

    @handles(messages.Nudge)
    def _on_nudge(self, _: messages.Nudge) -> None:
        self.update_combat()

    @handles(commands.Move)
    def _on_move(self, command: commands.Move) -> None:
        self.walk(self.end_of_path(command.to))

    # Being acted on

    @handles("buffs")
    def _on_buffs_due(self) -> None:
        periods.run_due(self)

    @handles(Impact)
    def receive(self, impact: Impact) -> None:
        impacts.land(self, impact)

    def note_damage(self, source: int, health_lost: int) -> None:
        world = self.world
        world.health_lost += health_lost
        if world.kill_listeners:
            self._fight_log().add(world, source, health_lost)

    def note_healing(self, healer: int, restored: int) -> None:
        """Of one of its enemies."""
        if self.world.kill_listeners:
            self._fight_log().add_healing(self.world, healer, restored)

    def _fight_log(self) -> kill_credit.DamageLog:
        if self._damage_log is None:
            self._damage_log = kill_credit.DamageLog()
        return self._damage_log

    @handles(Dealt)
    def _on_dealt(self, dealt: Dealt) -> None:
        damage.follow_through(self, dealt)

    @handles(SecondaryDamage)
    def _on_secondary(self, secondary: SecondaryDamage) -> None:
        damage.take_secondary(self, secondary)

    @handles(triggers.AllyEvent)
    def _on_ally_event(self, news: triggers.AllyEvent) -> None:
        triggers.on_ally_event(self, news)

    @handles(messages.AurasChanged)
    def _on_auras_changed(self, _: messages.AurasChanged) -> None:
        auras.follow_auras(self)

    @handles(orders.GiveBuff)
    def _on_give_buff(self, order: orders.GiveBuff) -> None:
        self.require_able()
        passives.give(self, order.buff, self.source()._replace(epoch=NO_EPOCH))

    @handles(orders.TakeBuff)
    def _on_take_buff(self, order: orders.TakeBuff) -> None:
        self.vitals.remove_buffs(each for each in self.vitals.buffs if each.buff.id == order.buff)

    def redefine(self, unit_type: UnitType, team: str | None) -> None:
        """Take on a new definition. Whatever is the same in that goes on as it was."""
        me, old = self.presence, self.presence.type
        if self.own_side is not None:
            self.own_side = unit_type.side
            unit_type = replace(unit_type, faction=old.faction, enemies=old.enemies)
        if team == me.team and same_definition(old, unit_type):
            me.type = unit_type
            return
        self.zone.redefine(me, unit_type, team)
        for event in client_state.changes(self.id, old, unit_type):
            self.publish(event)
        self.hated_by.size = unit_type.hate.table_size
        self.vitals.adopt_resources()
        passives.follow_definition(self, old)
        if (old.side, old.party) != (unit_type.side, unit_type.party):
            states.announce_side(self)
        same = same_definition(old.ai, unit_type.ai) and same_definition(
            old.idle_ai, unit_type.idle_ai
        )
        if me.in_play and not same:
            self.start_resting()

    # Dying, rising, moving on and leaving

    def leave_combat(self, reason: Literal["own_death", "reset"]) -> None:
        """End the unit's part in the fight: its actions, its trees and its summons."""
        self.ai.forget()
        self.movement.stop()
        self.stop_acting()
        self.summons.dismiss_all()
        self.presence.redirect = None

    @handles(orders.Kill)
    def _on_kill(self, _: orders.Kill) -> None:
        if self.presence.state == "dead":
            raise Refusal("dead", f"{self.name} is already dead")
        self.die(None)

    def die(self, killer: int | None, cause: CombatEvent = NO_EVENT) -> None:
        me, log, self._damage_log = self.presence, self._damage_log, None
        for listener in self.world.kill_listeners:
            listener(kill_credit.report(self, killer, log))
        me.state = "dead"
        me.life += 1
        me.health.fill(0, self.runtime.tick)
        triggers.before_death(self, killer, cause)
        self.leave_combat("own_death")
        self.publish({"ev": "death", "id": self.id, "source": killer})
        self.leave_hate_tables(messages.Death)
        self.zone.auras.set(me, ())
        self.vitals.clear_buffs(by_death=True)
        self.zone.refresh(me)

    @handles(triggers.Died)
    def _on_died(self, died: triggers.Died) -> None:
        triggers.after_death(self, died)

    @handles(commands.Revive)
    def _on_revive(self, _: commands.Revive) -> None:
        self._on_raise(orders.Raise(1))

    @handles(orders.Raise)
    def _on_raise(self, order: orders.Raise) -> None:
        if self.presence.state != "dead":
            raise Refusal("not_dead", f"{self.name} is alive")
        if self.presence.owner is not None:
            raise Refusal("invalid_target", f"{self.name} was summoned, and cannot rise")
        self.rise(self.presence.at, order.share)
        self.on_raised(None)

    def on_raised(self, raiser: int | None) -> None:
        """It has risen where it fell, by a skill or by an order."""

    def rise(self, at: Point, share: float) -> None:
        """Come back with this share of health and mana."""
        me, now = self.presence, self.runtime.tick
        me.state = "idle"
        self.movement.jump(at)
        me.health.fill(share, now)
        hp = me.health.current(now)
        self.publish({"ev": "revive", "id": self.id, "at": wire_point(*me.at), "hp": hp})
        self.vitals.restore(share)
        if self.vitals.buffs:
            self.vitals.refresh()
        self.auto_attack.ready()
        self.on_spawned()

    def restart(self) -> None:
        """After a crash: no links, no buffs and nothing in progress."""
        self.presence.life += 1
        self._damage_log = None
        self.leave_combat("reset")
        self.leave_hate_tables(messages.Forget)
        self.vitals.restart()
        self.zone.jumped(self.presence)
        self.tell(messages.AurasChanged())

    def show_afresh(self) -> None:
        """A crash may have come between a change and its event, so the unit appears again."""
        self.zone.interest.forget(self.presence)
        self.zone.interest.update(self.presence)

    @handles(orders.Relocate)
    def relocate(self, order: orders.Relocate) -> None:
        zone = self.world.zone(order.zone)
        if zone is not self.zone:
            zone.require_free_name(self.name)
        self.interrupt()
        self.leave_hate_tables(messages.Teleport)
        if zone is self.zone:
            self.teleport(order.to)
            self.summons.bring_pets()
        else:
            self.change_zone(zone, order.to)

    def teleport(self, to: Point) -> None:
        self.movement.jump(to)
        self.publish({"ev": "teleport", "id": self.id, "at": wire_point(*self.presence.at)})
        if self.outbox is not None:
            self.zone.fields.introduce(self.presence, self.runtime.tick, afresh=False)

    def change_zone(self, zone: Zone, to: Point) -> None:
        me = self.presence
        self.leave_combat("reset")
        me.life += 1
        self.zone.remove(me)
        self.world.vacated(self.zone)
        self.zone = zone
        me.home = me.x, me.y = zone.standing_room(me, to)
        # At once, so that no crash can leave it in neither zone.
        zone.add(me, self.outbox)
        self.send_private(client_state.zone_entered(self))
        if self.vitals.buffs:
            me.moments = frozenset()
            self.vitals.refresh()
            self.tell(messages.AurasChanged())

    @handles(orders.Leave)
    def _on_leave(self, order: orders.Leave) -> None:
        self.leave(order.reason)

    def leave(self, reason: str) -> None:
        self.leave_combat("reset")
        self.despawn(reason)

    def despawn(self, reason: str) -> None:
        """The least that takes a unit out of the world, and so safe even after a crash."""
        self.presence.life += 1
        self.report({"ev": "leave", "reason": reason})
        self.leave_hate_tables(messages.Logout)
        self.summons.dismiss_all()
        self.auto_attack.engage(None)
        self.zone.remove(self.presence)
        self.world.remove(self)
        if self.outbox is not None:
            self.outbox.end_reason = reason
        self.stop_now()

    def dismantle(self) -> None:
        """Once it has gone. Its parts refer to it, and a server's full collections are rare."""
        del self.vitals, self.movement, self.auto_attack, self.casting, self.ai, self.summons
        del self.hated_by, self.hate, self.actor_inbox.actor
