"""A player's actor, which carries out one client's commands and answers them."""

from typing import Any

from actors import describe, orders
from actors.dispatch import handles
from actors.unit import Unit
from combat.geometry import Point, to_edge
from protocol import commands
from protocol.errors import Refusal, unknown
from protocol.values import MAX_COORDINATE


class Player(Unit):
    def on_start(self) -> None:
        if self.feed is not None:
            self.feed.push(describe.welcome(self))
        super().on_start()

    def on_receive(self, message: Any) -> Refusal | None:
        if not isinstance(message, commands.Command):
            return super().on_receive(message)
        self.report({"ev": "command", "op": message.op})
        refusal = super().on_receive(message)
        self._answer(message, refusal)
        return refusal

    def on_crash(self, message: object, error: Exception) -> None:
        if isinstance(message, commands.Command):
            self._answer(message, Refusal("internal", "the server failed on this command"))
        super().on_crash(message, error)

    def _answer(self, command: commands.Command, refusal: Refusal | None) -> None:
        if self.feed is not None:
            self.feed.answer(command.ref, refusal)

    def wake(self, alarm: str) -> None:
        if alarm == "linger":
            self.leave("logout")
        else:
            super().wake(alarm)

    def hated_by_changed(self) -> None:
        if self.presence.in_play:
            self.set_state("combat" if self.hated_by.links else "idle")

    def reconsider(self) -> None:
        melee = self.melee
        if melee.pursuit is None:
            return
        if not melee.quarry_is_fair():
            melee.engage(None)
            self.set_target(None)
            return
        if melee.chases and not self.presence.near(
            melee.pursuit.quarry, self.zone.views.vanish_metres
        ):
            melee.chases = False
        melee.act()

    def walk(self, goal: Point) -> None:
        self.require_able("stun", "root")
        self.melee.chases = False
        super().walk(goal)

    def restart(self) -> None:
        super().restart()
        if self.body.figures().hp:
            self.settle_in()
        elif self.presence.state != "dead":
            self.die(None)

    @handles(commands.Steer)
    def _on_steer(self, command: commands.Steer) -> None:
        if any(command.direction):
            self.walk(to_edge(self.presence.at, command.direction, MAX_COORDINATE))
        else:
            self.melee.chases = False
            self.legs.halt()

    @handles(commands.Stop)
    def _on_stop(self, _: commands.Stop) -> None:
        self.stop_acting()

    @handles(commands.Attack)
    def _on_attack(self, command: commands.Attack) -> None:
        self.require_able()
        target = self.find_target(command.target, "enemy")
        self.melee.engage(target, chase=command.chase)
        self.set_target(target.id)
        self.retinue.sic(target.id, target.epoch, attack=True)
        self.reconsider()

    @handles(commands.Cast)
    def _on_cast(self, command: commands.Cast) -> None:
        skills = self.presence.type.skills
        if command.skill not in skills:
            raise Refusal("unknown_skill", unknown("skill", command.skill, skills))
        self.casting.begin(skills[command.skill], command.target, command.at)

    @handles(orders.Redefine)
    def _on_redefine(self, order: orders.Redefine) -> None:
        if order.spawn is not None:
            self.become(order.spawn.type, self.presence.team)
        if self.feed is not None:
            self.feed.push({"ev": "reload", **describe.kit(self)})

    @handles(orders.ConnectionLost)
    def _on_connection_lost(self, _: orders.ConnectionLost) -> None:
        """H16. Nobody reads the feed any more, so it must stop growing."""
        self.zone.views.remove_observer(self.presence)
        self.feed = None
        self.legs.halt()
        self.set_alarm("linger", self.runtime.tick + self.world.content.linger_ticks)
