"""Encounters, portals and rising again, as operators see them and in words."""

from typing import Any

from actors.encounters.encounter import Encounter
from actors.explain.wording import Line, Section, line, number, seconds, section
from actors.players.player import Player
from actors.players.revival import revive_obstacle
from actors.players.travel import portal_obstacle
from actors.units.unit import Unit
from combat.ticks import to_seconds


def describe(encounter: Encounter) -> dict[str, Any]:
    now, script = encounter.runtime.tick, encounter.script
    return {
        "zone": encounter.zone.id,
        "encounter": encounter.plan.id,
        "state": encounter.state,
        "phase": encounter.phase,
        "seconds": to_seconds(now - encounter.since_tick),
        "cause": encounter.cause,
        "members": [
            {
                "name": each.name,
                "state": each.state,
                "hp": each.health.current(now),
                "max_hp": each.health.maximum,
            }
            for each in encounter.presences(members=True)
        ],
        "spawns": len(encounter.living(members=False)),
        "participants": list(encounter.participants),
        "tree": list(script.wait.doing) if script else [],
        "board": dict(encounter.board),
    }


def explain(encounter: Encounter) -> list[Section]:
    now, script = encounter.runtime.tick, encounter.script
    members = [
        line(f"{each.name}: {each.state}, with {each.health.current(now):,} health")
        for each in encounter.presences(members=True)
    ]
    return [
        *section("Encounter", _state_lines(encounter)),
        *section("Members", members),
        *section("Tree", [line(each) for each in script.wait.doing] if script else []),
    ]


def _state_lines(encounter: Encounter) -> list[Line]:
    plan, state, tick = encounter.plan, encounter.state, encounter.since_tick
    text = f"the encounter {plan.id} is {state}"
    if encounter.cause:
        text = f"the encounter {plan.id} has been {state} since {seconds(tick)}: {encounter.cause}"
    lines = [line(text, "E2", tick if encounter.cause else None), line(_outlook(encounter), "E2")]
    if plan.share_health:
        lines.append(line("whatever health one member loses or regains, all do", "E3"))
    return lines


def _outlook(encounter: Encounter) -> str:
    plan, spawns = encounter.plan, len(encounter.living(members=False))
    if encounter.state == "on" and plan.members:
        left = [each.name for each in encounter.living(members=True)]
        left += [f"{spawns} of its spawns"] if spawns else []
        return f"it is won when these are dead: {', '.join(left)}; the dead wait until it ends"
    if encounter.state == "on":
        return f"it ends by `win` or `wipe`, or when its last spawns are dead; {spawns} live now"
    if encounter.state == "won" and encounter.zone.plan.instanced:
        return "in an instance it stays won"
    if plan.when is not None and encounter.armed:
        return f"it starts when {plan.when.text} holds"
    if plan.when is not None:
        at = seconds(encounter.since_tick + plan.again_ticks)
        return f"it starts again when {plan.when.text} has failed and holds anew, or from {at}"
    if encounter.state == "won":
        return "its members respawn together, after the longest `respawn` among them"
    return "it starts when a member gains its first entry"


def situation(unit: Unit) -> list[Section]:
    """For a unit's overview: its encounter, its reset policy, or what holds a player back."""
    if isinstance(unit, Player):
        return section("Rising and portals", _player_lines(unit))
    policy, lines = unit.presence.type.reset, []
    if not policy.heal:
        lines.append(line(f"{unit.name} keeps its wounds when its table empties", "E4"))
    if not policy.go_home:
        leash = f"its leash of {number(unit.presence.type.leash)} m starts where a fight begins"
        lines.append(line(f"{unit.name} does not go home, and {leash}", "E4"))
    encounter = _state_lines(unit.membership.encounter) if unit.membership else []
    return [*section("Encounter", encounter), *section("Resetting", lines)]


def _player_lines(player: Player) -> list[Line]:
    me = player.presence
    if me.state == "dead":
        obstacle = revive_obstacle(player)
        return [line(obstacle, "E6")] if obstacle else []
    return [
        line(
            f"{me.name} stands in the portal {portal.id}: "
            + (portal_obstacle(player, portal) or "it works when a player steps in from outside"),
            "E5",
        )
        for portal in player.zone.plan.portals.values()
        if portal.contains(me.x, me.y)
    ]
