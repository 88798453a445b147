"""Sends a skill's effects on their way: to one unit or an area, at once or as a projectile."""

from __future__ import annotations

import math
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from actors.skills.application import PointApplication
from actors.skills.messages import SINGLE_HIT, UNCOUNTED, Cast, Impact, Launch, Shot
from actors.skills.search import find_struck
from actors.zone.presence import Presence
from combat.damage import CasterSnapshot
from combat.effects import Effect, OnCaster
from combat.formula import CastFactors
from combat.relations import ENEMIES, relation
from combat.space.areas import Area
from combat.ticks import to_seconds, to_ticks
from protocol.events import wire_point

if TYPE_CHECKING:
    from actors.units.context import WorldContext
    from actors.units.unit import Unit
    from actors.zone.zone import Zone

_SIDE = attrgetter("side")


class Projectile(NamedTuple):
    zone: Zone
    shot: Shot

    def happen(self, world: WorldContext) -> None:
        _arrive(world, self.zone, self.shot, None)


def release(
    unit: Unit, cast: Cast, *, author: CasterSnapshot | None = None, depth: int = 0, blow: int = 0
) -> int:
    """Run the skill's effects in order, and return the number of the blow that they make.

    `author` stands in for `unit` as their source. A trigger gives its `depth`, and the `blow` that
    it belongs to if there is one.
    """
    skill, me, launch = cast.skill, unit.presence, Launch(cast)
    if depth > 1:
        launch.allowance = unit.zone.chain_reactions
    blow, life = blow or unit.world.next_launch(), me.life
    author = author and author._replace(depth=depth, blow=blow)

    def shot(effects: tuple[Effect, ...], source: CasterSnapshot | None) -> Shot:
        return Shot(launch, effects, source or unit.source(depth, blow), (me.x, me.y), me.facing)

    if "caster" not in map(_SIDE, skill.effects):
        if skill.effects or not skill.stages:
            _launch(unit, shot(skill.effects, author))
        return blow
    for own, run in groupby(skill.effects, key=lambda effect: effect.side == "caster"):
        if me.state == "returning" or me.life != life:
            break
        if not own:
            _launch(unit, shot(tuple(run), author))
            continue
        for effect in run:
            if isinstance(effect, OnCaster):
                _on_caster(unit, shot((effect.effect,), author), None)
            else:
                _on_caster(unit, shot((effect,), None), cast)
    return blow


def _on_caster(unit: Unit, shot: Shot, aim: Cast | None) -> None:
    source, cast = shot.source, shot.launch.cast
    factors = CastFactors(UNCOUNTED, 0, cast.charged)
    head = unit.id, source.life, source, cast.skill.id, shot.effects
    impact = Impact(*head, False, None, factors, None, shot, aim)
    if source.id == unit.id:
        unit.receive(impact)
    else:
        unit.world.post(source.id, impact)


def _launch(unit: Unit, shot: Shot) -> None:
    cast, world = shot.launch.cast, unit.world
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
    cast, effects = shot.launch.cast, shot.effects
    area = cast.skill.area
    if area is None and (cast.target is None or cast.skill.fixed_aim):
        PointApplication(world, zone, shot, launcher).apply(effects)
        return
    if area and area.shape == "circle" and cast.target is None:
        shot.centre = cast.at
    struck = find_struck(world, zone, shot)
    shot.launch.hits = len(struck)
    hostile = (area.affects if area else cast.skill.targets) == "enemy"
    if "point" not in map(_SIDE, effects):
        strike(world, shot, struck, effects, area, launcher, hostile=hostile)
        return
    for side, run in groupby(effects, key=_SIDE):
        if side == "point":
            PointApplication(world, zone, shot, launcher).apply(tuple(run))
        else:
            strike(world, shot, struck, tuple(run), area, launcher, hostile=hostile)


def strike(
    world: WorldContext,
    shot: Shot,
    struck: list[Presence],
    effects: tuple[Effect, ...],
    area: Area | None,
    launcher: Unit | None,
    *,
    hostile: bool,
    buff: str | None = None,
    already_hit: int = 0,
) -> None:
    """Send each unit its impact. `launcher` is the unit whose handler is running, if any is."""
    cast, source = shot.launch.cast, shot.source
    sender, hits = launcher.id if launcher else source.id, already_hit + len(struck)
    for index, unit in enumerate(struck, already_hit):
        hate = None if shot.periodic or unit.id in cast.hated else cast.skill.hate
        factors = SINGLE_HIT
        if area or cast.charged:
            factors = CastFactors(hits, index, cast.charged, area.falloff(index) if area else 1)
        harms = hostile and relation(source, unit) in ENEMIES
        impact = Impact(
            sender,
            unit.life,
            source,
            cast.skill.id or None,
            effects,
            harms,
            hate,
            factors,
            buff,
            shot,
        )
        if launcher is not None and unit is launcher.presence:
            launcher.receive(impact)
        else:
            world.post(unit.id, impact)
