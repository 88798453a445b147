"""Dodges, parries and whatever else the content's `rules.avoid` lists (S8)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.buffs import triggers
from actors.skills.situation import Situation

if TYPE_CHECKING:
    from actors.skills.impacts import EffectApplication


def avoids(at: EffectApplication) -> bool:
    """Whether the unit avoids a swing or a skill. It has one roll against a whole launch."""
    if at.periodic or at.source.depth or not at.unit.presence.in_play:
        return False
    if at.impact.shot is None:
        return _roll(at)
    avoided = at.shot.launch.avoided
    if at.unit.id not in avoided:
        avoided[at.unit.id] = _roll(at)
    return avoided[at.unit.id]


def _roll(at: EffectApplication) -> bool:
    """The outcomes lie side by side, in the order written, on one roll from 0 to 100."""
    unit, source, event = at.unit, at.source, at.combat_event()
    situation = Situation(at.world, source, unit, at.means, at.factors, event)
    rolled, below = at.world.rng.random() * 100, 0.0
    for what, formula in at.world.content.avoid.items():
        chance, scope = situation.judge(formula)
        if rolled < below + chance:
            template = "{target} avoids it by {0}: the roll, {1}, lies in the {2}% from {3} on"
            shown = what, rolled, chance, below
            situation.note(
                "S8", template + ", from {workings}", shown, formula, scope, traced=False
            )
            skill = event.skill
            unit.publish(
                {
                    "ev": "avoid",
                    "source": source.id,
                    "target": unit.id,
                    "skill": skill,
                    "what": what,
                }
            )
            if unit.summons.members:
                unit.summons.engage(source.id, source.epoch, attack=False)
            triggers.fire(unit, "avoid", source.id, source.life, event)
            return True
        below += max(0, chance)
    return False
