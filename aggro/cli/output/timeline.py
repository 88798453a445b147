"""Trace events in plain words, for `aggro sim`, `aggro admin watch` and `aggro demo`."""

from collections.abc import Mapping, Sequence
from typing import Any

from actors.explain.text import why_text

Event = Mapping[str, Any]

_TEMPLATES = {
    "spawn": "{who} ({unit}) enters {zone} at {at}",
    "leave": "{who} leaves: {reason}",
    "zone": "{who} teleports to {at} in {zone}",
    "teleport": "{who} teleports to {at}",
    "move": "{who} walks from {at} to {to} at {speed:g} m/s",
    "stop": "{who} stops at {at}",
    "swing": "{who} swings at {target}",
    "command": "{who} is told to {op}",
    "cast_end": "{who}'s cast of {skill} ends: {outcome}",
    "projectile": "{who}'s {skill} flies to {to}, for {seconds:g} s",
    "immune": "{target} is immune to {source}'s {what}",
    "trigger": "{who}'s {buff} triggers on {on}",
    "avoid": "{target} avoids {source} by {what}",
    "resource": "{who}'s {resource} goes from {old} to {new}",
    "field": "{source}'s {name} appears at {at}",
    "field_end": "{source}'s {name} ends at {at}",
    "faction": "{who} is now one of {faction}",
    "decision": "{who}'s {skill} on {target}: {text}",
    "evade": "{target} evades {source}",
    "buff_end": "{who} loses {buff}",
    "stat": "{who}'s {stat} goes from {old:.12g} to {new:.12g}",
    "revive": "{who} is alive again at {at}",
    "reset": "{who} resets",
    "announce": "{who} announces: {text}",
    "portal_refused": "{who} cannot take the portal {portal}: {message}",
    "refused": "{who} is refused: {message} ({code})",
    "hate_refused": "{who} cannot hate {target} ({reason})",
    "crash": "{who} crashed and restarts: {error}",
    "scenario": "=== {file}",
    "met": "ok: line {line}",
    "outcome": "=== {outcome}: {reason}",
}
_STATES = {"idle": "is idle", "combat": "is in combat", "returning": "turns home"}
_RETARGET_CAUSES = {
    "first_entry": "its first entry, H21.1",
    "overtaken": "{top} against {compared} is past the margin, H21.2",
    "cap": "a value reached the cap, H21.3",
    "target_fell": "its target's hate fell, H21.4",
    "target_removed": "its target was removed, H21.4",
    "help": "it answers a call for help, H21.5",
    "rally": "it answers a rally, H21.5",
    "taunt": "a furious taunt, H21.5",
    "timed_taunt": "it is taunted",
    "fixate": "it fixates",
    "fixate_ended": "its fixation ended",
}


def is_routine(event: Event) -> bool:
    """Whether the event only repeats what another line says, and so is shown only on request."""
    return event["ev"] in ("command", "swing", "target", "revival") or event.get("kind") == "impact"


def timeline_line(event: Event) -> str:
    return f"{event['t']:9.2f}  {_describe(event)}"


def point(at: Sequence[float]) -> str:
    return f"({round(at[0], 2):.10g}, {round(at[1], 2):.10g})"


def _describe(event: Event) -> str:
    ev, who = event["ev"], event.get("who")
    match ev:
        case "mail":
            return f"  [{event['kind']}] {event['from']} -> {event['to']}"
        case "damage" | "heal":
            return _wound(event)
        case "hate":
            return _hate(event)
        case "retarget":
            verb = "keeps" if event["was"] == event["target"] else "targets"
            cause = _RETARGET_CAUSES[event["cause"]].format_map(event)
            return f"{who} {verb} {event['target']} ({cause})"
        case "target":
            return f"{who} faces {event['target'] or 'nobody'}"
        case "state":
            return f"{who} {_STATES[event['state']]}"
        case "cast":
            on = "" if event["target"] == who else f" on {event['target'] or point(event['at'])}"
            takes = f", taking {event['seconds']:g} s" if event["seconds"] else ""
            return f"{who} {event.get('stage', 'cast')}s {event['skill']}{on}{takes}"
        case "level":
            return f"{who} is now level {event['level']}"
        case "equipment":
            return f"{who} now wears {', '.join(event['equipment']) or 'nothing'}"
        case "party" | "label":
            return f"{who} now has " + (f"the {ev} {event[ev]}" if event[ev] else f"no {ev}")
        case "door":
            verb = "opens" if event["open"] else "shuts"
            return f"the door {event['door']} {verb} in {event['zone']}"
        case "move" if "forced" in event:
            return f"{who} is driven from {point(event['at'])} at {event['speed']:g} m/s"
        case "cooldown" if "charges" in event:
            return f"{who}'s {event['skill']} has {event['charges']} of its charges"
        case "cooldown":
            return f"{who}'s {event['skill'] or 'next skill'} is ready in {event['seconds']:g} s"
        case "encounter" if "cause" in event:
            return f"the encounter {who} is {event['state']} in {event['zone']}: {event['cause']}"
        case "encounter":
            return f"the encounter {who} enters the phase {event['phase']}"
        case "revival":
            when = "never" if event["where"] == "never" else f"in {event['seconds']:g} s at best"
            return f"{who} may rise {when}"
        case "phase":
            return (
                f"{who} enters the phase {event['phase']}"
                if event["phase"]
                else f"{who}'s phases are over"
            )
        case "buff":
            stacks = f" x{event['stacks']}" if event["stacks"] > 1 else ""
            return f"{who} gains {event['buff']}{stacks} from {event['source']}"
        case "death":
            return f"{who} is killed by {event['source']}" if event["source"] else f"{who} dies"
        case "snapshot":
            return "\n".join(["snapshot", *(_unit(*each) for each in event["units"].items())])
        case "why":
            lines = filter(None, why_text(event).splitlines())
            return "why " + f"\n{'':13}".join(lines)
        case "missed":
            # Only a simulation has these, and `aggro admin` starts sooner without it.
            from aggro.sim.expectations import Miss

            return f"MISSED {Miss(**{key: event[key] for key in event if key != 'ev'})}"
    points = {key: point(event[key]) for key in ("at", "to") if key in event}
    return _TEMPLATES.get(ev, "{ev}").format_map({**event, **points})


def _wound(event: Event) -> str:
    notes = [event[key] for key in ("cause", "school") if key in event]
    notes += [key for key in ("critical", "blocked") if key in event]
    notes += [f"{event[key]} {key}" for key in ("absorbed", "overheal") if event.get(key)]
    means = event.get("buff") or event.get("field") or event["skill"]
    return (
        f"{event['source']} {'hits' if event['ev'] == 'damage' else 'heals'} {event['target']}"
        f" for {event['amount']}{f' with {means}' if means else ''}"
        f" ({', '.join([*notes, 'hp ' + str(event['hp'])])})"
    )


def _hate(event: Event) -> str:
    who, target, old, new, reason = (event[k] for k in ("who", "target", "old", "new", "reason"))
    if not new:
        return f"{who} drops {target}, who had {old} hate ({reason})"
    return f"{who} hates {target}: {new} ({new - old:+} {reason})"


def _unit(name: str, unit: Event) -> str:
    parts = [unit["state"], f"hp {unit['hp']}", f"at {point(unit['at'])}"]
    if unit["target"]:
        parts.append(f"target {unit['target']}")
    for field in ("resources", "hate", "buffs"):
        if unit.get(field):
            parts.append(f"{field} " + " ".join(f"{k}={v}" for k, v in unit[field].items()))
    if unit["hated_by"]:
        parts.append("hated by " + " ".join(unit["hated_by"]))
    return f"{'':13}{name}: {', '.join(parts)}"
