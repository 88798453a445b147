"""Sends a skill's effects on their way: to one unit or an area, at once or as a projectile."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from actors.skills.messages import Cast, Impact
from actors.zone.presence import Presence
from combat.damage import CasterSnapshot
from combat.effects import Effect, OnCaster, ReduceHate
from combat.formula import CastFactors
from combat.relations import AFFECTED, ENEMIES, relation
from combat.space.areas import Area
from combat.space.geometry import Point
from combat.ticks import to_seconds, to_ticks
from protocol.events import wire_point

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit
    from actors.zone.zone import Zone

_ONLY_REDUCING = frozenset({ReduceHate})
_SIDE = attrgetter("side")
_SINGLE_HIT = CastFactors()


@dataclass(slots=True)
class Shot:
    """Effects under way. They need nothing more of their caster, who may be gone."""

    cast: Cast
    effects: tuple[Effect, ...]
    source: CasterSnapshot
    origin: Point
    facing: float


class Projectile(NamedTuple):
    zone: Zone
    shot: Shot

    def happen(self, world: WorldContext) -> None:
        _arrive(world, self.zone, self.shot, None)


def release(unit: Unit, cast: Cast, source: CasterSnapshot | None = None) -> None:
    """Run the skill's effects in order. `source` stands in for `unit` as their author."""
    skill, me = cast.skill, unit.presence
    if skill.effects and "caster" not in map(_SIDE, skill.effects):
        if me.in_play:
            author = source or unit.source(cast.depth)
            _launch(unit, Shot(cast, skill.effects, author, (me.x, me.y), me.facing))
        return
    if not skill.effects and not skill.stages:
        _launch(unit, Shot(cast, (), source or unit.source(cast.depth), me.at, me.facing))
    for side, run in groupby(skill.effects, key=_SIDE):
        if not me.in_play:
            return
        if side == "target":
            author = source or unit.source(cast.depth)
            _launch(unit, Shot(cast, tuple(run), author, me.at, me.facing))
            continue
        for effect in run:
            if isinstance(effect, OnCaster):
                turn_on_caster(unit, effect, source or unit.source(cast.depth), skill.id)
            else:
                own = unit.source(cast.depth)
                unit.receive(
                    Impact(me.id, me.life, own, skill.id, (effect,), False, None, cast=cast)
                )


def turn_on_caster(unit: Unit, effect: OnCaster, source: CasterSnapshot, skill: str | None) -> None:
    impact = Impact(unit.id, source.life, source, skill, (effect.effect,), False, None)
    if source.id == unit.id:
        unit.receive(impact)
    else:
        unit.world.post(source.id, impact)


def _launch(unit: Unit, shot: Shot) -> None:
    cast, world = shot.cast, unit.world
    ticks, speed = 0, cast.skill.speed
    if speed:
        goal = cast.point_in(unit.zone)
        ticks = to_ticks(math.dist(shot.origin, goal) / speed)
    if not ticks:
        _arrive(world, unit.zone, shot, unit)
        return
    unit.publish(
        {
            "ev": "projectile",
            "id": unit.id,
            "skill": cast.skill.id,
            "target": None if cast.skill.fixed_aim else cast.target,
            "to": wire_point(*goal),
            "seconds": to_seconds(ticks),
        }
    )
    world.schedule(world.tick + ticks, Projectile(unit.zone, shot))


def _arrive(world: WorldContext, zone: Zone, shot: Shot, launcher: Unit | None) -> None:
    cast, effects, source = shot.cast, shot.effects, shot.source
    area = cast.skill.area
    if area is not None:
        struck = _caught_in(area, zone, shot)
    else:
        struck = [target] if (target := cast.unit_in(zone)) else []
    aimed_at_enemies = (area.affects if area else cast.skill.targets) == "enemy"
    carries_hate = not effects or not _ONLY_REDUCING.issuperset(map(type, effects))
    sender = launcher.id if launcher else source.id
    for index, unit in enumerate(struck):
        hate = cast.skill.hate if carries_hate and unit.id not in cast.hated else None
        if carries_hate:
            cast.hated.add(unit.id)
        hostile = aimed_at_enemies and relation(source, unit) in ENEMIES
        factors = _SINGLE_HIT
        if area or cast.charged:
            factors = CastFactors(
                len(struck), index, cast.charged, area.falloff(index) if area else 1
            )
        impact = Impact(sender, unit.life, source, cast.skill.id, effects, hostile, hate, factors)
        if launcher is not None and unit is launcher.presence:
            launcher.receive(impact)
        else:
            world.post(unit.id, impact)


def _caught_in(area: Area, zone: Zone, shot: Shot) -> list[Presence]:
    """The unit aimed at first, and then the nearest. An area finds the hidden too."""
    cast, source, goal = shot.cast, shot.source, shot.cast.point_in(zone)
    origin, heading = goal, shot.facing
    if area.shape != "circle":
        origin = shot.origin
        if cast.heading is not None:
            heading = cast.heading
        elif goal != origin and cast.target != source.id:
            heading = math.atan2(goal[1] - origin[1], goal[0] - origin[0])

    wants_dead = cast.skill.targets == "dead_ally"
    caught = [
        unit
        for unit in zone.around(origin, area.reach, ignores_walls=area.ignores_walls)
        if (unit.state == "dead") == wants_dead
        and relation(source, unit) in AFFECTED[area.affects]
        and area.covers(origin, heading, unit.at)
    ]
    caught.sort(key=lambda unit: (unit.id != cast.target, math.dist(origin, unit.at), unit.id))
    return caught[: area.max_targets]
