"""A summoned monster or a pet. It never respawns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors import messages
from actors.buffs import states
from actors.monsters.cut_off import PATIENCE_TICKS
from actors.monsters.monster import Monster
from actors.runtime.dispatch import handles
from actors.skills.messages import NO_EVENT, CombatEvent
from actors.zone.awareness import drop_member
from actors.zone.presence import Presence
from actors.zone.zone import Zone
from combat.effects import Summon
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit

_CORPSE_TICKS = 2 * TICKS_PER_SECOND


class Summoned(Monster):
    def __init__(self, world: WorldContext, zone: Zone, presence: Presence, how: Summon) -> None:
        super().__init__(world, zone, presence)
        self._how = how
        # Whether it is a pet that has no way to its owner.
        self._parted = False

    def on_start(self) -> None:
        self.zone.summoned.setdefault(self.presence.master, {})[self.id] = self.presence
        super().on_start()
        if self._how.ticks is not None:
            self.set_alarm("dismiss", self.runtime.tick + self._how.ticks)
        self.update_combat()

    @handles("dismiss")
    def _on_time_up(self) -> None:
        # What a corpse has summoned would go with it.
        if self.presence.state == "dead" and self.summons.members:
            self.set_alarm("dismiss", self.runtime.tick + _CORPSE_TICKS)
        else:
            self.leave("dismissed")

    def on_sides_changed(self, message: messages.SidesChanged) -> None:
        """It is on its summoner's side."""
        if message.sender == self.presence.owner and (owner := self.zone.units.get(message.sender)):
            if self.own_side is not None:
                self.own_side = owner.type.side
            side = self.presence.type.side if self.own_side else owner.type.side
            states.take_side(self, side, owner.party)
        super().on_sides_changed(message)

    @property
    def resets(self) -> bool:
        """A pet keeps its wounds and its buffs, as its owner does."""
        return not self._how.pet and super().resets

    def _drop_idle_target(self) -> None:
        if self.table.target and self._owner_fights(self.table.target.unit):
            self.table.restart_idle_count()
            self.update_combat()
        else:
            super()._drop_idle_target()

    def _end_holds(self) -> None:
        """It stays on what its owner has attacked, for as long as that is its owner's target."""
        hold, owner = self.table.hold_in_force, self._owner()
        if hold and hold.kind == "fixate" and owner and owner.target == hold.entry.unit:
            self.table.hold(hold.entry.unit, "fixate", self.table.rules.idle_ticks)
        super()._end_holds()

    def _owner(self) -> Unit | None:
        leader = self.leader()
        return self.world.peek(leader.id) if leader else None

    def _owner_fights(self, enemy: int) -> bool:
        owner = self._owner()
        return owner is not None and (owner.target == enemy or enemy in owner.hated_by.links)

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
        """A pet is at home wherever it stands."""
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

    def die(self, killer: int | None, cause: CombatEvent = NO_EVENT) -> None:
        if (owner := self.leader()) is not None:
            for monster in self.hated_by.links:
                self.world.post(monster, messages.PetFell(self.id, owner.id))
        super().die(killer, cause)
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
        if self.id in self.zone.summoned.get(self.presence.master, ()):
            drop_member(self.zone.summoned, self.presence.master, self.id)
        if self.presence.owner is not None:
            self.world.tell(self.presence.owner, messages.Fallen(self.id))
