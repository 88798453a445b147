"""Shortens each further buff of one tag on one unit, as `rules.diminish` says (S7)."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from actors.tracing.decisions import Decision
from combat.definitions import Buff

if TYPE_CHECKING:
    from actors.units.unit import Unit


class Streak(NamedTuple):
    """The buffs of one tag that a unit has had in a row."""

    length: int
    # When the latest of them ended. While one is still on the unit, the streak goes on anyway.
    end_tick: int


def shorten(unit: Unit, buff: Buff, seconds: float, source: int) -> float:
    """Count the buff, and return how long it lasts. One with no time at all is not counted."""
    rules, vitals, now = unit.world.content.diminish, unit.vitals, unit.runtime.tick
    lengths = {}
    for tag in sorted(buff.tags & rules.keys()):
        length, end_tick = vitals.streaks.get(tag, (0, 0))
        goes_on = now < end_tick + rules[tag].reset_ticks or has_one(unit, tag)
        lengths[tag] = length = length if goes_on else 0
        percent = rules[tag].percents[min(length, len(rules[tag].percents) - 1)]
        if percent != 100:
            template = "{0} lasts {1}% of {2} s, as {3} number {4} in a row on {target}"
            shown = buff.id, percent, seconds, tag, length + 1
            unit.world.trace.decided(Decision(source, unit.id, buff.id, "S7", template, shown))
        seconds *= percent / 100
    if seconds > 0:
        vitals.streaks = {**vitals.streaks, **{t: Streak(n + 1, now) for t, n in lengths.items()}}
    return seconds


def note_end(unit: Unit, buff: Buff) -> None:
    vitals, now = unit.vitals, unit.runtime.tick
    vitals.streaks = {
        tag: Streak(streak.length, now) if tag in buff.tags else streak
        for tag, streak in vitals.streaks.items()
    }


def has_one(unit: Unit, tag: str) -> bool:
    return any(tag in each.buff.tags and not each.from_aura for each in unit.vitals.buffs)
