"""A summoned monster or a pet. It follows every hate rule, but never respawns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors import messages
from actors.runtime.dispatch import handles
from actors.units.cut_off import PATIENCE_TICKS
from actors.units.monster import Monster
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.effects import Summon
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.units.context import WorldContext

_CORPSE_TICKS = 2 * TICKS_PER_SECOND


class Summoned(Monster):
    def __init__(self, world: WorldContext, zone: Zone, presence: Presence, how: Summon) -> None:
        super().__init__(world, zone, presence)
        self._how = how
        # Whether it is a pet that has no way to its owner.
        self._parted = False

    def on_start(self) -> None:
        super().on_start()
        if self._how.ticks is not None:
            self.set_alarm("dismiss", self.runtime.tick + self._how.ticks)
        self.update_combat()

    @handles("dismiss")
    def _on_time_up(self) -> None:
        self.leave("dismissed")

    def leader(self) -> Presence | None:
        owner = self.presence.owner
        return self.zone.units.get(owner) if self._how.pet and owner is not None else None

    def update_combat(self) -> None:
        if leader := self.leader():
            self.movement.set_home(leader.at)
            self._check_parted(leader)
        super().update_combat()

    def _check_parted(self, leader: Presence) -> None:
        me = self.presence
        parted = me.in_play and not self.zone.ground.reachable(me.at, leader.at, 0)
        if parted and not self._parted:
            self.set_alarm("rejoin", self.runtime.tick + PATIENCE_TICKS)
        self._parted = parted

    @handles("rejoin")
    def _rejoin(self) -> None:
        """A pet that has had no way to its owner for too long is put beside it (T10)."""
        if leader := self.leader():
            self._check_parted(leader)
            if self._parted:
                self._parted = False
                self.teleport(leader.at)
                self.update_combat()

    def is_home(self) -> bool:
        """A pet resets where it stands, and then follows its owner again."""
        return self._how.pet or super().is_home()

    def on_spawned(self) -> None:
        super().on_spawned()
        self.update_combat()

    @handles(messages.Engage)
    def _on_engage(self, message: messages.Engage) -> None:
        _, enemy, epoch, attack = message
        if self.hate.can_hate(enemy, epoch):
            self.table.gain(enemy, epoch, int(attack), "owner")
            if attack:
                self.table.hold(enemy, "fixate", self.table.rules.idle_ticks)
            self.update_combat()

    def die(self, killer: int | None) -> None:
        super().die(killer)
        self.cancel_alarm("respawn")
        self.set_alarm("dismiss", self.runtime.tick + _CORPSE_TICKS)
        self._tell_owner()

    def restart(self) -> None:
        self.leave("internal error")

    def change_zone(self, zone: Zone, to: Point) -> None:
        self.leave("dismissed")

    def despawn(self, reason: str) -> None:
        # A dead one too, which may have crashed before it had told its owner.
        self._tell_owner()
        super().despawn(reason)

    def _tell_owner(self) -> None:
        if self.presence.owner is not None:
            self.world.tell(self.presence.owner, messages.Fallen(self.id))
