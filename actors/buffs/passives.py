"""Passives: the buffs that a unit has by its definition or its equipment."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from actors.skills.situation import Situation
from combat.compare import same_definition
from combat.damage import CasterSnapshot
from combat.definitions import Buff, UnitType

if TYPE_CHECKING:
    from actors.units.unit import Unit


def give(unit: Unit, buff: Buff, source: CasterSnapshot) -> None:
    """A buff that comes from no skill."""
    unit.vitals.apply_buff(
        Situation(unit.world, source, unit, buff.id).work_out(buff), source, None
    )


def apply(unit: Unit, besides: Container[str] = ()) -> None:
    """Those that it does not have yet."""
    buffs = unit.presence.type.buffs
    for each in [each for each in buffs if (each.buff, unit.id) not in unit.vitals.buffs.active]:
        if each.buff not in besides:
            give(unit, each.definition, unit.source())


def spent(unit: Unit) -> tuple[str, ...]:
    """Those that it has lost, such as a shield that is used up."""
    own = dict.fromkeys(each.buff for each in unit.presence.type.buffs)
    return tuple(buff for buff in own if (buff, unit.id) not in unit.vitals.buffs.active)


def follow_definition(unit: Unit, old: UnitType) -> None:
    """Only a passive that has changed starts afresh. The others stay as they are, spent or not."""
    vitals, new = unit.vitals, unit.presence.type
    before, after = ({each.buff: each for each in kind.buffs} for kind in (old, new))
    kept = [id_ for id_ in before if id_ in after and same_definition(before[id_], after[id_])]
    own = [each for each in vitals.buffs if each.source.id == unit.id and each.buff.id in before]
    vitals.remove_buffs(each for each in own if each.buff.id not in kept and not each.from_aura)
    vitals.refresh()
    if (new.level, new.sheet) != (old.level, old.sheet):
        for active in (each for each in own if each in vitals.buffs):
            active.source = unit.source()
            situation = Situation(unit.world, active.source, unit, active.buff.id)
            active.buff = situation.work_out(active.buff)
        vitals.refresh()
    if unit.presence.in_play:
        apply(unit, besides=kept)
