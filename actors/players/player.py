"""A player's actor, which carries out one client's commands and answers them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from actors import messages
from actors.buffs import passives, saved, states
from actors.players import revival, travel
from actors.players.character import (
    Arrival,
    Character,
    character_of,
    take_on,
)
from actors.runtime.dispatch import handles
from actors.skills.messages import NO_EVENT, CombatEvent
from actors.units import client_state, orders
from actors.units.unit import Unit
from actors.zone import layout
from actors.zone.interest import Outbox
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.definitions import UnitType
from combat.loadout import Loadout, outfit
from combat.space.geometry import Point, to_edge
from protocol import commands
from protocol.errors import Refusal, unknown
from protocol.values import MAX_COORDINATE

if TYPE_CHECKING:
    from actors.units.context import WorldContext

# Why an outbox closes: its player goes on in another zone, or another client has the player.
MOVED, REPLACED = "moved", "replaced"


class Player(Unit):
    def __init__(
        self,
        world: WorldContext,
        zone: Zone,
        presence: Presence,
        outbox: Outbox | None,
        arrival: Arrival | None = None,
    ) -> None:
        super().__init__(world, zone, presence, outbox)
        as_spawned = Loadout(presence.type.id, party=presence.party)
        self.loadout = arrival.character.loadout if arrival else as_spawned
        self.guest = arrival is not None and arrival.character.guest
        self._arrival = arrival
        self._bound_for: Character | None = None
        self._taunter: int | None = None
        # Which terrain its client last asked for, and when it may ask for that again.
        self._terrain_sent: tuple[str | None, int] = None, 0
        # While it is dead: when it may rise by its own command.
        self.revive_tick = 0

    @property
    def role(self) -> str:
        return "guest" if self.guest else "player"

    def on_start(self) -> None:
        arrival, self._arrival, zone = self._arrival, None, self.zone
        if arrival is not None:
            take_on(self, arrival.character)
        if arrival is not None and arrival.travelling:
            self.send_private(client_state.zone_entered(self))
        elif self.outbox is not None:
            self.outbox.push(client_state.welcome(self, self.outbox.resume_key))
        zone.add(self.presence, self.outbox)
        self._tell_situation()
        saved.unpack(self, arrival.character.buffs if arrival else ())
        if self.presence.in_play:
            passives.apply(self, besides=arrival.character.spent_passives if arrival else ())
            self.start_resting()

    def on_dead_letter(self, message: object) -> None:
        if isinstance(message, orders.Resume):
            message.outbox.end_reason = "logout"
        super().on_dead_letter(message)

    def on_receive(self, message: Any) -> Refusal | None:
        if not isinstance(message, commands.Command):
            # Not super(), which before Python 3.12 costs as much as a short handler.
            return Unit.on_receive(self, message)
        if self.world.trace.listeners:
            self.report({"ev": "command", "op": message.op})
        refusal = Unit.on_receive(self, message)
        if refusal is not None or message.ref is not None:
            self._answer(message, refusal)
        return refusal

    def on_crash(self, message: object, error: Exception) -> None:
        if isinstance(message, commands.Command):
            self._answer(message, Refusal("internal", "the server failed on this command"))
        elif isinstance(message, orders.Resume) and self.outbox is not message.outbox:
            self._switch_outbox(message.outbox)
        super().on_crash(message, error)

    def _answer(self, command: commands.Command, refusal: Refusal | None) -> None:
        if self.outbox is not None:
            self.outbox.answer(command.ref, refusal)

    @handles("linger")
    def _on_linger_over(self) -> None:
        self.leave("logout")

    def hated_by_changed(self) -> None:
        if self.presence.in_play:
            self.set_state("combat" if self.hated_by.links else "idle")

    def update_combat(self) -> None:
        auto_attack = self.auto_attack
        if self.presence.controlled or self._taunter is not None:
            self._follow_taunt()
        if auto_attack.watch is None:
            return
        if not auto_attack.has_target():
            auto_attack.engage(None)
            self.set_target(None)
            return
        if (
            auto_attack.chases
            and self._taunter is None
            and not self.presence.near(auto_attack.watch.target, self.zone.interest.vanish_metres)
        ):
            auto_attack.chases = False
        auto_attack.act()

    def _follow_taunt(self) -> None:
        """A taunted player chases its taunter. Afterwards it swings on, but chases no more."""
        other = states.taunter(self) if self.presence.in_play else None
        if (other and other.id) == self._taunter:
            return
        self._taunter = other.id if other else None
        self.movement.halt()
        self.auto_attack.chases = False
        if other is not None:
            self.auto_attack.engage(other, chase=True)
            self.set_target(other.id)

    def break_off(self) -> None:
        self.auto_attack.engage(None)
        self.set_target(None)
        self._taunter = None

    def walk(self, goal: Point, *, slides: bool = False) -> None:
        if self.auto_attack.chases:
            self.require_able("move")
            self.auto_attack.chases = False
        Unit.walk(self, goal, slides=slides)

    def restart(self) -> None:
        super().restart()
        if self.presence.state == "dead":
            self.vitals.health.fill(0, self.runtime.tick)
        elif not self.vitals.figures().hp:
            self.die(None)
        self.vitals.refresh()
        if self.presence.in_play:
            self.on_spawned()

    def show_afresh(self) -> None:
        super().show_afresh()
        if self.outbox is not None:
            self._welcome(self.outbox)

    @handles(commands.Move)
    def _on_move(self, command: commands.Move) -> None:
        # Decoding has checked the widest bounds.
        if self.world.max_coordinate < MAX_COORDINATE:
            self._require_in_bounds(command.to)
        self.walk(command.to if self.zone.ground.open else self.end_of_path(command.to))

    def _require_in_bounds(self, point: Point) -> None:
        limit, (x, y) = self.world.max_coordinate, point
        if not (-limit <= x <= limit and -limit <= y <= limit):
            raise Refusal("bad_value", f"coordinates go from -{limit} to {limit}")

    @handles(commands.Steer)
    def _on_steer(self, command: commands.Steer) -> None:
        if any(command.direction):
            at = self.presence.at
            edge = max(self.world.max_coordinate, abs(at[0]), abs(at[1]))
            self.walk(to_edge(at, command.direction, edge), slides=True)
        elif self._taunter is None:
            self.auto_attack.chases = False
            self.movement.halt()

    @handles(commands.Terrain)
    def _on_terrain(self, _: commands.Terrain) -> None:
        answer, key, now = layout.answer(self.zone), layout.key(self.zone), self.runtime.tick
        last_key, ready_tick = self._terrain_sent
        if key == last_key and now < ready_tick:
            raise Refusal("rate_limited", "this terrain is large, and has only just been sent")
        self._terrain_sent = key, now + len(answer) // layout.BYTES_PER_TICK
        if self.outbox is not None:
            self.outbox.append(answer)

    @handles(commands.Stop)
    def _on_stop(self, _: commands.Stop) -> None:
        if self.prevented("command"):
            self.require_able("command")
        self.stop_acting()

    @handles(commands.Attack)
    def _on_attack(self, command: commands.Attack) -> None:
        self.require_able("command")
        target = self.find_target(command.target, "enemy", self.vitals.sheet.stats["attack_range"])
        self.auto_attack.engage(target, chase=command.chase)
        self.set_target(target.id)
        self.summons.engage(target.id, target.epoch, attack=True)
        self.update_combat()

    @handles(commands.Cast)
    def _on_cast(self, command: commands.Cast) -> None:
        skills = self.presence.type.skills
        if command.skill not in skills:
            raise Refusal("unknown_skill", unknown("skill", command.skill, skills))
        if command.at is not None:
            self._require_in_bounds(command.at)
        self.casting.begin(skills[command.skill], command.target, command.at)

    @handles(orders.Redefine)
    def _on_redefine(self, order: orders.Redefine) -> None:
        self._outfit(None if order.spawn is None else order.spawn.type)

    @handles(orders.Refit)
    def _on_refit(self, order: orders.Refit) -> None:
        base = self.world.content.units.get(self.loadout.unit)
        if base is None or base.kind != "player":
            raise Refusal("unknown_unit", f"{self.name}'s unit is no longer in the content")
        self.loadout = order.loadout
        self._outfit(base)

    def _outfit(self, base: UnitType | None) -> None:
        if base is not None:
            self.redefine(outfit(base, self.loadout, self.world.content), self.presence.team)
        if self.outbox is not None:
            level = self.presence.type.level
            self.outbox.push({"ev": "reload", "level": level, **client_state.kit(self)})

    @handles(orders.Resume)
    def _on_resume(self, order: orders.Resume) -> None:
        self._switch_outbox(order.outbox)
        self._welcome(order.outbox)
        # The keys that steered it are not held on the new connection.
        if not self.auto_attack.chases:
            self.movement.halt()

    def _switch_outbox(self, outbox: Outbox) -> None:
        self.zone.interest.remove_observer(self.presence)
        if self.outbox is not None:
            self.outbox.clear()
            self.outbox.end_reason = REPLACED
        self.cancel_alarm("linger")
        self.outbox, self._terrain_sent = outbox, (None, 0)

    def _welcome(self, outbox: Outbox) -> None:
        """The client starts its view afresh."""
        me, interest = self.presence, self.zone.interest
        interest.remove_observer(me)
        outbox.push(client_state.welcome(self, outbox.resume_key))
        interest.add_viewer(me, outbox)
        interest.update(me)
        self._tell_situation()

    def _tell_situation(self) -> None:
        """What a client that is new to the zone has missed."""
        if self.outbox is not None:
            for encounter in self.world.encounters.get(self.zone.id, {}).values():
                if encounter.state != "ready":
                    self.outbox.push(encounter.event())
            revival.tell_terms(self)
            self.zone.fields.introduce(self.presence, self.runtime.tick, afresh=True)

    def die(self, killer: int | None, cause: CombatEvent = NO_EVENT) -> None:
        self.revive_tick = self.runtime.tick + self.zone.plan.revive.after_ticks
        super().die(killer, cause)
        revival.tell_terms(self)

    @handles(commands.Revive)
    def _on_revive(self, _: commands.Revive) -> None:
        revival.revive(self)

    @handles(messages.PortalEntered)
    def _on_portal_entered(self, _: messages.PortalEntered) -> None:
        travel.take_portal(self)

    def change_zone(self, zone: Zone, to: Point) -> None:
        super().change_zone(zone, to)
        self._tell_situation()

    @handles(orders.Depart)
    def depart(self, order: orders.Depart) -> None:
        self.interrupt()
        self.leave_hate_tables(messages.Teleport)
        self._bound_for = replace(character_of(self, all_buffs=True), zone=order.zone, at=order.to)
        self.leave_combat("reset")
        self.vitals.clear_buffs()
        self.despawn(MOVED)

    def despawn(self, reason: str) -> None:
        super().despawn(reason)
        for listener in self.world.departure_listeners:
            listener(self._bound_for or character_of(self), reason)

    @handles(orders.ConnectionLost)
    def _on_connection_lost(self, _: orders.ConnectionLost) -> None:
        """The player lingers, and then logs out (H16). Nobody reads its outbox, so that goes."""
        self.zone.interest.remove_observer(self.presence)
        self.outbox = None
        self.movement.halt()
        self.set_alarm("linger", self.runtime.tick + self.world.content.linger_ticks)
