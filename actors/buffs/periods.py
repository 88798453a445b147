"""Runs the periods of a unit's buffs, and ends those whose time is up (N9)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.buffs import triggers
from actors.skills.messages import Impact
from combat.buffs import ActiveBuff

if TYPE_CHECKING:
    from actors.units.unit import Unit

# A period runs once for each stack. Runs beyond this many, on one unit, wait for the next tick.
MAX_RUNS_PER_TICK = 256


def run_due(unit: Unit) -> None:
    vitals, now = unit.vitals, unit.runtime.tick
    buffs, room = vitals.buffs, MAX_RUNS_PER_TICK
    for active in list(buffs):
        while room and active in buffs and (active.runs_owed or _begin_period(active, now)):
            room -= _run(unit, active, room)
    if not room:
        vitals.periods_wait_until = now + 1
    expired = [active for active in buffs if active.expired(now)]
    vitals.remove_buffs(expired)
    for active in expired:
        triggers.expire(unit, active)
    vitals.set_buff_alarm()


def _begin_period(active: ActiveBuff, now: int) -> bool:
    due = active.take_period(now)
    if due and active.buff.effects:
        active.runs_owed = active.stacks
    return due


def _run(unit: Unit, active: ActiveBuff, room: int) -> int:
    """Returns how many runs it has made. Each period is a blow of its own."""
    runs, buff, me = min(active.runs_owed, room), active.buff, unit.presence
    if not runs:
        return 0
    active.runs_owed -= runs
    source = active.source._replace(blow=unit.world.next_launch())
    period = Impact(
        source.id, me.life, source, active.skill, buff.effects, False, None, buff=buff.id
    )
    unit.runtime.charge(runs - 1)
    for _ in range(runs):
        if active in unit.vitals.buffs:
            unit.receive(period)
    return runs
