"""The target selectors of behaviour trees.

A player's tree stands in for a client, so it may also read what a client is told of others, such as
their targets. The compiler keeps those selectors out of every other tree.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from actors.skills.situation import Situation
from actors.zone.presence import IN_PLAY, Presence
from combat.formula import Formula
from combat.relations import ALLIES, ENEMIES, relation
from combat.trees.agent import ALLY_SELECTORS, Filtered, Selection, Selector

if TYPE_CHECKING:
    from actors.units.unit import Unit


def select(unit: Unit, selector: Selection, reach: float, *, seen: bool = False) -> Presence | None:
    """Where there is a choice, it is among the units within `reach`, and if `seen`, in sight."""
    me = unit.presence
    if isinstance(selector, Filtered):
        return _select_filtered(unit, selector, reach, seen)
    if selector == "current":
        return targetable(unit, unit.target)
    if selector == "self":
        return me
    if selector in ALLY_SELECTORS:
        return _ally(unit, selector, reach, seen)
    if selector == "assist":
        leader = _ally(unit, "leader", reach, seen)
        return targetable(unit, target_of(unit, leader)) if leader else None
    if selector == "second":
        ranked = enemies(unit)
        return targetable(unit, ranked[1]) if len(ranked) > 1 else None
    return _pick(unit, selector, _enemies_within(unit, reach, seen))


def _enemies_within(unit: Unit, reach: float, seen: bool) -> list[Presence]:
    me, ranked = unit.presence, (targetable(unit, each) for each in enemies(unit))
    choices = [other for other in ranked if other and me.near(other, reach)]
    return _in_sight(unit, choices) if seen else choices


def _select_filtered(unit: Unit, wanted: Filtered, reach: float, seen: bool) -> Presence | None:
    """`where` and `best` narrow the choice, and the selector picks from what is left (S2)."""
    selector, where, best = wanted.selector, wanted.where, wanted.best
    if selector in ("current", "self", "second", "assist", "leader"):
        choices = [only] if (only := select(unit, selector, reach, seen=seen)) else []
    elif selector in ALLY_SELECTORS:
        choices = _allies_within(unit, reach, seen, dead=selector == "dead_ally")
    else:
        choices = _eligible(unit, selector, _enemies_within(unit, reach, seen))
    if where is not None:
        choices = [other for other in choices if _judge(unit, other, where)]
    if best is not None and choices:
        scores = [_judge(unit, other, best) for other in choices]
        choices = [
            other for other, score in zip(choices, scores, strict=True) if score == max(scores)
        ]
    if len(choices) < 2 or selector is None:
        return choices[0] if choices else None
    return (
        _pick_ally(unit, selector, choices)
        if selector in ALLY_SELECTORS
        else _pick(unit, selector, choices)
    )


def _judge(unit: Unit, other: Presence, formula: Formula) -> float:
    own = {name: unit.ai.board.get(name[6:], 0) for name in formula.names if name[:6] == "board."}
    return Situation(unit.world, unit.source(), unit.world.peek(other.id), "ai").judge(
        formula, own
    )[0]


def enemies(unit: Unit) -> list[int]:
    """A monster's hate table. A player has none, and takes the nearest in its place."""
    me = unit.presence
    if unit.hate is not None:
        return [entry.unit for entry in unit.hate.table.ranking]
    seen = enemies_in_view(unit)
    # While there is a fight, it starts no other.
    fighting = [other for other in seen if other.state == "combat"] or seen
    if len(fighting) > 1:
        fighting.sort(key=lambda other: (math.dist(me.at, other.at), other.id))
    return [other.id for other in fighting]


def enemies_in_view(unit: Unit) -> list[Presence]:
    me, zone = unit.presence, unit.zone
    return [
        other
        for other in zone.neighbours(me, zone.plan.view, me.type.enemies)
        if other.state in IN_PLAY and not other.off_limits and relation(me, other) in ENEMIES
    ]


def allies(unit: Unit, reach: float) -> list[Presence]:
    """The dead among them, and the unit itself."""
    me = unit.presence
    return unit.zone.neighbours(me, reach, frozenset((me.type.faction,)))


def target_of(unit: Unit, other: Presence) -> int | None:
    peer = unit.world.peek(other.id)
    return peer.target if peer else None


def targetable(unit: Unit, unit_id: int | None) -> Presence | None:
    other = None if unit_id is None else unit.zone.units.get(unit_id)
    return other if other and other.state != "dead" and not other.off_limits else None


def _in_sight(unit: Unit, others: list[Presence]) -> list[Presence]:
    ground, at = unit.zone.ground, unit.presence.at
    return others if ground.open else [other for other in others if ground.sees(at, other.at)]


def _eligible(unit: Unit, selector: Selector | None, choices: list[Presence]) -> list[Presence]:
    if selector == "random_other":
        return [other for other in choices if other.id != unit.target]
    if selector == "attacker":
        return [other for other in choices if target_of(unit, other) == unit.id]
    if selector == "loose":
        return [other for other in choices if target_of(unit, other) not in (None, unit.id)]
    return choices


def _pick(unit: Unit, selector: Selector, choices: list[Presence]) -> Presence | None:
    me, now = unit.presence, unit.runtime.tick
    if not (choices := _eligible(unit, selector, choices)):
        return None
    match selector:
        case "random" | "random_other":
            return unit.world.rng.choice(choices)
        case "weakest":
            return min(choices, key=lambda other: other.health.current(now))
        case "strongest":
            return max(choices, key=lambda other: other.health.maximum)
    pick = max if selector == "farthest" else min
    return pick(choices, key=lambda other: math.dist(me.at, other.at))


def _ally(unit: Unit, selector: Selector, reach: float, seen: bool) -> Presence | None:
    me = unit.presence
    if selector == "leader":
        # Whoever is out of reach is still the leader.
        return next(
            (
                other
                for other in unit.world.player_presences()
                if relation(me, other) in ALLIES and other.in_play and other.id in unit.zone.units
            ),
            None,
        )
    return _pick_ally(
        unit, selector, _allies_within(unit, reach, seen, dead=selector == "dead_ally")
    )


def _allies_within(unit: Unit, reach: float, seen: bool, *, dead: bool) -> list[Presence]:
    near = _in_sight(unit, allies(unit, reach)) if seen else allies(unit, reach)
    if dead:
        return [other for other in near if other.state == "dead" and other.owner is None]
    return [other for other in near if other.in_play]


def _pick_ally(unit: Unit, selector: Selector, choices: list[Presence]) -> Presence | None:
    at, now = unit.presence.at, unit.runtime.tick
    if selector == "dead_ally":
        return min(choices, key=lambda other: (math.dist(at, other.at), other.id), default=None)
    return min(choices, key=lambda other: (other.health.percent(now), other.id), default=None)
