"""Compiles a zone's encounters, its portals and its rules for rising again."""

import math
from collections.abc import Mapping

from aggro.content.compile.abilities import Abilities
from aggro.content.compile.trees import Setting
from aggro.content.schema import encounters as schema
from aggro.content.schema import world
from aggro.content.source.document import Route
from combat.definitions import UnitType, ZonePlan
from combat.encounters import EncounterPlan, Portal, ReviveRules
from combat.space.geometry import Point
from combat.ticks import to_ticks
from protocol.errors import quote

_CIRCLE_CORNERS = 32


def encounters(
    abilities: Abilities, zone: world.Zone, plan: ZonePlan, named: Mapping[str, UnitType | None]
) -> dict[str, EncounterPlan]:
    """`named` has the zone's monsters and NPCs that have a name, a scenario's as None."""
    check, made, taken = abilities.check, {}, dict[str, str]()
    for id_, written in zone.encounters.items():
        route: Route = ("zones", plan.id, "encounters", id_)
        for index, name in enumerate(written.members):
            here = (*route, "members", index)
            if name in taken:
                check.complain(here, f"{quote(name)} is already a member of {taken[name]}")
            check.known(f"spawn name in {plan.id}", name, named, here)
            taken[name] = id_
        if written.share_health:
            _warn_of_unequal_health(abilities, written, named, (*route, "share_health"))
        setting = Setting(plan, zone.encounters.keys(), named.keys(), bool(written.members))
        trees = abilities.trees
        when = written.when and trees.encounter_formula(written.when, setting, (*route, "when"))
        made[id_] = EncounterPlan(
            id=id_,
            members=tuple(written.members),
            share_health=written.share_health,
            when=when or None,
            again_ticks=to_ticks(written.again),
            ai=trees.script(written.ai, setting, (*route, "ai")),
            won=trees.script(written.won, setting._replace(over=True), (*route, "won")),
            wiped=trees.script(written.wiped, setting._replace(over=True), (*route, "wiped")),
        )
    return made


def _warn_of_unequal_health(
    abilities: Abilities,
    written: schema.Encounter,
    named: Mapping[str, UnitType | None],
    route: Route,
) -> None:
    members = [kind for name in written.members if (kind := named.get(name))]
    for stat in ("max_hp", "hp_regen"):
        if len({kind.sheet.stats[stat] for kind in members}) > 1:
            message = f"the members differ in {stat}, so their health will not stay the same"
            abilities.check.complain(route, message, warning=True)


def portals(
    abilities: Abilities, zone: world.Zone, plan: ZonePlan, plans: Mapping[str, ZonePlan]
) -> dict[str, Portal]:
    check, made = abilities.check, {}
    for id_, written in zone.portals.items():
        route: Route = ("zones", plan.id, "portals", id_)
        goal, entry = written.zone or plan.id, written.entry
        if written.zone is None and entry is None:
            check.complain(route, "a portal needs a 'zone' or an 'entry' to lead to")
        if check.known("zone", goal, plans, (*route, "zone")) and entry is not None:
            check.known(f"entry of {goal}", entry, plans[goal].entries, (*route, "entry"))
        condition = None
        if written.condition is not None:
            here = (*route, "if")
            condition = abilities.trees.portal_formula(written.condition, zone.encounters, here)
        outline = _outline(written)
        xs, ys = zip(*outline, strict=True)
        circle = written.circle and (written.circle[0], written.circle[1], written.circle[2])
        bounds = min(xs), min(ys), max(xs), max(ys)
        made[id_] = Portal(id_, goal, entry, condition, outline, circle or None, bounds)
    return made


def _outline(shape: schema.Portal) -> tuple[Point, ...]:
    if shape.rect:
        x, y, width, height = shape.rect
        return (x, y), (x + width, y), (x + width, y + height), (x, y + height)
    if shape.circle:
        x, y, radius = shape.circle
        angles = (math.tau * index / _CIRCLE_CORNERS for index in range(_CIRCLE_CORNERS))
        return tuple((x + radius * math.cos(each), y + radius * math.sin(each)) for each in angles)
    return tuple(shape.polygon or ())


def revive_rules(abilities: Abilities, zone: world.Zone, plan: ZonePlan) -> ReviveRules:
    """The zone's keys where they were written, and otherwise the world's."""
    check, general = abilities.check, abilities.file.rules.revive
    rules = general.model_copy(update=zone.revive.model_dump(exclude_unset=True))
    if rules.entry is not None:
        owner: Route = ("zones", plan.id) if zone.revive.entry else ("rules",)
        check.known(f"entry of {plan.id}", rules.entry, plan.entries, (*owner, "revive", "entry"))
        if rules.where != "entry" and zone.revive.entry:
            check.complain((*owner, "revive", "entry"), "'entry' goes only with `where: entry`")
    after_ticks = to_ticks(rules.after)
    return ReviveRules(rules.where, rules.entry, after_ticks, rules.percent, rules.during_fight)
