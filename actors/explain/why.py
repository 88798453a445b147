"""Answers "why?" about a unit, in plain words with the real numbers and the rule.

Like a snapshot, this only reads, and only between two messages.
"""

from typing import Any, TypedDict, cast

from actors.explain import encounters
from actors.explain.effects import about_effects, about_name, decision_lines, state_lines
from actors.explain.hate import choice_line, entry_line, membership_line, release_line, target_lines
from actors.explain.numbers import explain_hit, explain_stat, hit_summary
from actors.explain.terrain import terrain_lines, way_lines
from actors.explain.wording import Line, Section, line, section
from actors.monsters.monster import Monster
from actors.tracing.history import TargetChanged, TargetKept
from actors.units.unit import Unit
from actors.world.world import World
from combat.modifiers import PASSING_VALUES
from combat.ticks import to_seconds
from protocol.errors import Refusal, unknown

_OVERVIEW_LINES = 5


class Answer(TypedDict):
    name: str
    sections: list[Section]


def why_named(world: World, label: str, about: str | None = None) -> Answer:
    """About a unit, or else about an encounter."""
    found = world.find_any(label)
    if isinstance(found, Unit):
        return why(found, about)
    return {"name": found.plan.id, "sections": encounters.explain(found)}


def why(unit: Unit, about: str | None = None) -> Answer:
    """`about` is a topic, a stat or another unit's name, in that order. Raises Refusal if none."""
    if about is None:
        sections = _overview(unit)
    elif about in _TOPICS:
        sections = _TOPICS[about](unit)
    elif about in unit.vitals.sheet.stats or about in PASSING_VALUES:
        sections = explain_stat(unit, about)
    else:
        named = [] if about in unit.zone.names else about_name(unit, about)
        sections = named or _between(unit, _other(unit, about))
    return {"name": unit.name, "sections": sections}


def hate_history(unit: Unit) -> dict[str, list[dict[str, Any]]]:
    """A monster's table over time, oldest first. A value of 0 stands for no entry."""
    history, name = unit.world.trace.histories.peek(unit.id), unit.world.trace.name
    return {
        "changes": [
            {"t": to_seconds(tick), "target": name(who), "old": old, "new": new, "reason": reason}
            for tick, who, old, new, reason, _ in history.changes
        ],
        "retargets": [
            {
                "t": to_seconds(each.tick),
                "target": name(each.note.new),
                "was": None if each.note.old is None else name(each.note.old),
                "cause": each.note.cause,
                "text": choice_line(each, name)["text"],
            }
            for each in history.choices
            if isinstance(each, TargetChanged)
        ],
    }


def _overview(unit: Unit) -> list[Section]:
    hits = [hit_summary(unit, each) for each in unit.world.trace.histories.peek(unit.id).hits]
    return [
        *section("Target", _target(unit)),
        *section("Hate", _table(unit)),
        *section("Combat", _combat(unit)),
        *encounters.situation(unit),
        *section("Latest choices", _choices(unit)[-_OVERVIEW_LINES:]),
        *section("Latest entries and removals", _membership(unit)[-_OVERVIEW_LINES:]),
        *section("Latest hits", hits[-_OVERVIEW_LINES:]),
        *section("States", state_lines(unit)),
        *section("Latest decisions", decision_lines(unit)[-_OVERVIEW_LINES:]),
    ]


def _about_target(unit: Unit) -> list[Section]:
    if isinstance(unit, Monster):
        return [*section("Target", _target(unit)), *section("Choices", _choices(unit))]
    # A player picks its own target, so the question is who has picked it.
    lines = [
        each
        for monster in _haters(unit)
        if monster.target == unit.id
        for each in target_lines(monster)
    ]
    return section("Attackers", lines or [line(f"no monster is attacking {unit.name}")])


def _about_hate(unit: Unit) -> list[Section]:
    empty = [line(f"{unit.name} hates nobody", "H1")] if isinstance(unit, Monster) else []
    return [
        *section("Hate", _table(unit) or empty),
        *section("Combat", _combat(unit)),
        *section("Entries and removals", _membership(unit)),
    ]


def _about_hits(unit: Unit) -> list[Section]:
    hits = unit.world.trace.histories.peek(unit.id).hits
    sections = [part for hit in hits for part in explain_hit(unit, hit)]
    missed = section("Avoided", decision_lines(unit, lambda each: each.rule == "S8"))
    nothing = [line(f"{unit.name} has not hit or been hit lately")]
    return [*sections, *missed] or section("Hits", nothing)


_TOPICS = {
    "target": _about_target,
    "hate": _about_hate,
    "hits": _about_hits,
    "effects": about_effects,
}


def _between(unit: Unit, other_id: int) -> list[Section]:
    world, name, pair = unit.world, unit.world.trace.name, {unit.id, other_id}
    history, now, choices = world.trace.histories.peek(unit.id), [], []
    for monster, hated in ((unit, other_id), (world.peek(other_id), unit.id)):
        if not isinstance(monster, Monster):
            continue
        entry = monster.table.entries.get(hated)
        if entry is None or entry.pending:
            now.append(line(f"{monster.name} does not hate {name(hated)}", "H1"))
        else:
            now += [*target_lines(monster), entry_line(monster, entry)]
            now.append(release_line(monster, entry))
        made = world.trace.histories.peek(monster.id).choices
        choices += [choice_line(each, name) for each in made if hated in _concerned(each)]
    membership = [each for each in history.membership if {each.monster, each.unit} == pair]
    other = unit.zone.units.get(other_id)
    hits = [hit for hit in history.hits if {hit.source, hit.target} == pair]
    return [
        *section("Now", now or [line(f"neither {unit.name} nor {name(other_id)} has a table")]),
        *section("Terrain", list(way_lines(unit, other)) if other else []),
        *section("Choices", choices),
        *section("Entries and removals", [membership_line(each, name) for each in membership]),
        *section("Hits", [hit_summary(unit, hit) for hit in hits]),
        *section(
            "Decisions", decision_lines(unit, lambda each: {each.source, each.target} == pair)
        ),
    ]


def _concerned(choice: TargetChanged | TargetKept) -> tuple[int | None, int]:
    if isinstance(choice, TargetChanged):
        return choice.note.old, choice.note.new
    return choice.target, choice.rival


def _other(unit: Unit, label: str) -> int:
    """A unit in the zone, one in the history that may have left since, or one elsewhere."""
    if label in unit.zone.names:
        return unit.zone.names[label].id
    history, name = unit.world.trace.histories.peek(unit.id), unit.world.trace.name
    met = [id_ for hit in history.hits for id_ in (hit.source, hit.target)]
    met += [id_ for each in history.membership for id_ in (each.monster, each.unit)]
    known = {name(id_): id_ for id_ in met}
    if label in known:
        return known[label]
    try:
        return cast(World, unit.world).find(label).id
    except Refusal:
        words = [*_TOPICS, *unit.vitals.sheet.stats, *PASSING_VALUES, *known]
        raise Refusal("bad_value", unknown("topic, stat or unit", label, words)) from None


def _target(unit: Unit) -> list[Line]:
    return [*(target_lines(unit) if isinstance(unit, Monster) else ()), *terrain_lines(unit)]


def _table(unit: Unit) -> list[Line]:
    if not isinstance(unit, Monster):
        return []
    lines = [entry_line(unit, entry) for entry in unit.table.ranking]
    return [*lines, release_line(unit, unit.table.target)] if unit.table.target else lines


def _haters(unit: Unit) -> list[Monster]:
    """Those that still agree: while mail is waiting, the two tables can differ."""
    links, peek = unit.hated_by.links, unit.world.peek
    return [
        monster
        for id_, link in links.items()
        if isinstance(monster := peek(id_), Monster) and monster.table.linked(unit.id, link)
    ]


def _combat(unit: Unit) -> list[Line]:
    haters, lines = _haters(unit), []
    if not isinstance(unit, Monster):
        if unit.presence.state == "dead":
            return [line(f"{unit.name} is dead, and so is in no table", "H16")]
        if not haters:
            return [line(f"{unit.name} is out of combat: no monster hates it", "H2")]
        names = ", ".join(monster.name for monster in haters)
        lines.append(line(f"{unit.name} is kept in combat by {names}", "H2"))
    for monster in haters:
        entry = monster.table.entries[unit.id]
        lines += [entry_line(monster, entry), release_line(monster, entry)]
    return lines


def _choices(unit: Unit) -> list[Line]:
    trace = unit.world.trace
    return [choice_line(each, trace.name) for each in trace.histories.peek(unit.id).choices]


def _membership(unit: Unit) -> list[Line]:
    trace = unit.world.trace
    return [membership_line(each, trace.name) for each in trace.histories.peek(unit.id).membership]
