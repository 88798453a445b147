"""A stat from its sources, and a hit from its base value to the health lost, in words."""

import re
from collections.abc import Iterator

from actors.explain.stat_sources import StatSource, stat_sources
from actors.explain.wording import Line, Section, line, number, seconds, section, signed
from actors.tracing.history import DamageRecord, Steps
from actors.units.unit import Unit
from combat.damage import mitigation
from combat.formula import Formula, Scope
from combat.formula.reasons import workings
from combat.modifiers import Group

_TIMES = "\N{MULTIPLICATION SIGN}"
_STACKING = {"multiply": "multiplies with the others", "strongest": "only the strongest counts"}
_SECONDARY = {"reflect": "reflected damage", "extra": "extra damage"}


def explain_stat(unit: Unit, stat: str) -> list[Section]:
    sheet = unit.vitals.sheet
    lines = [_source_line(unit, each) for each in stat_sources(unit).get(stat, [])]
    if stat in sheet.stats:
        return section(f"{stat} is {number(sheet.stats[stat])}", [*lines, *_sum_lines(unit, stat)])
    for name, group in sheet.groups.items():
        passing, _, school = name.partition("/")
        if passing == stat:
            amount = f"a {school} amount" if school else "an amount"
            lines.append(line(f"together: {amount} x becomes {_applied('x', group)}", "N1"))
    return section(stat, lines or [line("nothing modifies it", "N4")])


def _source_line(unit: Unit, source: StatSource) -> Line:
    kind, modifier = unit.presence.type, source.modifier
    stat, _, part = modifier.to.partition(".")
    if source.kind == "base":
        return line(f"{number(modifier.add)} is the base of a {kind.id}", "N2")
    if source.kind == "growth":
        each = f"{number(kind.growth[stat])} for each level above 1"
        return line(f"{signed(modifier.add)} from level {kind.level}: {each}", "N2")
    if source.kind == "grant":
        points = number(unit.vitals.sheet.stats[source.source])
        each = number(kind.sources.grants[stat][source.source])
        return line(f"{signed(modifier.add)} from {points} {source.source}, at {each} each", "N2")
    amounts = [signed(modifier.add)] if modifier.add or not modifier.percent else []
    amounts += [f"{signed(modifier.percent)}%"] if modifier.percent else []
    notes = [f"cast by {source.caster}"] if source.caster else []
    notes += [f"for each of {source.stacks} stacks"] if source.stacks > 1 else []
    notes += [f"{modifier.school} only"] if modifier.school else []
    notes += [_STACKING[modifier.stacking]] if modifier.stacking in _STACKING else []
    where = f" to the {part}" if part else ""
    text = f"{' and '.join(amounts)}{where} from the {source.kind} {source.source}"
    return line(", ".join([text, *notes]), "N1")


def _sum_lines(unit: Unit, stat: str) -> Iterator[Line]:
    sources, sheet = unit.presence.type.sources, unit.vitals.sheet
    stats, groups = sheet.stats, sheet.groups
    base, bonus = sources.base[stat], sources.bonus(stat, stats)
    text = _applied(number(base), groups.get(f"{stat}.base"))
    if bonus or f"{stat}.bonus" in groups:
        text += f" + {_applied(number(bonus), groups.get(f'{stat}.bonus'))}"
    text = _applied(text, groups.get(stat))
    value, (low, high) = sources.unlimited(stat, stats, groups), sources.limits[stat]
    if text != number(value):
        yield line(f"together: {text} = {number(value)}", "N2")
    if not low <= value <= high:
        limit = f"below {number(low)}" if value < low else f"above {number(high)}"
        yield line(f"it may not go {limit}", "N2")
    elif value != stats[stat]:
        yield line(f"rounded to {number(stats[stat])}", "N8")


def _applied(text: str, group: Group | None) -> str:
    if group is not None and group.add:
        text += f" {'+' if group.add > 0 else '-'} {number(abs(group.add))}"
    if group is not None and group.factor != 1:
        text = f"({text})" if " " in text else text
        text += f" {_TIMES} {group.factor:.6g}"
    return text


def hit_summary(unit: Unit, hit: DamageRecord) -> Line:
    tick, *_, before, after = hit
    text = f"{_headline(unit, hit)} at {seconds(tick)}: health {before:,} to {after:,}"
    return line(text, "N5", tick)


def explain_hit(unit: Unit, hit: DamageRecord) -> list[Section]:
    tick, *_, steps, amount, absorbed, before, after = hit
    if steps is None:
        lines = [line(f"{amount:,} is a share of another hit, and is not modified", "N5.7")]
    else:
        lines = list(_step_lines(steps))
    if absorbed:
        lines.append(line(f"shields absorb {absorbed:,}, leaving {amount - absorbed:,}", "N5.6"))
    outcome = f"{before - after:,} health lost: {before:,} to {after:,}"
    lines.append(line(outcome if after else f"{outcome}, which kills", "N5.6"))
    return section(f"At {seconds(tick)}, {_headline(unit, hit)}", lines)


def _headline(unit: Unit, hit: DamageRecord) -> str:
    _, source, target, skill, means, steps, amount, *_ = hit
    name = unit.world.trace.name
    what = _SECONDARY[means] if steps is None and means else means or skill or "a swing"
    return f"{name(source)} hit {name(target)} for {amount:,} with {what}"


def _step_lines(steps: Steps) -> Iterator[Line]:
    formula, scope, value, school, modified, blow, defender, resistance = steps
    attacker = scope.caster.sheet
    yield line(f"base value {number(value)}{_origin(formula, scope)}", "N5.1")
    if scope.cast.falloff != 1:
        value *= scope.cast.falloff
        falloff = f"falloff for unit {scope.cast.hit_index + 1} of {scope.cast.hits}"
        yield line(f"{falloff}: {_TIMES} {scope.cast.falloff:.6g} = {number(value)}", "N5.3")
    if group := attacker.groups.for_school("damage_dealt", school):
        text = _applied(number(value), group)
        value = attacker.groups.apply_to_school("damage_dealt", school, value)
        yield line(f"the attacker's damage_dealt: {text} = {number(value)}", "N5.4")
    if modified != max(0, value) or blow.school != school:
        yield line(f"hit modifiers make it {number(modified)} {blow.school} damage", "N5.4")
    value, school = modified, blow.school
    if blow.critical:
        factor = attacker.stats["crit_damage"] / 100
        value *= factor
        yield line(f"a critical hit: {_TIMES} {factor:.6g} = {number(value)}", "N5.5")
    if blow.blocked:
        blocked = defender.stats["block_amount"]
        value = max(0.0, value - blocked)
        yield line(f"a block takes {number(blocked)}, leaving {number(value)}", "N5.5")
    if school == "pure":
        yield line("pure damage skips block and armor", "N5.5")
    elif resistance and (full := resistance.full(defender)):
        armor = resistance.left(attacker, defender)
        value *= mitigation(armor)
        pierced = "" if armor == full else f", {number(armor)} after penetration"
        effect = f"{_TIMES} {mitigation(armor):.6g} = {number(value)}"
        yield line(f"{number(full)} {resistance.resist}{pierced}: {effect}", "N5.5")
    if group := defender.groups.for_school("damage_taken", school):
        text = _applied(number(value), group)
        value = defender.groups.apply_to_school("damage_taken", school, value)
        yield line(f"the target's damage_taken: {text} = {number(value)}", "N5.5")
    if value != blow.amount:
        yield line(f"rounded to {blow.amount:,}", "N8")


def _origin(formula: Formula | None, scope: Scope) -> str:
    if formula is None:
        return ", from a custom effect"
    if not re.search(r"[a-z_]{2}|\d [-+*/%]", formula.text):
        return ""
    return f", from {workings(formula, scope)}"
