"""A monster's choices and the comings and goings in its table, in words."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction

from actors.explain.wording import Line, line, number, seconds, signed
from actors.monsters.monster import Monster
from actors.tracing.history import MembershipChange, TargetChanged, TargetKept
from combat.definitions import HateRules
from combat.hate.entry import Entry

Name = Callable[[int], str]

# reason -> what the hate came from, and the rule
_CHANGES: dict[str, tuple[str, str | None]] = {
    "sight": ("being seen", "H5"),
    "attack": ("normal attacks", "H6"),
    "skill": ("skills", "H7"),
    "periodic": ("periodic damage", "H7"),
    "backlash": ("reflected or extra damage", "N5.7"),
    "heal": ("healing a unit that it hates", "H9"),
    "buff": ("buffing a unit that it hates", "H10"),
    "help": ("a call for help", "H11"),
    "rally": ("a rally", "H12"),
    "order": ("an order", None),
    "taunt": ("a taunt", None),
    "fixate": ("a fixation", None),
    "redirect": ("an ally's redirected hate", None),
    "owner": ("its owner's fight", None),
    "encounter": ("its encounter's fight", "E1"),
    "pet": ("the death of its pet", None),
    "adjust": ("a skill that changes hate", "S3"),
    "reduce": ("lowering its own hate", "H13"),
    "cap": ("halving at the cap", "H14"),
}
_REMOVALS: dict[str, tuple[str, str | None]] = {
    "death": ("{unit} died", "H16"),
    "logout": ("{unit} logged out", "H16"),
    "teleport": ("{unit} teleported", "H16"),
    "forget": ("{unit} dropped its hate, or went home", "H19"),
    "leash": ("{unit} was {metres} m from its home, beyond the leash of {leash} m", "H17"),
    "unreachable": ("it could neither reach nor hit {unit} for 5 s", "T10"),
    "idle": ("{unit} was its target and gained no hate for {idle}", "H18"),
    "taunt": ("a furious taunt removed all but its target", "H19"),
    "evicted": ("all {size} places were taken, and a newcomer had more hate", "H4"),
    "rally": ("a rally replaced its table", "H12"),
    "own_death": ("{monster} died", "H15"),
    "reset": ("{monster} was reset", "H3"),
    "order": ("an operator removed the entry", None),
    "faction": ("one of them changed sides, and they are enemies no more", "S7"),
}
_REFUSALS: dict[str, tuple[str, str | None]] = {
    "table_full": ("all {size} places in its table were taken", "H4"),
    "hated_by_full": ("as many monsters as can hate {unit} already did", "H4"),
    "dead": ("{unit} was dead", "H16"),
    "returning": ("{unit} was going home", "H3"),
    "gone": ("{unit} had left, or dropped its hate", "H16"),
}
_RETARGETS: dict[str, tuple[str, str | None]] = {
    "first_entry": ("{new} was the first in its table, with {top:,}", "H21.1"),
    "overtaken": ("{top:,} ÷ {compared:,} is above {margin}", "H21.2"),
    "cap": ("{new} reached the cap of {top:,}, and then every value was halved", "H21.3"),
    "target_fell": ("{old}'s hate fell, and {new} was on top with {top:,}", "H21.4"),
    "target_removed": ("{old} was removed, and {new} was on top with {top:,}", "H21.4"),
    "help": ("it answered a call for help, and {new} was on top with {top:,}", "H21.5"),
    "rally": ("it answered a rally, and {new} was on top with {top:,}", "H21.5"),
    "taunt": ("it took a furious taunt, and {new} was on top with {top:,}", "H21.5"),
    "timed_taunt": ("{new} taunted it, which forces the target for a time", None),
    "fixate": ("it fixated, which forces the target for a time", None),
    "fixate_ended": ("its fixation ended, and {new} was on top with {top:,}", None),
}
_HOLDS = {"timed_taunt": "a taunt", "taunted": "a taunt", "fixate": "a fixation"}


def choice_line(choice: TargetChanged | TargetKept, name: Name) -> Line:
    return (
        _switch_line(choice, name)
        if isinstance(choice, TargetChanged)
        else _stay_line(choice, name)
    )


def _switch_line(switch: TargetChanged, name: Name) -> Line:
    note = switch.note
    old, new = "its target" if note.old is None else name(note.old), name(note.new)
    verb = f"switched from {old} to" if note.old not in (None, note.new) else "chose"
    template, rule = _RETARGETS[note.cause]
    margin = _margin(note.margin, switch.type.hate)
    cause = template.format(old=old, new=new, top=note.top, compared=note.compared, margin=margin)
    chance = f"; chance decided among {note.equals} equals" if note.equals > 1 else ""
    text = f"{'kept' if note.old == note.new else verb} {new} at {seconds(switch.tick)}"
    return line(f"{text}: {cause}{chance}", rule, switch.tick)


def _stay_line(stay: TargetKept, name: Name) -> Line:
    text = (
        f"stayed on {name(stay.target)} ({stay.target_value:,}) at {seconds(stay.tick)}"
        f" although {name(stay.rival)} had {stay.rival_value:,}"
    )
    if stay.hold:
        return line(f"{text}: {_HOLDS[stay.hold]} held it", None, stay.tick)
    rules = stay.type.hate
    text += f": {stay.rival_value:,} ÷ {stay.compared:,} is not above {_margin(stay.margin, rules)}"
    if stay.compared != stay.target_value:
        text += "; the top value is compared with the second, not with the target's"
    return line(text, "H21.2", stay.tick)


def _margin(margin: Fraction, rules: HateRules) -> str:
    ranged = "" if margin == rules.switch_ratio else ", the margin outside its reach"
    return f"{number(float(margin * 100))}%{ranged}"


def membership_line(change: MembershipChange, name: Name) -> Line:
    tick, _, _, what, reason, value, kind, metres = change
    monster, unit, when = name(change.monster), name(change.unit), f"at {seconds(tick)}"
    if what == "entered":
        origin, rule = _CHANGES[reason]
        return line(f"{monster} began to hate {unit} {when}: {value:,} from {origin}", rule, tick)
    template, rule = (_REMOVALS if what == "removed" else _REFUSALS)[reason]
    cause = template.format(
        monster=monster,
        unit=unit,
        metres=number(metres),
        leash=number(kind.leash),
        idle=seconds(kind.hate.idle_ticks),
        size=kind.hate.table_size,
    )
    if what == "refused":
        return line(f"{monster} could not hate {unit} {when}: {cause}", rule, tick)
    return line(f"{monster} dropped {unit} ({value:,} hate) {when}: {cause}", rule, tick)


def target_lines(monster: Monster) -> Iterator[Line]:
    """Whom it attacks now, how that came about, and what would change it."""
    table, me, name = monster.table, monster.presence, monster.world.trace.name
    if table.target is None:
        yield _no_target_line(monster)
        return
    target = table.target
    place = "the most" if target.value == table.top_value else "not the most"
    yield line(f"{me.name} attacks {name(target.unit)}, who has {target.value:,} hate, {place}")
    choices = monster.world.trace.histories.peek(monster.id).choices
    switches = [each for each in choices if isinstance(each, TargetChanged)]
    if turns := [each for each in switches if each.note.old != each.note.new] or switches:
        yield choice_line(turns[-1], name)
    if target.value < table.top_value and choices and isinstance(choices[-1], TargetKept):
        yield choice_line(choices[-1], name)
    yield from _hold_lines(monster)
    other = monster.zone.units.get(target.unit)
    if other is not None and other.off_limits:
        state = "hidden" if other.hidden else "untargetable"
        yield line(f"{other.name} is {state}, so it stands and waits", "H18")


def _hold_lines(monster: Monster) -> Iterator[Line]:
    in_force, name = monster.table.hold_in_force, monster.world.trace.name
    for hold in reversed(monster.table.holds):
        left = f"for another {seconds(hold.end_tick - monster.runtime.tick)}"
        left = "while the buff lasts" if hold.kind == "taunted" else left
        what, unit = _HOLDS[hold.kind], name(hold.entry.unit)
        if in_force is None or hold is in_force:
            yield line(f"{what} holds it on {unit} {left}")
        else:
            stronger = f"{_HOLDS[in_force.kind]} on {name(in_force.entry.unit)}"
            yield line(f"{what} would hold it on {unit} {left}, but {stronger} overrides that")


def _no_target_line(monster: Monster) -> Line:
    me = monster.presence
    if me.state == "dead":
        return line(f"{me.name} is dead, and hates nobody", "H15")
    if me.state == "returning":
        return line(f"{me.name} is going home, and evades everything until it is there", "H3")
    if me.type.aggressive:
        formula = me.type.sight_formula
        metres = number(me.type.sight) if formula is None else f"({formula.text})"
        sight = f"no enemy has come within {metres} m of it and inside its leash"
        sight += "" if monster.zone.ground.open else ", with no wall between"
        return line(f"{me.name} attacks nobody: its table is empty, and {sight}", "H5")
    return line(f"{me.name} attacks nobody: its table is empty, and it is not aggressive", "H3")


def entry_line(monster: Monster, entry: Entry) -> Line:
    """One entry: its value, what that is made of, and how far it is from the top."""
    table, name = monster.table, monster.world.trace.name
    parts = ", ".join(_parts(monster, entry))
    text = f"{name(entry.unit)} has {entry.value:,} hate with {monster.name} ({parts})"
    if entry is table.target:
        return line(f"{text} and is its target", "H1")
    if (pull := table.pull(entry)) is None:
        return line(text, "H1")
    return line(f"{text} and would take it at {pull:,}", "H21.2")


def _parts(monster: Monster, entry: Entry) -> Iterator[str]:
    totals: Counter[str] = Counter()
    for _, unit, old, new, reason, skill in reversed(
        monster.world.trace.histories.peek(monster.id).changes
    ):
        if unit == entry.unit and new:
            origin = _CHANGES[reason][0]
            if skill is not None:
                origin = skill if reason == "skill" else f"{origin}: {skill}"
            totals[origin] += new - old
            if not old:
                break
    if earlier := entry.value - totals.total():
        yield f"{earlier:,} from earlier"
    for origin, amount in totals.most_common():
        yield f"{signed(amount)} from {origin}"


def release_line(monster: Monster, entry: Entry) -> Line:
    """What would take the unit out of this table."""
    table, me, unit = monster.table, monster.presence, monster.world.trace.name(entry.unit)
    if entry is not table.target:
        wait = "only its target times out or is leashed"
        return line(f"{me.name} keeps {unit} while it fights another: {wait}", "H18")
    left = seconds(table.idle.ticks_left(monster.runtime.tick))
    paused = " (the count stands still for now)" if table.idle.paused else ""
    text = f"{me.name} drops {unit} after {left} more without a gain{paused}"
    if monster.membership and monster.membership.keeps_targets:
        text = f"{me.name} is in an encounter, and so drops {unit} only when it dies or leaves"
    if other := monster.zone.units.get(entry.unit):
        metres = number(round(math.dist(me.home, other.at), 1))
        text += f", or beyond {number(me.type.leash)} m from its home ({metres} m now)"
    return line(text, "H18")
