"""What every player, monster and NPC actor does: being hated, dying, rising and moving on."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from actors import describe, impacts, messages, orders, wounds
from actors.body import Body
from actors.casting import Casting
from actors.dispatch import Handler, collect_handlers, handles
from actors.legs import Legs
from actors.melee import Melee
from actors.presence import Presence
from actors.runtime import Alarm, LoopActor
from actors.views import Feed
from actors.zone import Zone
from combat.damage import NO_EPOCH, Source
from combat.definitions import CasterEffect, Control, DropHate
from combat.geometry import Point
from combat.hate_notes import GainReason, RefusalReason
from combat.hated_by import HatedBy
from protocol import commands
from protocol.codec import encode
from protocol.errors import Refusal
from protocol.events import Event, State, wire_point

if TYPE_CHECKING:
    from actors.world import World

logger = logging.getLogger("aggro.actors")

_LINGER = Alarm("linger")
_CONTROLLED = {"stun": "stunned", "root": "rooted", "silence": "silenced"}


class Unit(LoopActor):
    _handlers: ClassVar[dict[type, Handler]]

    def __init_subclass__(cls) -> None:
        cls._handlers = collect_handlers(cls)

    def __init__(self, world: World, zone: Zone, presence: Presence, feed: Feed | None) -> None:
        super().__init__(world.runtime)
        self.id = presence.id
        self.name = presence.name
        self.world = world
        self.zone = zone
        self.presence = presence
        self.feed = feed
        self.target: int | None = None
        self.hated_by = HatedBy(presence.type.hate.table_size)
        self.body = Body(self)
        self.legs = Legs(self)
        self.melee = Melee(self)
        self.casting = Casting(self)

    # The mailbox

    def on_start(self) -> None:
        self.zone.add(self.presence, self.feed)

    def on_receive(self, message: Any) -> Refusal | None:
        try:
            handler = self._handlers.get(type(message))
            if handler is None:
                kind = self.presence.type.kind
                raise Refusal("invalid_target", f"{self.name} is a {kind}, and cannot do that")
            handler(self, message)
        except Refusal as refusal:
            self.report({"ev": "refused", "code": refusal.code, "message": refusal.message})
            return refusal.with_traceback(None)
        return None

    def on_dead_letter(self, message: object) -> None:
        self.world.bounce(self.id, message)

    def on_crash(self, message: object, error: Exception) -> None:
        logger.error("%s crashed on %.300r, and restarts", self.name, message, exc_info=error)
        self.world.crashes += 1
        self.world.bounce(self.id, message)
        self.report({"ev": "crash", "error": repr(error)})
        try:
            self.restart()
        except Exception:
            logger.exception("%s could not restart, and is removed", self.name)
            self.vanish("internal error")
        else:
            if isinstance(message, orders.Leave | orders.ConnectionLost) or message == _LINGER:
                self.vanish("logout")

    @handles(Alarm)
    def _on_alarm(self, alarm: Alarm) -> None:
        if self.take_alarm(alarm):
            self.wake(alarm.name)

    def wake(self, alarm: str) -> None:
        if alarm == "melee":
            self.reconsider()
        elif alarm == "buffs":
            impacts.run_buffs(self)
        elif alarm == "cast":
            self.casting.finish()

    # Telling clients and operators

    def publish(self, event: Event) -> None:
        """Tell every client that has this unit in view."""
        if audience := self.zone.views.audiences.get(self.id):
            encoded = encode(event)
            for feed in audience.values():
                feed.append(encoded)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def confide(self, event: Event) -> None:
        """Tell only this unit's own client."""
        if self.feed is not None:
            self.feed.push(event)
        if self.world.trace.listeners:
            self.world.trace.event(event)

    def report(self, event: dict[str, object]) -> None:
        """Tell only the trace."""
        if self.world.trace.listeners:
            self.world.trace.event({"id": self.id, **event})

    def set_state(self, state: State) -> None:
        if state != self.presence.state:
            self.presence.state = state
            self.publish({"ev": "state", "id": self.id, "state": state})

    def set_target(self, target: int | None) -> None:
        if target != self.target:
            self.target = target
            self.publish({"ev": "target", "id": self.id, "target": target})

    @handles(messages.Introduce)
    def _on_introduce(self, message: messages.Introduce) -> None:
        feed = self.zone.views.admit(message.viewer, self.id)
        if feed is not None:
            self.introduce(message.viewer, feed)

    def introduce(self, viewer: int, feed: Feed) -> None:
        feed.push({"ev": "appear", **describe.looks(self)})

    # Being hated

    @handles(messages.Establish)
    def _on_establish(self, message: messages.Establish) -> None:
        monster, link, epoch = message
        state = self.presence.state
        reason: RefusalReason
        if state == "dead" or state == "returning":
            reason = state
        elif epoch != self.presence.epoch:
            reason = "gone"
        elif not self.hated_by.admit(monster, link):
            reason = "hated_by_full"
        else:
            self.world.post(monster, messages.Accept(self.id, link))
            self.hated_by_changed()
            return
        self.world.post(monster, messages.Refuse(self.id, link, reason))

    @handles(messages.Clear)
    def _on_clear(self, message: messages.Clear) -> None:
        self.hated_by.release(message.sender, message.link)
        self.hated_by_changed()

    def be_forgotten(self, farewell: type[messages.Farewell]) -> None:
        """H16 and H19: leave every hate table."""
        self.presence.epoch += 1
        for monster, link in self.hated_by.links.items():
            self.world.post(monster, farewell(self.id, link))
        self.hated_by.links.clear()
        self.hated_by_changed()

    def hated_by_changed(self) -> None:
        """A player's state follows this table; a monster's does not."""

    # Hating, which only monsters do

    def provoked(self, source: Source, amount: int, reason: GainReason) -> None: ...

    def soothed(self, source: Source, amount: int) -> None: ...

    def taunted(self, source: Source) -> None: ...

    def stand_down(self, reason: Literal["own_death", "reset"]) -> None:
        """Stop attacking, casting and walking."""
        self.melee.engage(None)
        self.set_target(None)
        self.casting.interrupt()
        self.legs.halt()

    # Acting

    def source(self) -> Source:
        me, body = self.presence, self.body
        extra = body.buffs.extra_damage_percent() if body.buffs else 0
        self.world.launches += 1
        return Source(me.id, me.life, me.epoch, self.world.launches, body.figures(), extra)

    def require_able(self, *unless: Control) -> None:
        if self.presence.state == "dead":
            raise Refusal("dead", f"{self.name} is dead")
        if self.presence.state == "returning":
            raise Refusal("returning", f"{self.name} is going home")
        if control := self.body.buffs.control_among(*unless):
            raise Refusal("controlled", f"{self.name} is {_CONTROLLED[control]}")

    def find_target(self, unit_id: int, side: Literal["enemy", "ally"]) -> Presence:
        me, target = self.presence, self.zone.units.get(unit_id)
        allied = target is not None and target.type.faction == me.type.faction
        if target is None or (target.hidden and (side == "enemy" or not allied)):
            raise Refusal("unknown_target", "there is no such unit here, or it is hidden")
        hostile = target.type.faction in me.type.enemies and target is not me
        if not (hostile if side == "enemy" else allied):
            raise Refusal("invalid_target", f"the target is not an {side}")
        if target.state == "dead":
            raise Refusal("invalid_target", "the target is dead")
        return target

    def apply_own_effect(self, effect: CasterEffect) -> None:
        if isinstance(effect, DropHate):
            self.be_forgotten(messages.Forget)

    def adapt(self) -> None:
        """Stats or controls have changed."""
        if self.body.buffs.control_among("stun", "silence"):
            self.casting.interrupt()
        self.legs.keep_pace()
        self.reconsider()

    def reconsider(self) -> None:
        """Something that bears on attacking has changed."""
        raise NotImplementedError

    def walk(self, goal: Point) -> None:
        self.require_able("stun", "root")
        self.casting.interrupt()
        self.melee.give_way()
        self.legs.walk_to(goal)
        self.reconsider()

    @handles(messages.Nudge)
    def _on_nudge(self, _: messages.Nudge) -> None:
        self.reconsider()

    @handles(commands.Move)
    def _on_move(self, command: commands.Move) -> None:
        self.walk(command.to)

    @handles(orders.CastAny)
    def _on_cast_any(self, order: orders.CastAny) -> None:
        self.casting.begin(order.skill, order.target)

    # Being acted on

    @handles(messages.Impact)
    def _on_impact(self, impact: messages.Impact) -> None:
        impacts.land(self, impact)

    @handles(messages.Dealt)
    def _on_dealt(self, dealt: messages.Dealt) -> None:
        wounds.follow_through(self, dealt)

    @handles(messages.Backlash)
    def _on_backlash(self, backlash: messages.Backlash) -> None:
        wounds.take_backlash(self, backlash)

    @handles(orders.GiveBuff)
    def _on_give_buff(self, order: orders.GiveBuff) -> None:
        self.require_able()
        self.body.apply_buff(order.buff, self.source()._replace(epoch=NO_EPOCH), None)

    @handles(orders.TakeBuff)
    def _on_take_buff(self, order: orders.TakeBuff) -> None:
        self.body.remove_buffs(each for each in self.body.buffs if each.buff.id == order.buff)

    # Dying, rising, moving on and leaving

    @handles(orders.Kill)
    def _on_kill(self, _: orders.Kill) -> None:
        if self.presence.state == "dead":
            raise Refusal("dead", f"{self.name} is already dead")
        health = self.body.health
        health.change(-health.maximum, self.runtime.tick)
        self.die(None)

    def die(self, killer: int | None) -> None:
        me = self.presence
        me.state = "dead"
        me.life += 1
        self.stand_down("own_death")
        self.publish({"ev": "death", "id": self.id, "source": killer})
        self.be_forgotten(messages.Death)
        self.body.remove_buffs(self.body.buffs)
        self.zone.refresh(me)

    @handles(commands.Revive)
    def _on_revive(self, _: commands.Revive) -> None:
        if self.presence.state != "dead":
            raise Refusal("not_dead", f"{self.name} is alive")
        self.rise(self.presence.at)

    def rise(self, at: Point) -> None:
        self.presence.state = "idle"
        self.legs.jump(at)
        hp = self.body.health.maximum
        self.publish({"ev": "revive", "id": self.id, "at": wire_point(*at), "hp": hp})
        self.body.restore()
        self.melee.ready()

    def restart(self) -> None:
        """After a crash: no links, no buffs and nothing in progress."""
        self.presence.life += 1
        self.stand_down("reset")
        self.be_forgotten(messages.Forget)
        self.body.remove_buffs(self.body.buffs)
        self.zone.refresh(self.presence)

    @handles(orders.Relocate)
    def _on_relocate(self, order: orders.Relocate) -> None:
        zone = self.world.zones[order.zone]
        if zone is not self.zone:
            zone.require_free_name(self.name)
        self.casting.interrupt()
        self.be_forgotten(messages.Teleport)
        if zone is self.zone:
            self.teleport(order.to)
        else:
            self.change_zone(zone, order.to)

    def teleport(self, to: Point) -> None:
        self.legs.jump(to)
        self.publish({"ev": "teleport", "id": self.id, "at": wire_point(*to)})

    def change_zone(self, zone: Zone, to: Point) -> None:
        me = self.presence
        self.stand_down("reset")
        me.life += 1
        self.zone.remove(me)
        self.zone = zone
        me.home = me.x, me.y = to
        at = wire_point(*to)
        self.confide({"ev": "zone", "id": me.id, "zone": zone.id, "view": zone.plan.view, "at": at})
        zone.add(me, self.feed)

    @handles(orders.Leave)
    def _on_leave(self, order: orders.Leave) -> None:
        self.leave(order.reason)

    def leave(self, reason: str) -> None:
        self.stand_down("reset")
        self.vanish(reason)

    def vanish(self, reason: str) -> None:
        """The least that takes a unit out of the world, and so safe even after a crash."""
        self.presence.life += 1
        self.report({"ev": "leave", "reason": reason})
        self.be_forgotten(messages.Logout)
        self.zone.remove(self.presence)
        self.world.remove(self)
        if self.feed is not None:
            self.feed.end_reason = reason
        self.stop_now()
