"""Units as scenarios and operators see them.

These only read, and only between two messages. Looking is not an input, so it cannot change a run.
"""

from itertools import islice
from typing import Any

from actors.buffs import on_the_wire
from actors.explain.stat_sources import StatSource, stat_sources
from actors.monsters.monster import Monster
from actors.units.unit import Unit
from actors.world.world import World
from actors.zone import layout
from actors.zone.fields import FieldPresence
from actors.zone.zone import Zone
from combat.buffs import ActiveBuff
from combat.ticks import to_seconds

# A zone may have thousands, and a map is asked for several times a second.
_MAX_FIELDS = 300


def snapshot_world(world: World) -> dict[str, dict[str, Any]]:
    """Every unit by name, or by "zone/name" where zones share a name."""
    return {world.label(unit): snapshot(unit) for unit in world.units.values()}


def snapshot(unit: Unit) -> dict[str, Any]:
    me, figures, name = unit.presence, unit.vitals.figures(), unit.world.trace.name
    ranking = unit.table.ranking if isinstance(unit, Monster) else []
    return {
        "state": me.state,
        "hp": figures.hp,
        "mana": figures.mana,
        "resources": dict(figures.resources),
        "at": [_tidy(me.x), _tidy(me.y)],
        "target": None if unit.target is None else name(unit.target),
        "hate": {name(entry.unit): entry.value for entry in ranking},
        "hated_by": sorted(name(monster) for monster in unit.hated_by.links),
        "buffs": unit.vitals.buffs.stacks(),
        "stats": {stat: _tidy(value) for stat, value in figures.sheet.stats.items()},
        "zone": unit.zone.id,
        "phase": unit.ai.phase,
    }


def summarise(unit: Unit) -> dict[str, Any]:
    me = unit.presence
    return {
        "name": me.name,
        "id": me.id,
        "unit": me.type.id,
        "kind": me.type.kind,
        "faction": me.type.faction,
        "zone": unit.zone.id,
        "state": me.state,
        "hp": unit.vitals.health.current(unit.runtime.tick),
        "max_hp": unit.vitals.health.maximum,
        "at": [_tidy(me.x), _tidy(me.y)],
        "target": None if unit.target is None else unit.world.trace.name(unit.target),
    }


def zone_details(world: World, zone: Zone) -> dict[str, Any]:
    """What a map of the zone shows besides its units."""
    return {
        "zone": zone.id,
        "t": to_seconds(world.tick),
        "view": zone.plan.view,
        "doors": zone.ground.doors,
        "terrain_key": layout.key(zone),
        "fields": [
            _field_on_map(world, each) for each in islice(zone.fields.active.values(), _MAX_FIELDS)
        ],
    }


def _field_on_map(world: World, field: FieldPresence) -> dict[str, Any]:
    shown = {key: value for key, value in field.event(world.tick).items() if key != "ev"}
    return shown | {"source": world.trace.name(field.caster)}


def on_map(unit: Unit) -> dict[str, Any]:
    me, monster = unit.presence, isinstance(unit, Monster)
    walk = me.walk and {"to": [_tidy(each) for each in me.walk.goal], "speed": me.walk.speed}
    if walk and (via := unit.movement.via):
        walk["via"] = via
    return summarise(unit) | {
        "walk": walk,
        "facing": round(me.facing, 2),
        "home": [_tidy(coordinate) for coordinate in me.home] if monster else None,
        "sight": me.type.sight if monster else None,
        "leash": me.type.leash if monster else None,
        "aggressive": monster and me.type.aggressive,
    }


def inspect(unit: Unit) -> dict[str, Any]:
    details = {**summarise(unit), **snapshot(unit)}
    details["team"] = unit.presence.team
    owner = unit.presence.owner
    details["owner"] = None if owner is None else unit.world.trace.name(owner)
    details["tree"] = unit.ai.doing()
    details["board"] = dict(unit.ai.board)
    details["mailbox"] = len(unit.actor_inbox.mail)
    details["modifiers"] = {
        stat: [_source_details(each) for each in sources]
        for stat, sources in stat_sources(unit).items()
        if any(each.kind != "base" for each in sources)
    }
    details["buff_details"] = [_buff_details(unit, active) for active in unit.vitals.buffs]
    if isinstance(unit, Monster):
        table, name = unit.table, unit.world.trace.name
        idle_ticks = table.idle.ticks_left(unit.runtime.tick)
        details |= {
            "home": [_tidy(coordinate) for coordinate in unit.presence.home],
            "top": name(table.ranking[0].unit) if table.ranking else None,
            "top_value": table.top_value,
            "second_value": table.second_value,
            "ratio": table.top_value / table.second_value if table.second_value else None,
            "idle_in": to_seconds(idle_ticks) if table.target else None,
        }
    return details


def _source_details(source: StatSource) -> dict[str, Any]:
    details = source._asdict()
    del details["modifier"]
    return details | source.modifier._asdict()


def _buff_details(unit: Unit, active: ActiveBuff) -> dict[str, Any]:
    return {
        **on_the_wire.describe(unit, active),
        "source": unit.world.trace.name(active.source.id),
        "skill": active.skill,
        "shield": active.shield,
        "control": active.buff.control,
        "tags": sorted(active.buff.tags),
        "from_aura": active.from_aura,
    }


def _tidy(value: float) -> float:
    value = round(value, 6)
    return int(value) if value == int(value) else value
