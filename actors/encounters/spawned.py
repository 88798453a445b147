"""A monster that an encounter's tree has spawned. It has no owner, and never respawns."""

from __future__ import annotations

from actors.monsters.monster import Monster
from actors.runtime.dispatch import handles
from actors.skills.messages import NO_EVENT, CombatEvent
from actors.zone.zone import Zone
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND

_CORPSE_TICKS = 2 * TICKS_PER_SECOND


class Spawned(Monster):
    def die(self, killer: int | None, cause: CombatEvent = NO_EVENT) -> None:
        super().die(killer, cause)
        self.set_alarm("respawn", self.runtime.tick + _CORPSE_TICKS)

    @handles("respawn")
    def _respawn(self) -> None:
        self.leave("dismissed")

    def restart(self) -> None:
        if self.presence.state == "dead":
            self.leave("internal error")
        else:
            super().restart()

    def change_zone(self, zone: Zone, to: Point) -> None:
        self.leave("dismissed")
