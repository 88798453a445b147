"""E5: what becomes of a player who steps into a portal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from actors.ai.agent import TreeRun
from actors.units import orders
from combat.definitions import Spawn
from combat.encounters import Portal
from combat.trees.nodes import Condition
from protocol.errors import Refusal, quote

if TYPE_CHECKING:
    from actors.players.player import Player


def take_portal(player: Player) -> None:
    portal = player.zone.portals.take_entered(player.presence)
    if portal is None or player.presence.state == "dead":
        return
    try:
        if obstacle := portal_obstacle(player, portal):
            raise Refusal("invalid_target", obstacle)
        _go_through(player, portal)
    except Refusal as refusal:
        player.send_private(
            {
                "ev": "portal_refused",
                "id": player.id,
                "portal": portal.id,
                "message": refusal.message,
            }
        )


def portal_obstacle(player: Player, portal: Portal) -> str | None:
    """What keeps the player from using the portal now, if anything."""
    if player.hated_by.links:
        return f"{player.name} is in combat"
    condition = portal.condition
    if condition and not TreeRun(player, Condition(condition), None).evaluate(condition):
        return f"the portal {portal.id} needs {condition.text}"
    return None


def _go_through(player: Player, portal: Portal) -> None:
    world, here = player.world, player.zone
    plan = world.content.zones[portal.zone]
    to = plan.entry_point(portal.entry)
    key = player.presence.party or player.name
    if plan.id == here.plan.id:
        player.relocate(orders.Relocate(here.id, to))
        here.portals.arrived(player.presence)
    elif world.owns_all_zones:
        player.relocate(orders.Relocate(world.zone(plan.id, key).id, to))
    elif any(_may_be_called(spawn, player.name) for spawn in plan.spawns):
        # Once it had left this worker, it would be let in neither there nor here.
        raise Refusal("name_taken", f"the name {quote(player.name)} is taken in {plan.id}")
    else:
        player.depart(orders.Depart(f"{plan.id}:{key}" if plan.instanced else plan.id, to))


def _may_be_called(spawn: Spawn, name: str) -> bool:
    unit, _, number = name.rpartition("-")
    return spawn.name == name if spawn.name else (unit == spawn.type.id and number.isdigit())
