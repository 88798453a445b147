"""What skills' conditions and other primitives decided, and a unit's states and resources."""

from collections.abc import Callable

from actors.explain.wording import Line, Section, line, number, seconds, section, signed
from actors.tracing.decisions import Decision
from actors.units.unit import Unit
from combat.states import adjective


def decision_lines(unit: Unit, concerns: Callable[[Decision], bool] = bool) -> list[Line]:
    """Those in which the unit was the caster or the target, oldest first."""
    trace, lines = unit.world.trace, []
    for tick, each in trace.histories.peek(unit.id).decisions:
        if concerns(each):
            on = "" if each.target == each.source else f" on {trace.name(each.target)}"
            what = f"{trace.name(each.source)}'s {each.means or 'swing'}{on} at {seconds(tick)}"
            lines.append(line(f"{what}: {each.text(trace.name)}", each.rule, tick))
    return lines


def state_lines(unit: Unit) -> list[Line]:
    me, name, lines = unit.presence, unit.world.trace.name, []
    for active in unit.vitals.buffs:
        by = f"by {active.buff.id}, from {name(active.source.id)}"
        for state in sorted(active.buff.states):
            what = (
                "can cast while it moves" if state == "casts_moving" else f"is {adjective(state)}"
            )
            lines.append(line(f"{me.name} {what} {by}", "S7"))
        if active.buff.faction:
            lines.append(line(f"{me.name} is one of {active.buff.faction.id} {by}", "S7"))
    if unit.movement.is_forced:
        lines.append(line(f"{me.name} is {adjective('pushed')}, and takes no commands", "S4"))
    return lines


def about_effects(unit: Unit) -> list[Section]:
    nothing = [line(f"no condition, search or change has concerned {unit.name} lately")]
    return [
        *section("States", state_lines(unit)),
        *section("Decisions", decision_lines(unit) or nothing),
    ]


def about_name(unit: Unit, name: str) -> list[Section]:
    """For a pool, or for a skill, buff or field. Empty if the name is none of them."""
    content, pool = unit.world.content, unit.vitals.pools.get(name)
    lines = decision_lines(unit, lambda each: name == each.means or _mentions(each, name))
    if pool is not None:
        regen = f", and changes by {signed(pool.regen)} a second" if pool.regen else ""
        now = f"{pool.current(unit.runtime.tick):,} of {number(pool.maximum)}{regen}"
        return section(name, [line(f"it is {now}", "S3"), *lines])
    if name in content.skills or (name, 1) in content.buffs or (name, 1) in content.fields:
        return section(name, lines or [line(f"it has decided nothing about {unit.name} lately")])
    return []


def _mentions(decision: Decision, name: str) -> bool:
    return any(isinstance(each, str) and name in each.split() for each in decision.values)
