"""A unit's side of auras: it has an aura's buff whenever it is inside and not immune."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.buffs import on_the_wire
from actors.skills.situation import Situation

if TYPE_CHECKING:
    from actors.units.unit import Unit


def follow_auras(unit: Unit) -> None:
    """Bring the unit's buffs into line with the auras that it is in, all in one change."""
    vitals, me, auras = unit.vitals, unit.presence, unit.zone.auras
    news = auras.take_news(me)
    owed = {(aura.gives.buff, owner.id): aura for aura, owner in auras.around(me) if me.in_play}
    active = vitals.buffs.active
    vitals.remove_buffs(each for key, each in active.items() if each.from_aura and key not in owed)
    new = []
    for key, aura in owed.items():
        if (owner := unit.world.peek(key[1])) is None:
            continue
        if key not in active:
            source, buff = owner.source(), aura.gives.definition
            buff = Situation(unit.world, source, unit, buff.id).work_out(buff)
            new.append(vitals.take_from_aura(buff, source, is_news=key in news))
        # A copy that the owner has also cast stands in for the aura's until it ends.
        elif active[key].from_aura and active[key].source.epoch != owner.presence.epoch:
            # The owner has been forgotten since. What its aura does from now on counts again.
            active[key].source = owner.source()
    if taken := [each for each in new if each and each in vitals.buffs]:
        on_the_wire.announce_from_auras(unit, taken)
        vitals.refresh()
