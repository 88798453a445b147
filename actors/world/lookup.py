"""Finds in the content what a client, a token or an operator has named, or says why not."""

from collections.abc import Iterable

from combat.definitions import Content, UnitType, ZonePlan
from combat.space.geometry import Point
from protocol.errors import Refusal, unknown


def unit_type(content: Content, type_id: str | None, *, player: bool) -> UnitType:
    """The first of its kind is the default."""
    units = content.units
    fitting = (each for each in units.values() if (each.kind == "player") == player)
    found = next(fitting, None) if type_id is None else units.get(type_id)
    if found is not None and (found.kind == "player") == player:
        return found
    what = "player unit" if player else "monster or NPC unit"
    if type_id is None:
        raise Refusal("unknown_unit", f"this world has no {what}")
    raise Refusal("unknown_unit", unknown(what, type_id, (each.id for each in fitting)))


def full_zone_id(
    content: Content, zone_id: str | None, instance: str | None, opened: Iterable[str] = ()
) -> str:
    """The first zone is the default. An instance's full id is "zone:key"."""
    plans = content.zones
    zone_id = next(iter(plans)) if zone_id is None else zone_id
    if zone_id not in plans:
        if zone_id in opened:
            return zone_id
        raise Refusal("unknown_zone", unknown("zone", zone_id, [*plans, *opened]))
    if not plans[zone_id].instanced:
        return zone_id
    if instance is None:
        raise Refusal("unknown_zone", f"{zone_id} has instances: name one, as {zone_id}:KEY")
    return f"{zone_id}:{instance}"


def zone_plan(content: Content, full_id: str) -> ZonePlan:
    plan_id, is_instance, _ = full_id.partition(":")
    plan = content.zones.get(plan_id)
    if plan is None or plan.instanced != bool(is_instance):
        raise Refusal("unknown_zone", unknown("zone", full_id, content.zones))
    return plan


def entry_point(plan: ZonePlan, name: str | None) -> Point:
    if name is not None and name not in plan.entries:
        raise Refusal("unknown_entry", unknown("entry", name, plan.entries))
    return plan.entry_point(name)
