"""E6: when and where a dead player may rise by its own command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from combat.encounters import ReviveRules
from combat.ticks import to_seconds
from protocol.errors import Refusal

if TYPE_CHECKING:
    from actors.players.player import Player

_UNRESTRICTED = ReviveRules()


def revive(player: Player) -> None:
    me, plan = player.presence, player.zone.plan
    if me.state != "dead":
        raise Refusal("not_dead", f"{me.name} is alive")
    if obstacle := revive_obstacle(player):
        raise Refusal("cannot_revive", obstacle)
    rules = plan.revive
    at = plan.entry_point(rules.entry) if rules.where == "entry" else me.at
    player.rise(at, rules.percent / 100)
    player.zone.portals.arrived(me)


def revive_obstacle(player: Player) -> str | None:
    """What keeps a dead player from rising now, if anything."""
    rules, name = player.zone.plan.revive, player.name
    if rules.where == "never":
        return f"nobody rises unaided in {player.zone.id}"
    if (ticks := player.revive_tick - player.runtime.tick) > 0:
        return f"{name} can rise in {to_seconds(ticks):g} s"
    if not rules.during_fight and (foe := _unfinished_fight(player)):
        return f"{name} cannot rise until the fight with {foe} is over"
    return None


def tell_terms(player: Player) -> None:
    """So that a client can show a countdown, or no button at all."""
    rules = player.zone.plan.revive
    if player.presence.state == "dead" and rules != _UNRESTRICTED:
        player.send_private(
            {
                "ev": "revival",
                "id": player.id,
                "where": rules.where,
                "seconds": to_seconds(max(0, player.revive_tick - player.runtime.tick)),
                "during_fight": rules.during_fight,
            }
        )


def _unfinished_fight(player: Player) -> str | None:
    """Fights know their players by name, which outlasts a logout and a login in another zone."""
    world, name = player.world, player.name
    for zone in world.zones.values():
        for monster_id, names in zone.fought.items():
            if name in names and (monster := zone.units.get(monster_id)):
                return monster.name
        for each in world.encounters.get(zone.id, {}).values():
            binds = each.state == "on" and each.plan.members and not zone.plan.revive.during_fight
            if binds and name in each.participants:
                return each.plan.id
    return None
