"""Finds the units that an area catches (S2). It finds the hidden too, but not the untargetable."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from actors.runtime.allowance import MAX_SPREADING_HITS
from actors.skills.messages import Shot
from actors.skills.situation import Situation
from actors.zone.presence import Presence
from combat.formula import Formula
from combat.relations import AFFECTED, relation
from combat.space.areas import Area
from combat.space.geometry import Point

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.zone.zone import Zone

MAX_CHAIN = 100
# Looking at this many units counts as one message of the tick's work.
_LOOKS_PER_MESSAGE = 4


class Search:
    """One area of one shot."""

    __slots__ = ("_area", "_shot", "_situation", "_wants_dead", "_zone")

    def __init__(self, world: WorldContext, zone: Zone, shot: Shot, area: Area) -> None:
        cast = shot.launch.cast
        means = shot.field or cast.skill.id
        self._situation = Situation(world, shot.source, None, means, event=cast.event)
        self._zone = zone
        self._shot = shot
        self._area = area
        self._wants_dead = cast.skill.targets == "dead_ally" and area.affects != "enemy"

    def toward(self, goal: Point, aimed: int | None) -> list[Presence]:
        """A circle or a chain lies at the goal. A cone or a line points to it from the origin."""
        shot, (x, y) = self._shot, self._shot.origin
        if self._area.shape in ("circle", "chain"):
            return self.at(goal, 0, aimed)
        heading = shot.launch.cast.heading
        if heading is None:
            ahead = goal == (x, y) or aimed == shot.source.id
            heading = shot.facing if ahead else math.atan2(goal[1] - y, goal[0] - x)
        return self.at(shot.origin, heading, aimed)

    def spread(self, goal: Point, aimed: int | None) -> list[Presence]:
        """As `toward`, for an area that may multiply, and so draws on the launch's allowance."""
        allowance, situation = self._shot.launch.allowance, self._situation
        now = situation.world.tick
        found = self.toward(goal, aimed) if allowance.take(1, now) else None
        struck = found[: allowance.take(len(found), now)] if found else []
        if found is None or len(struck) < len(found):
            situation.refuse(f"it may spread to {MAX_SPREADING_HITS:,} hits in a tick")
        return struck

    def at(self, origin: Point, heading: float, aimed: int | None) -> list[Presence]:
        """The unit aimed at comes first, and then the nearest, unless `best` says otherwise."""
        area = self._area
        if area.shape == "chain":
            return self._chain(origin, aimed)
        inside = [each for each in self._near(origin) if area.covers(origin, heading, each.at)]
        return self._ranked(self.wanted(inside), origin, aimed)[: area.max_targets]

    def wanted(self, units: list[Presence]) -> list[Presence]:
        """Those that the area affects, wherever they are."""
        area, source = self._area, self._shot.source
        affected, spares = AFFECTED[area.affects], area.affects == "enemy"
        units = [
            unit
            for unit in units
            if (unit.state == "dead") == self._wants_dead
            and relation(source, unit) in affected
            and not (spares and unit.untargetable)
        ]
        if area.where is None:
            return units
        return [unit for unit in units if self._passes(unit, area.where)]

    def _near(self, origin: Point) -> list[Presence]:
        area = self._area
        near = self._zone.around(origin, area.reach, ignores_walls=area.ignores_walls)
        self._situation.world.runtime.charge(len(near) // _LOOKS_PER_MESSAGE)
        return near

    def _chain(self, origin: Point, aimed: int | None) -> list[Presence]:
        area, first = self._area, self._zone.units.get(-1 if aimed is None else aimed)
        chain = self.wanted([first] if first else [])
        while len(chain) < min(area.max_targets or MAX_CHAIN, MAX_CHAIN):
            start = chain[-1].at if chain else origin
            fresh = [
                unit
                for unit in self._near(start)
                if unit not in chain and area.covers(start, 0, unit.at)
            ]
            if not (choices := self.wanted(fresh)):
                break
            chain.append(self._ranked(choices, start, None)[0])
        return chain

    def _ranked(self, units: list[Presence], origin: Point, aimed: int | None) -> list[Presence]:
        units.sort(key=lambda unit: (unit.id != aimed, math.dist(origin, unit.at), unit.id))
        if (best := self._area.best) is not None and len(units) > 1:
            judged = {unit: self._about(unit).judge(best) for unit in units}
            units.sort(key=lambda unit: -judged[unit][0])
            value, scope = judged[units[0]]
            template = "{target} is the best of {0}, with {1} from {workings}"
            self._about(units[0]).note("S2", template, (len(units), value), best, scope)
        return units

    def _passes(self, unit: Presence, where: Formula) -> bool:
        situation = self._about(unit)
        value, scope = situation.judge(where)
        if not value:
            situation.note("S2", "{target} is passed over: {reason}", (), where, scope)
        return bool(value)

    def _about(self, unit: Presence) -> Situation:
        world = self._situation.world
        world.runtime.charge(1)
        return replace(self._situation, target=world.peek(unit.id))


def find_struck(world: WorldContext, zone: Zone, shot: Shot) -> list[Presence]:
    """The units that a skill's own effects reach: those in its area, or else its target."""
    cast = shot.launch.cast
    if cast.skill.area is None:
        return [target] if (target := cast.unit_in(zone)) else []
    search = Search(world, zone, shot, cast.skill.area)
    find = search.spread if shot.launch.allowance is zone.chain_reactions else search.toward
    return find(cast.point_in(zone), cast.target)
