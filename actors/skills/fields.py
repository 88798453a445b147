"""Fields: areas with a lifetime, which lie on the ground or fly over it (S6)."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from actors.skills.delivery import strike
from actors.skills.messages import Shot
from actors.skills.search import Search
from actors.zone.fields import FieldPresence
from actors.zone.presence import Presence
from combat.definitions import FieldPlan
from combat.effects import Effect
from combat.space.geometry import Point, ahead_of, heading_to
from combat.ticks import TICK_SLACK, TICKS_PER_SECOND, next_whole_tick

if TYPE_CHECKING:
    from actors.skills.application import Application
    from actors.units.context import WorldContext
    from actors.zone.zone import Zone

# A field that a field has placed is of the next generation.
MAX_GENERATIONS = 5
# How often a field looks for clients that have come near it.
_SHOW_EVERY_TICKS = TICKS_PER_SECOND


def place(plan: FieldPlan, at: Application) -> None:
    zone, world, shot = at.zone, at.world, at.shot
    if shot.generation >= MAX_GENERATIONS:
        at.refuse(f"fields may place fields for {MAX_GENERATIONS} generations")
        return
    if refusal := zone.fields.make_room(at.source):
        at.refuse(refusal)
        return
    hand, now = at.in_hand, world.tick
    point, facing, goal = hand.point_in(zone), shot.facing, None
    if hand.target != at.source.id:
        facing = heading_to(shot.origin, point, facing)
    end = now + (plan.duration_seconds or math.inf) * TICKS_PER_SECOND
    if plan.speed:
        point, goal = shot.origin, ahead_of(shot.origin, facing, plan.range)
        if not plan.area.ignores_walls:
            goal = zone.ground.sight_limit(point, goal)
        end = min(end, now + math.dist(point, goal) / plan.speed * TICKS_PER_SECOND)
    own = replace(shot, origin=point, facing=facing, centre=None if goal else point)
    own.field, own.generation = plan.id, shot.generation + 1
    first_period = now + (plan.period_seconds or math.inf) * TICKS_PER_SECOND
    shown = zone.fields.add(plan, at.source, point, facing, goal, end, world.trace, now)
    step = ahead_of((0, 0), facing, (plan.speed or 0) / TICKS_PER_SECOND)
    Field(zone, shown, own, now, step, first_period).happen(world)


@dataclass(slots=True, eq=False)
class Field:
    """It schedules itself for the next tick on which it has something to do."""

    zone: Zone
    presence: FieldPresence
    shot: Shot
    start_tick: int
    # How far it flies in a tick.
    step: Point
    next_period: float
    # The units for which `on_enter` has run.
    entered: set[int] = field(default_factory=set)

    def happen(self, world: WorldContext) -> None:
        me, fields, now = self.presence, self.zone.fields, world.runtime.tick
        if me.id not in fields.active:
            return
        start = me.at
        stopped = me.goal is not None and self._fly(now)
        if me.plan.on_enter and (met := self._contacts(start)) and self._enter(world, start, met):
            stopped = True
        elif self.next_period <= now + TICK_SLACK and self.next_period <= me.end + TICK_SLACK:
            self._run_period(world)
        if stopped or me.end <= now + TICK_SLACK:
            fields.end(me)
            return
        turn = (now + me.id) % _SHOW_EVERY_TICKS
        if not turn:
            fields.show(me, now)
        if me.goal or me.plan.on_enter:
            world.schedule(now + 1, self)
        else:
            due = min(me.end, self.next_period, now + _SHOW_EVERY_TICKS - turn)
            world.schedule(next_whole_tick(due), self)

    def _fly(self, now: int) -> bool:
        """Whether something that blocks sight has stopped it, such as a door that has shut."""
        me, ground, (x, y), (dx, dy) = self.presence, self.zone.ground, self.shot.origin, self.step
        ticks = (now if now < me.end else me.end) - self.start_tick
        start, me.at = me.at, (x + dx * ticks, y + dy * ticks)
        if ground.open or me.plan.area.ignores_walls or ground.sees(start, me.at):
            return False
        me.at = ground.sight_limit(start, me.at)
        return True

    def _contacts(self, start: Point) -> dict[Presence, float]:
        """The units that it has come upon since `start`, each with how far it had gone by then."""
        me, area, contacts = self.presence, self.presence.plan.area, {}
        swept = math.dist(start, me.at)
        x, y = (start[0] + me.at[0]) / 2, (start[1] + me.at[1]) / 2
        for unit in self.zone.fields.near(x, y, area.reach + swept / 2):
            if unit.id not in self.entered and unit.in_play:
                metres = area.first_contact(start, me.facing, swept, unit.at)
                if metres is not None and self._sees(ahead_of(start, me.facing, metres), unit):
                    contacts[unit] = metres
        return contacts

    def _enter(self, world: WorldContext, start: Point, contacts: dict[Presence, float]) -> bool:
        """Strike those that it affects, in the order met. True if it has now had its hits."""
        me, zone, area = self.presence, self.zone, self.presence.plan.area
        before, limit = len(self.entered), me.plan.hits
        met = Search(world, zone, self.shot, area).wanted(list(contacts))
        met.sort(key=lambda unit: (contacts[unit], math.dist(start, unit.at), unit.id))
        met = self._strike(
            world, self.shot, met[: limit and limit - before], me.plan.on_enter, before
        )
        self.entered.update(unit.id for unit in met)
        if len(self.entered) != limit:
            return False
        me.at = ahead_of(start, me.facing, contacts[met[-1]])
        return True

    def _sees(self, point: Point, unit: Presence) -> bool:
        return self.presence.plan.area.ignores_walls or self.zone.ground.sees(point, unit.at)

    def _run_period(self, world: WorldContext) -> None:
        me, plan = self.presence, self.presence.plan
        self.next_period += (plan.period_seconds or math.inf) * TICKS_PER_SECOND
        source = self.shot.source._replace(blow=world.next_launch())
        shot = replace(self.shot, source=source, origin=me.at, periodic=True)
        inside = Search(world, self.zone, shot, plan.area).at(me.at, me.facing, None)
        self._strike(world, shot, inside, plan.effects, 0)

    def _strike(
        self,
        world: WorldContext,
        shot: Shot,
        units: list[Presence],
        effects: tuple[Effect, ...],
        already_hit: int,
    ) -> list[Presence]:
        """Returns those that the launch's limit has left room for."""
        area, units = (
            self.presence.plan.area,
            units[: shot.launch.allowance.take(len(units), world.tick)],
        )
        hostile = area.affects == "enemy"
        strike(world, shot, units, effects, area, None, hostile=hostile, already_hit=already_hit)
        return units
