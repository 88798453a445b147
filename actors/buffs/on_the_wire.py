"""How clients hear of a unit's buffs.

In a crowd, a unit may have one aura's buff from dozens of owners, and everybody sees everybody. So
beyond the first few, the copies are *folded* into one entry, whose source is 0.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from combat.buffs import ActiveBuff
from combat.ticks import to_seconds
from protocol.events import BuffInProgress

if TYPE_CHECKING:
    from actors.units.unit import Unit

AURA_COPIES_SHOWN = 8
OTHERS = 0


def describe(unit: Unit, active: ActiveBuff) -> BuffInProgress:
    ticks_left = active.end - unit.runtime.tick
    description: BuffInProgress = {
        "buff": active.buff.id,
        "source": active.source.id,
        "stacks": active.stacks,
        "remaining": None if ticks_left == math.inf else max(0, round(to_seconds(ticks_left), 3)),
    }
    if active.shield:
        description["shield"] = active.shield
    if active.buff.states:
        description["states"] = sorted(active.buff.states)
    return description


def describe_all(unit: Unit) -> list[BuffInProgress]:
    shown = [describe(unit, active) for active in unit.vitals.buffs if not active.folded]
    if len(shown) < len(unit.vitals.buffs.active):
        shown += _folded(unit).values()
    return shown


def announce(unit: Unit, active: ActiveBuff) -> None:
    """A buff has been cast, or its stacks have changed."""
    was_folded, active.folded = active.folded, False
    unit.publish({"ev": "buff", "id": unit.id, **describe(unit, active)})
    if was_folded:
        _announce_folded(unit, [active.buff.id])


def announce_from_auras(unit: Unit, new: list[ActiveBuff]) -> None:
    copies = (each for each in unit.vitals.buffs if each.from_aura and not each.folded)
    shown = Counter(each.buff.id for each in copies)
    for active in reversed(new):
        if shown[active.buff.id] > AURA_COPIES_SHOWN:
            active.folded = True
            shown[active.buff.id] -= 1
    for active in new:
        if not active.folded:
            announce(unit, active)
    _announce_folded(unit, [active.buff.id for active in new if active.folded])


def announce_ends(unit: Unit, ended: Iterable[ActiveBuff]) -> None:
    folded = []
    for active in ended:
        if active.folded:
            folded.append(active.buff.id)
        else:
            _announce_end(unit, active.buff.id, active.source.id)
    _announce_folded(unit, folded)


def _announce_end(unit: Unit, buff: str, source: int) -> None:
    unit.publish({"ev": "buff_end", "id": unit.id, "buff": buff, "source": source})


def _announce_folded(unit: Unit, changed: list[str]) -> None:
    folded = _folded(unit) if changed else {}
    for buff in dict.fromkeys(changed):
        if buff in folded:
            unit.publish({"ev": "buff", "id": unit.id, **folded[buff]})
        else:
            _announce_end(unit, buff, OTHERS)


def _folded(unit: Unit) -> dict[str, BuffInProgress]:
    entries: dict[str, BuffInProgress] = {}
    for active in unit.vitals.buffs:
        if not active.folded:
            continue
        if (entry := entries.get(active.buff.id)) is None:
            entries[active.buff.id] = {**describe(unit, active), "source": OTHERS}
        else:
            entry["stacks"] += active.stacks
            if active.shield:
                entry["shield"] = entry.get("shield", 0) + active.shield
    return entries
