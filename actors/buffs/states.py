"""What a unit is made to do by a fear, a taunt or a change of faction (S7)."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from actors.messages import SidesChanged
from actors.zone.presence import Presence
from combat.definitions import Faction
from combat.relations import ENEMIES, relation
from combat.space.geometry import ahead_of, heading_to, to_edge

if TYPE_CHECKING:
    from actors.units.unit import Unit


def follow_fear(unit: Unit) -> None:
    """Run from the caster of the newest fear, or stop running when there is none."""
    me, movement = unit.presence, unit.movement
    fear = unit.vitals.buffs.newest_with("feared") if me.in_play else None
    if fear is None:
        if movement.mode == "feared":
            movement.end_fear()
    elif movement.mode != "feared" or movement.goal is None:
        caster = unit.zone.units.get(fear.source.id)
        away = heading_to(caster.at if caster else fear.source.figures.at, me.at, me.facing)
        edge = max(unit.world.max_coordinate, abs(me.x), abs(me.y))
        movement.walk_to(to_edge(me.at, ahead_of((0, 0), away, 1), edge), "feared", slides=True)


def taunter(unit: Unit) -> Presence | None:
    """The unit that it is made to attack, for as long as that can be attacked."""
    taunt = unit.vitals.buffs.newest_with("taunted")
    other = unit.zone.units.get(taunt.source.id) if taunt else None
    if taunt is None or other is None or other.life != taunt.source.life or other.off_limits:
        return None
    return other if other.in_play and relation(unit.presence, other) in ENEMIES else None


def follow_faction(unit: Unit) -> None:
    """Take the faction that a buff gives, or when none does, go back to its own."""
    kind, given = unit.presence.type, unit.vitals.buffs.totals.faction
    own = unit.own_side or kind.side
    unit.own_side = own if given else None
    take_side(unit, given or own, kind.party)


def take_side(unit: Unit, faction: Faction, party: str | None) -> None:
    """Join a faction and a party. Whoever it was fighting may now be a friend."""
    me, old = unit.presence, unit.presence.type
    if (faction, party) == (old.side, old.party):
        return
    unit.zone.retype(me, replace(old, faction=faction.id, enemies=faction.enemies, party=party))
    if faction != old.side:
        hostile = sorted(faction.enemies)
        unit.publish({"ev": "faction", "id": me.id, "faction": faction.id, "hostile": hostile})
    if party != old.party:
        unit.publish({"ev": "party", "id": me.id, "party": party})
    announce_side(unit)


def announce_side(unit: Unit) -> None:
    """Tell those whose relations it changes: its haters, its summons and the unit itself."""
    for other in (unit.id, *unit.hated_by.links, *unit.summons.members):
        unit.world.tell(other, SidesChanged(unit.id))
