"""The buffs that go with a player out of the world: all on a hand-off, and some on a logout."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from actors.buffs import on_the_wire
from actors.skills.situation import Situation
from actors.units.kill_credit import Credit
from combat.buffs import ActiveBuff
from combat.damage import NO_EPOCH, CasterSnapshot
from combat.formula import StatSnapshot
from combat.formula.variables import values_of, with_values
from combat.modifiers import Group, Groups
from combat.states import RESTRAINTS
from combat.stats import Sheet
from combat.ticks import TICKS_PER_SECOND, to_seconds

if TYPE_CHECKING:
    from actors.units.unit import Unit


@dataclass(frozen=True, slots=True)
class SavedCaster:
    """Another unit that cast a buff, with the figures that its periods and triggers read."""

    name: str
    credit: Credit
    unit: str
    faction: str
    level: int
    hp: int
    mana: int
    stats: dict[str, float]
    groups: dict[str, Group]
    terms: dict[str, tuple[float, float]]
    resources: dict[str, int]


@dataclass(frozen=True, slots=True)
class CarriedBuff:
    id: str
    level: int
    stacks: int
    shield: int
    seconds: float | None
    # Whether it is still there after a logout, and not only after a hand-off.
    outlasts_logout: bool = False
    passive: bool = False
    hostile: bool = False
    # None for the player's own.
    caster: SavedCaster | None = None
    skill: str | None = None
    # The seconds until its next period.
    period: float | None = None
    # What its formulas came to, and how often each of its triggers has fired.
    values: tuple[float, ...] = ()
    uses: tuple[tuple[int, int], ...] = ()


def pack(unit: Unit) -> tuple[CarriedBuff, ...]:
    """What an aura gives stays with the aura."""
    packed = ((each, _pack(unit, each)) for each in unit.vitals.buffs if not each.from_aura)
    return tuple(saved for active, saved in packed if not (saved.passive and _is_as_new(active)))


def _is_as_new(active: ActiveBuff) -> bool:
    timed = active.end != math.inf or active.next_period != math.inf
    return (active.stacks, active.shield) == (1, active.buff.shield) and not (timed or active.uses)


def _pack(unit: Unit, active: ActiveBuff) -> CarriedBuff:
    buff, own = active.buff, active.source.id == unit.id

    def seconds_until(moment: float) -> float | None:
        return None if moment == math.inf else to_seconds(moment - unit.runtime.tick)

    passive = own and any(each.buff == buff.id for each in unit.presence.type.buffs)
    burden = active.hostile or not buff.states.isdisjoint(RESTRAINTS | {"slow"})
    return CarriedBuff(
        id=buff.id,
        level=buff.level,
        stacks=active.stacks,
        shield=active.shield,
        seconds=seconds_until(active.end),
        outlasts_logout=passive or burden or "logout" in buff.keeps,
        passive=passive,
        hostile=active.hostile,
        caster=None if own else _pack_caster(unit, active.source),
        skill=active.skill,
        period=seconds_until(active.next_period),
        values=values_of(buff),
        uses=tuple(active.uses.items()),
    )


def _pack_caster(unit: Unit, source: CasterSnapshot) -> SavedCaster:
    world, figures, sheet = unit.world, source.figures, source.figures.sheet
    return SavedCaster(
        name=world.trace.name(source.id),
        credit=world.credit(source.id),
        unit=source.type.id,
        faction=source.type.faction,
        level=figures.level,
        hp=figures.hp,
        mana=figures.mana,
        stats=dict(sheet.stats),
        groups=dict(sheet.groups),
        terms=dict(sheet.terms),
        resources=dict(figures.resources),
    )


def unpack(unit: Unit, carried: tuple[CarriedBuff, ...]) -> None:
    """It passes over a buff that the content no longer has, or would not leave on this unit."""
    vitals, known, now = unit.vitals, unit.world.content.buffs, unit.runtime.tick
    passives, restored = {each.buff for each in unit.presence.type.buffs}, []
    for each in carried:
        buff = known.get((each.id, each.level)) or known.get((each.id, 1))
        if buff is None or (each.passive and each.id not in passives):
            continue
        if not unit.presence.in_play and "death" not in buff.keeps:
            continue
        source = unit.source() if each.caster is None else _unpack_caster(unit, each.caster)
        if each.passive or len(each.values) != len(buff.variables):
            buff = Situation(unit.world, source, unit, buff.id).work_out(buff)
        else:
            buff = with_values(buff, each.values)
        # Copies from two visits of one caster become one, which lasts as long as the longer.
        twin = vitals.buffs.active.get((buff.id, source.id))
        twins_end = twin.end if twin else 0
        active = vitals.buffs.apply(buff, source, each.skill, each.seconds, now, each.stacks)
        active.end = max(active.end, twins_end)
        active.shield = min(each.shield, active.shield)
        active.hostile, active.uses = each.hostile, dict(each.uses)
        if each.period is not None and buff.period_seconds is not None:
            active.next_period = now + each.period * TICKS_PER_SECOND
        restored.append(active)
    for active in restored:
        on_the_wire.announce(unit, active)
    if restored:
        vitals.refresh()


def _unpack_caster(unit: Unit, saved: SavedCaster) -> CasterSnapshot:
    """A caster that is here still owns the buff, so that its next cast adds to the stacks."""
    world, me, here = unit.world, unit.presence, unit.zone.names.get(saved.name)
    sheet = Sheet({**me.type.sheet.stats, **saved.stats}, Groups(saved.groups), saved.terms)
    figures = StatSnapshot(sheet, saved.hp, saved.mana, saved.level, me.at, 0, saved.resources)
    launch = world.next_launch()
    if here is not None and here.type.id == saved.unit:
        who, life, master, kind = here.id, here.life, here.master, here.type
    else:
        who = master = world.absent(saved.name, saved.credit)
        life, kind = 0, world.content.units.get(saved.unit, me.type)
        kind = kind if kind.faction == saved.faction else replace(kind, faction=saved.faction)
    return CasterSnapshot(who, life, NO_EPOCH, launch, kind, figures, 0, master, launch, 0)
