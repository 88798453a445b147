"""Numbers, formulas, areas and modifiers in a player's words, for `combat.display.descriptions`."""

import ast
from collections.abc import Iterable
from typing import Any, TypeVar, cast

from combat.formula import Formula, FormulaError
from combat.formula.variables import Varying, with_values
from combat.modifiers import Modifier
from combat.space.areas import Area
from combat.ticks import to_seconds

R = TypeVar("R", bound=Varying)

AFFECTED = {"enemy": "enemies", "ally": "allies", "party": "party members"}

_TIMES = "\N{MULTIPLICATION SIGN}"
# By the first part of a name in a formula. The caster's own values need no word.
_WHOSE = {
    "caster": "{}",
    "target": "the target's {}",
    "buffs": "stacks of {}",
    "my_stacks": "stacks of {}",
    "target_buffs": "the target's stacks of {}",
}


def as_written(record: R) -> R:
    """A copy that has its formulas in place of the numbers that were estimated for them."""
    return with_values(record, cast("list[float]", [each.formula for each in record.variables]))


def number(value: float | Formula | None) -> str:
    """A formula that depends on the fight is put into words, in brackets."""
    if isinstance(value, Formula):
        return f"({formula(value)})" if value.constant is None else number(value.constant)
    return f"{value:.2f}".rstrip("0").rstrip(".")


def seconds(ticks: int | Formula) -> str:
    """A formula gives seconds already."""
    return f"{number(ticks if isinstance(ticks, Formula) else to_seconds(ticks))} s"


def formula(written: Formula) -> str:
    text = ast.unparse(_Plainer(written).visit(written.parse()))
    return text.replace(" * ", f" {_TIMES} ").replace("target's is ", "target is ")


class _Plainer(ast.NodeTransformer):
    """Works out what the skill's level decides, and spells out the names."""

    def __init__(self, written: Formula) -> None:
        self._written = written

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return node
        try:
            # With no scope, any part that reads the fight fails.
            return ast.Name(number(self._written.part(node, cast("Any", None))))
        except (AttributeError, FormulaError):
            pass
        match node:
            case ast.Call(ast.Name("by_level"), choices):
                return self.visit(choices[min(self._written.words.skill_level, len(choices)) - 1])
            case ast.Call(function, arguments):
                return ast.Call(function, [self.visit(each) for each in arguments], [])
            case ast.Name() | ast.Attribute():
                whose, _, rest = ast.unparse(node).partition(".")
                return ast.Name(_WHOSE.get(whose, "{}").format(plain(rest or whose)))
        return self.generic_visit(node)


def plain(name: str) -> str:
    """`attack_range.bonus` is "bonus attack range"."""
    return " ".join(reversed(name.replace("_", " ").split(".")))


def area(area: Area) -> str:
    whom, size = AFFECTED[area.affects], number(area.size)
    if area.max_targets is not None:
        whom = f"up to {number(area.max_targets)} {whom}"
    places = {
        "circle": f"within {size} m",
        "cone": f"in a {size} m cone of {number(area.angle_degrees)}°",
        "line": f"in a line {size} m long and {number(area.width)} m wide",
        "chain": f"in a chain with jumps of up to {size} m",
    }
    parts = [
        f"{whom} {places[area.shape]}",
        f"but beyond {number(area.inner)} m" if area.inner else "",
        f"turned by {number(area.turn_degrees)}°" if area.turn_degrees else "",
        f"where {formula(area.where)}" if area.where else "",
        f"{number(area.falloff_percent)}% less to each" if area.falloff_percent else "",
    ]
    return ", ".join(filter(None, parts))


def modifier(change: Modifier) -> str:
    amounts = [
        f"{number(amount)}{unit}"
        for amount, unit in ((change.add, ""), (change.percent, "%"))
        if amount
    ]
    signed = " and ".join(each if each.startswith("-") else f"+{each}" for each in amounts)
    return signed and " ".join(filter(None, (signed, change.school, plain(change.to))))


def listed(parts: Iterable[str]) -> str:
    *most, last = list(filter(None, parts)) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def sentences(clauses: Iterable[str]) -> str:
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in clauses if each)
