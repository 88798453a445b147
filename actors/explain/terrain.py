"""What walls and doors keep a unit from doing, in words."""

from collections.abc import Iterator

from actors.explain.wording import Line, line, seconds
from actors.monsters.cut_off import can_reach
from actors.units.unit import Unit
from actors.zone.presence import Presence
from combat.relations import ENEMIES, relation

_MOST_NAMED = 5


def way_lines(unit: Unit, other: Presence) -> Iterator[Line]:
    """Nothing if it can both see the other and walk to it."""
    me, ground = unit.presence, unit.zone.ground
    if obstacle := ground.obstacle(me.at, other.at):
        yield line(f"{me.name} cannot see {other.name}: {obstacle}", "T3")
    if not can_reach(unit, other):
        cause = "a door is shut" if ground.joined(me.at, [other.at]) else "no path leads there"
        yield line(f"{me.name} cannot reach {other.name}: {cause}", "T10")
    if unit.hate and (cut_off := unit.hate.cut_off) and cut_off.target == other.id:
        left = seconds(cut_off.give_up_tick - unit.runtime.tick)
        evades = "" if cut_off.has_hit else "evades those whom it cannot reach, and "
        yield line(f"{me.name} {evades}drops {other.name} after {left} more without a hit", "T10")


def terrain_lines(unit: Unit) -> list[Line]:
    """About its target, or if it has none, about the enemies that only a wall hides from it."""
    me, zone = unit.presence, unit.zone
    if zone.ground.open or not me.in_play:
        return []
    if unit.target in zone.units:
        return list(way_lines(unit, zone.units[unit.target]))
    hidden = [
        other
        for other in (zone.grid.near(me.x, me.y, me.type.sight) if me.type.aggressive else ())
        if relation(me, other) in ENEMIES
        and other.in_play
        and not zone.ground.sees(me.at, other.at)
    ]
    return [next(way_lines(unit, other)) for other in hidden[:_MOST_NAMED]]
