"""How a unit introduces itself to a client."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from actors.buffs import on_the_wire
from actors.zone import layout
from actors.zone.fields import area_details as area_details
from combat.definitions import Content, Skill, UnitType
from combat.display.descriptions import Describer
from combat.effects import Conditional, Group, PlaceField
from combat.formula.variables import estimate
from combat.pool import MANA
from combat.space.areas import Area
from combat.ticks import TICK_SECONDS, to_seconds
from protocol.events import (
    CastArea,
    CastInProgress,
    Event,
    Kit,
    Lobby,
    Looks,
    SkillDetails,
    WalkInProgress,
    Welcome,
    ZoneEntered,
    wire_angle,
    wire_point,
)
from protocol.values import PROTOCOL_VERSION

if TYPE_CHECKING:
    from actors.skills.messages import Cast
    from actors.units.unit import Unit


def looks(unit: Unit) -> Looks:
    me, vitals = unit.presence, unit.vitals
    shown: Looks = {
        "id": me.id,
        "name": me.name,
        "unit": me.type.id,
        "kind": me.type.kind,
        "faction": me.type.faction,
        "level": me.type.level,
        "at": wire_point(me.x, me.y),
        "facing": wire_angle(me.facing),
        "hp": vitals.health.current(unit.runtime.tick),
        "max_hp": vitals.health.maximum,
        "hp_regen": vitals.health.regen,
        "state": me.state,
        "target": unit.target,
        "walk": _walk_in_progress(unit),
        "cast": _cast_in_progress(unit),
        "buffs": on_the_wire.describe_all(unit),
        "owner": me.owner,
        "phase": unit.ai.phase,
    }
    kind = me.type
    if kind.label:
        shown["label"] = kind.label
    if kind.meta is not None:
        shown["meta"] = kind.meta
    if kind.party:
        shown["party"] = kind.party
    if kind.equipment:
        shown["equipment"] = list(kind.equipment)
    return shown


def appear(unit: Unit) -> Event:
    return {"ev": "appear", **looks(unit)}


def is_still(unit: Unit) -> bool:
    """Whether its `looks` stay as they are while time passes."""
    me = unit.presence
    timed = me.walk or unit.casting.current or unit.vitals.buffs.active
    return not timed and me.health.steady is not None


def changes(unit_id: int, old: UnitType, new: UnitType) -> Iterator[Event]:
    """What tells those who see a unit of its new definition. Its stats have events of their own."""
    if new.level != old.level:
        yield {"ev": "level", "id": unit_id, "level": new.level}
    if new.equipment != old.equipment:
        yield {"ev": "equipment", "id": unit_id, "equipment": list(new.equipment)}
    if new.party != old.party:
        yield {"ev": "party", "id": unit_id, "party": new.party}
    if (new.label, new.meta) != (old.label, old.meta):
        yield {"ev": "label", "id": unit_id, "label": new.label, "meta": new.meta}


def welcome(unit: Unit, resume_key: str) -> Welcome:
    return {
        "ev": "welcome",
        "protocol": PROTOCOL_VERSION,
        "you": unit.id,
        "tick_seconds": TICK_SECONDS,
        "zone": unit.zone.id,
        **looks(unit),
        "mana": unit.vitals.figures().mana,
        "cooldowns": unit.casting.cooldowns.in_progress(),
        "resume": resume_key,
        **kit(unit),  # type: ignore[typeddict-item]  # The compact encoder adds `layouts`.
    }


def lobby(content: Content, *, guests: bool) -> Lobby:
    """What a guest may choose from. Without guests there is no choice, and nothing is shown."""
    units, zones = (content.units.values(), content.zones.values()) if guests else ((), ())
    return {
        "ev": "lobby",
        "guests": guests,
        "units": [
            {
                "id": unit.id,
                "level": unit.level,
                "stats": dict(unit.sheet.stats),
                "skills": [_skill_details(skill, content) for skill in unit.skills.values()],
            }
            for unit in units
            if unit.kind == "player"
        ],
        "zones": [
            {"id": zone.id, "instanced": zone.instanced, "entries": list(zone.entries)}
            for zone in zones
        ],
    }


def kit(unit: Unit) -> Kit:
    unit_type, content, figures = unit.presence.type, unit.world.content, unit.vitals.figures()
    shown: Kit = {
        "view": unit.zone.plan.view,
        "hostile": sorted(unit_type.enemies),
        "stats": dict(unit.vitals.sheet.stats),
        "skills": [
            _skill_details(estimate(skill, figures), content) for skill in unit_type.skills.values()
        ],
    }
    if unit_type.resources:
        shown["resources"] = {
            name: {"value": figures.resources[name], "max": maximum, "regen": regen}
            for name, maximum, _, regen in unit_type.resources
        }
    return {**shown, "terrain": True} if layout.exists(unit.zone) else shown


def zone_entered(unit: Unit) -> ZoneEntered:
    zone, at = unit.zone, wire_point(*unit.presence.at)
    event: ZoneEntered = {
        "ev": "zone",
        "id": unit.id,
        "zone": zone.id,
        "view": zone.plan.view,
        "at": at,
    }
    return {**event, "terrain": True} if layout.exists(zone) else event


def _walk_in_progress(unit: Unit) -> WalkInProgress | None:
    walk = unit.presence.walk
    if walk is None:
        return None
    shown: WalkInProgress = {"to": wire_point(*walk.goal), "speed": walk.speed}
    if unit.movement.is_compelled:
        shown["forced"] = True
    if via := unit.movement.via:
        shown["via"] = via
    return shown


def _cast_in_progress(unit: Unit) -> CastInProgress | None:
    bar = unit.casting.current
    if bar is None:
        return None
    shown: CastInProgress = {
        "skill": bar.cast.skill.id,
        "target": bar.cast.target,
        "at": wire_point(*bar.cast.at),
        "stage": bar.stage,
        "seconds": to_seconds(bar.end_tick - bar.start_tick),
        "remaining": to_seconds(bar.end_tick - unit.runtime.tick),
    }
    if area := telegraph(bar.cast.skill):
        shown["area"] = cast_area(bar.cast, area, unit.id)
    return shown


def cast_area(cast: Cast, area: Area, caster: int) -> CastArea:
    goes_straight_ahead = cast.target == caster and area.shape != "circle"
    fixed = cast.target is None or cast.skill.fixed_aim or goes_straight_ahead
    return {**area_details(area), "fixed": fixed}


def telegraph(skill: Skill) -> Area | None:
    """What a client should draw for it: its own area, or else its first nested area or field."""
    if skill.area is not None:
        return skill.area
    for effect in skill.effects:
        inner = effect.effect if isinstance(effect, Conditional) else effect
        if isinstance(inner, Group) and inner.area is not None:
            return inner.area
        if isinstance(inner, PlaceField):
            plan, area = inner.definition, inner.definition.area
            width = area.width if area.shape == "line" else 2 * area.size
            return (
                Area("line", plan.range, width=width, affects=area.affects) if plan.speed else area
            )
    return None


def _skill_details(skill: Skill, content: Content) -> SkillDetails:
    details: SkillDetails = {
        "id": skill.id,
        "level": skill.level,
        "targets": skill.targets,
        "range": skill.range,
        "cast_time": to_seconds(skill.cast_ticks),
        "cooldown": skill.cooldown_seconds,
        "cost": skill.cost(MANA),
        "charge": to_seconds(skill.charge_ticks),
        "channel": skill.channel.seconds if skill.channel else 0,
        "global_cooldown": skill.global_cooldown,
        "area": area_details(area) if (area := telegraph(skill)) else None,
    }
    if costs := {pool: cost for pool, cost in skill.costs if pool != MANA}:
        details["costs"] = costs
    if skill.charges > 1:
        details["charges"] = skill.charges
    if skill.level > 1:
        words = Describer(content)
        details["description"] = words.written("skills", skill.id) or words.skill(skill)
    return details
