"""Says with its real numbers why a condition held or failed, as in "2 stacks is below 3"."""

import ast
from collections.abc import Iterator

from combat.formula.parser import Formula
from combat.formula.scope import FormulaError, Scope
from combat.rounding import number

# How the left side stands to the right, when the comparison holds and when it does not.
_PHRASES: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.GtE: ("is at least", "is below"),
    ast.Gt: ("is above", "is not above"),
    ast.LtE: ("is at most", "is above"),
    ast.Lt: ("is below", "is not below"),
    ast.Eq: ("is", "is not"),
    ast.NotEq: ("is not", "is"),
}
_STACKS = ("my_stacks.", "buffs.", "target_buffs.")


def reason(condition: Formula, scope: Scope) -> str:
    """Only the parts that decided it, followed by the condition as it was written."""
    try:
        return f"{' and '.join(_deciding(condition.parse(), condition, scope))} ({condition.text})"
    except FormulaError as error:
        return str(error)


def workings(formula: Formula, scope: Scope) -> str:
    """The formula and the value of each name in it."""
    values = [
        f"{name} is {number(formula.value_of(name, scope))}"
        for name in formula.names
        if name not in ("skill.level", formula.text)
    ]
    return formula.text + (f", where {' and '.join(values)}" if values else "")


def _deciding(node: ast.expr, formula: Formula, scope: Scope) -> Iterator[str]:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            yield from _deciding(operand, formula, scope)
        case ast.BoolOp(junction, operands):
            settles = isinstance(junction, ast.Or)
            first = (each for each in operands if bool(formula.part(each, scope)) is settles)
            decisive = next(first, None)
            for each in [decisive] if decisive else operands:
                yield from _deciding(each, formula, scope)
        case ast.Compare(left, [op], [right]):
            phrase = _PHRASES[type(op)][not formula.part(node, scope)]
            other = number(formula.part(right, scope))
            yield f"{_quantity(left, formula.part(left, scope))} {phrase} {other}"
        case ast.Compare(left, [op, *later_ops], [right, *rest]):
            links: list[ast.expr] = [
                ast.Compare(left, [op], [right]),
                ast.Compare(right, later_ops, rest),
            ]
            yield from _deciding(ast.BoolOp(ast.And(), links), formula, scope)
        case _:
            yield f"{ast.unparse(node)} is {number(formula.part(node, scope))}"


def _quantity(node: ast.expr, value: float) -> str:
    counts_stacks = isinstance(node, ast.Attribute) and ast.unparse(node).startswith(_STACKS)
    return number(value) + (" stack" + "s" * (value != 1) if counts_stacks else "")
