"""A unit's side of being hated: which monsters have it in their tables (H2)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors import messages
from actors.runtime.dispatch import handles
from combat.hate.changes import RefusalReason
from combat.hate.hated_by import HatedBy

if TYPE_CHECKING:
    from actors.units.unit import Unit


class Haters(HatedBy):
    """The hated-by table, with the mail that keeps it in step with the monsters' own."""

    __slots__ = ("_unit",)

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit.presence.type.hate.table_size)
        self._unit = unit

    @handles(messages.Establish)
    def _on_establish(self, message: messages.Establish) -> None:
        unit, (monster, link, epoch) = self._unit, message
        state = unit.presence.state
        reason: RefusalReason
        if state == "dead" or state == "returning":
            reason = state
        elif epoch != unit.presence.epoch:
            reason = "gone"
        elif not self.admit(monster, link):
            reason = "hated_by_full"
        else:
            unit.world.post(monster, messages.Accept(unit.id, link))
            unit.hated_by_changed()
            return
        unit.world.post(monster, messages.Refuse(unit.id, link, reason))

    @handles(messages.Clear)
    def _on_clear(self, message: messages.Clear) -> None:
        self.release(message.sender, message.link)
        self._unit.hated_by_changed()

    def leave_all(self, farewell: type[messages.Farewell]) -> None:
        unit = self._unit
        unit.presence.epoch += 1
        for monster, link in self.links.items():
            unit.world.post(monster, farewell(unit.id, link))
        self.links.clear()
        unit.hated_by_changed()
