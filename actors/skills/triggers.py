"""Buffs that react: on a hit, on being hit, on a kill and on expiry.

They cannot loop. Whatever a trigger launches is one step deeper than what set it off. Hits fire
triggers only at depth 0, and kills and expiries only up to MAX_DEPTH.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.skills.delivery import release
from actors.skills.messages import Cast
from actors.zone.presence import Presence
from combat.buffs import ActiveBuff
from combat.damage import CasterSnapshot, roll
from combat.definitions import TriggerEvent

if TYPE_CHECKING:
    from actors.units.unit import Unit

MAX_DEPTH = 3


def fire(unit: Unit, on: TriggerEvent, other: int, other_life: int, depth: int) -> None:
    """`other` is the unit that was hit or killed, or that did the hitting."""
    if depth >= (MAX_DEPTH if on == "kill" else 1):
        return
    buffs = unit.vitals.buffs
    watching = [active for active in buffs.active.values() if active.buff.triggers]
    if not watching:
        return
    presence = unit.zone.units.get(other)
    if presence is not None and presence.life != other_life and presence.state != "dead":
        presence = None
    for active in watching:
        if active in buffs:
            _fire(unit, active, on, presence, depth + 1, None)


def expire(unit: Unit, active: ActiveBuff) -> None:
    """Like a period, an expiry is the work of the buff's caster."""
    depth = active.source.depth + 1
    if depth <= MAX_DEPTH:
        _fire(unit, active, "expire", unit.presence, depth, active.source._replace(depth=depth))


def _fire(
    unit: Unit,
    active: ActiveBuff,
    on: TriggerEvent,
    other: Presence | None,
    depth: int,
    source: CasterSnapshot | None,
) -> None:
    now = unit.runtime.tick
    for index, trigger in enumerate(active.buff.triggers):
        aim = unit.presence if trigger.skill.targets == "self" else other
        if trigger.on != on or aim is None or not unit.presence.in_play:
            continue
        if now >= active.ready_ticks.get(index, 0) and roll(trigger.chance, unit.world.rng):
            active.ready_ticks[index] = now + trigger.cooldown_ticks
            unit.report({"ev": "trigger", "buff": active.buff.id, "on": on})
            cast = Cast.aimed(trigger.skill, aim)
            cast.depth = depth
            release(unit, cast, source)
