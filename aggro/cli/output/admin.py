"""The admin socket's answers, laid out for people."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from actors.explain.text import why_text
from aggro.cli.output.timeline import point

Unit = Mapping[str, Any]


def render(op: str, result: Any) -> str:
    match op:
        case "stats":
            return _stats(result)
        case "drain":
            return f"{result['name']} is draining; it has {_flat(result['zones']) or 'no zone'}"
        case "metrics":
            return str(result).rstrip()
        case "zones":
            return _records(result)
        case "encounters":
            return _records([*map(_encounter, result)]) if result else "no encounters"
        case "reset" if "encounter" in result:
            return f"{result['encounter']} is {result['state']} in {result['zone']}"
        case "why":
            return why_text(result)
        case "character" | "set_character":
            return _table((key, _flat(value)) for key, value in result.items())
        case "kills":
            return "\n".join(map(kill_line, result["kills"])) or "no kills"
        case "units":
            return _table(
                map(_row, result), ["name", "unit", "kind", "zone", "state", "hp", "at", "target"]
            )
        case "inspect":
            return _inspect(result)
        case "set_hate":
            return _hate(result)
        case "reload":
            counts = ", ".join(f"{result[key]} {key}" for key in ("added", "removed", "deferred"))
            return "\n".join([*result["warnings"], f"reloaded; monsters: {counts}"])
        case "send":
            return f"sent to {', '.join(result['names']) or 'nobody'}"
        case _ if result.get("repeat"):
            return f"{result['name']} has already had a request with this key"
        case "open" | "close":
            return _table((id_, "open" if up else "shut") for id_, up in result["doors"].items())
        case "kick":
            return f"{result['name']} is kicked"
    state = "in combat" if result["state"] == "combat" else result["state"]
    return f"{result['name']} is {state} at {point(result['at'])} in {result['zone']}"


def kill_line(kill: Mapping[str, Any]) -> str:
    if "outcome" in kill:
        names = ", ".join(each["name"] for each in kill["participants"]) or "nobody"
        what = f"{kill['encounter']} was {kill['outcome']} in {kill['zone']}"
        return f"{kill['cursor']}  {what} after {kill['seconds']:g} s; took part: {names}"
    killer = f" by {kill['killer']['name']}" if kill["killer"] else ""
    damage = ", ".join(f"{each['name']} {each['damage']}" for each in kill["contributors"])
    what = f"{kill['victim']['name']} was killed{killer} in {kill['zone']}"
    return f"{kill['cursor']}  {what}; damage: {damage or 'none'}"


def _encounter(encounter: Mapping[str, Any]) -> dict[str, object]:
    members = [f"{each['name']} {each['hp']}/{each['max_hp']}" for each in encounter["members"]]
    shown = ("encounter", "zone", "state", "seconds", "spawns")
    return {**{key: encounter[key] for key in shown}, "members": members}


def _stats(stats: Mapping[str, Any]) -> str:
    figures = _table((key, _flat(value)) for key, value in stats.items() if key != "workers")
    shown = ("name", "host", "pid", "players", "tick_ms_p99", "draining", "zones")
    workers = [{key: worker[key] for key in shown} for worker in stats.get("workers", ())]
    return f"{figures}\n\n{_records(workers)}" if workers else figures


def _flat(value: object) -> object:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {each}" for key, each in value.items()) or None
    return (", ".join(map(str, value)) or None) if isinstance(value, list) else value


def _records(records: Sequence[Mapping[str, object]]) -> str:
    keys = list(records[0]) if records else []
    return _table(([_flat(each.get(key)) for key in keys] for each in records), keys)


def _table(rows: Iterable[Sequence[object]], headers: Sequence[str] = ()) -> str:
    cells = [["-" if cell is None else str(cell) for cell in row] for row in rows]
    # Without disable_numparse, a player named 1e3 would be shown as 1000.
    return tabulate(cells, headers, "simple" if headers else "plain", disable_numparse=True)


def _row(unit: Unit) -> list[object]:
    who = [unit[key] for key in ("name", "unit", "kind", "zone", "state")]
    return [*who, f"{unit['hp']}/{unit['max_hp']}", point(unit["at"]), unit["target"]]


def _inspect(unit: Unit) -> str:
    buffs = ", ".join(f"{buff} x{stacks}" for buff, stacks in unit["buffs"].items())
    facts = [
        ("name", f"{unit['name']} (id {unit['id']})"),
        ("unit", f"{unit['unit']}, {unit['kind']} of {unit['faction']}"),
        ("at", f"{point(unit['at'])} in {unit['zone']}"),
        ("state", unit["state"]),
        ("hp", f"{unit['hp']}/{unit['max_hp']}"),
        ("mana", f"{unit['mana']}/{unit['stats']['max_mana']}"),
        ("target", unit["target"]),
        ("hated by", ", ".join(unit["hated_by"]) or None),
        ("buffs", buffs or None),
        ("mailbox", unit["mailbox"]),
    ]
    stats = _table(unit["stats"].items(), ["stat", "value"])
    hate = [] if unit["kind"] == "player" else [_hate(unit)]
    board = ", ".join(f"{key} = {value:g}" for key, value in unit["board"].items())
    extras = [("owner", unit["owner"]), ("phase", unit["phase"]), ("board", board)]
    facts += [fact for fact in extras if fact[1]] + [("running", leaf) for leaf in unit["tree"]]
    return "\n\n".join([_table(facts), *hate, stats])


def _hate(unit: Unit) -> str:
    if not unit["hate"]:
        return f"{unit['name']} hates nobody"
    rows = [
        (name, value, "target" if name == unit["target"] else "")
        for name, value in unit["hate"].items()
    ]
    derived = [
        ("top", f"{unit['top_value']} ({unit['top']})"),
        ("second", unit["second_value"] or None),
        ("ratio", unit["ratio"] and f"{unit['ratio']:.1%}"),
        ("idle in", None if unit["idle_in"] is None else f"{unit['idle_in']:g} s"),
    ]
    return f"{_table(rows, ['hates', 'value', ''])}\n\n{_table(derived)}"
