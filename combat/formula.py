"""N6: designers' formulas, parsed once into closures. Nothing here evaluates Python code."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Collection
from difflib import get_close_matches
from itertools import pairwise
from typing import Any, NamedTuple

from combat.stats import Sheet

MAX_FORMULA_CHARS = 500
MAX_FORMULA_DEPTH = 100


class FormulaError(ValueError):
    """A formula cannot be read, or has no value for these units."""


class Figures(NamedTuple):
    """What a formula may know of a unit."""

    sheet: Sheet
    hp: int
    mana: int
    level: int


class Scope(NamedTuple):
    caster: Figures
    target: Figures
    skill_level: int = 1
    cast_hits: int = 1
    cast_hit_index: int = 0
    cast_charged: float = 0


_Term = Callable[[Scope], float]

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Formula:
    __slots__ = ("_term", "text")

    def __init__(self, text: str, stats: Collection[str]) -> None:
        if len(text) > MAX_FORMULA_CHARS:
            raise FormulaError(f"a formula may have at most {MAX_FORMULA_CHARS} characters")
        self.text = " ".join(text.split())
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
            raise FormulaError(f"cannot read the formula {self.text!r}") from error
        self._term = _compile(tree.body, stats, 0)

    def evaluate(self, scope: Scope) -> float:
        try:
            value = self._term(scope)
        except ZeroDivisionError as error:
            raise FormulaError(f"division by zero in {self.text!r}") from error
        except (OverflowError, ValueError):
            value = math.nan
        if not math.isfinite(value):
            raise FormulaError(f"{self.text!r} has no finite value")
        return value


def _compile(node: ast.expr, stats: Collection[str], depth: int) -> _Term:
    if depth > MAX_FORMULA_DEPTH:
        raise FormulaError(f"a formula may be at most {MAX_FORMULA_DEPTH} operations deep")

    def compiled(*nodes: ast.expr) -> list[_Term]:
        return [_compile(each, stats, depth + 1) for each in nodes]

    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if abs(number) > 1e300:
                raise FormulaError("a number in the formula is too large")
            constant = float(number)
            return lambda _: constant
        case ast.Name() | ast.Attribute(ast.Name()):
            return _reader(ast.unparse(node), stats)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            sign, (term,) = _OPERATORS[type(op)], compiled(operand)
            return lambda scope: sign(term(scope))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            combine, (first, second) = _OPERATORS[type(op)], compiled(left, right)
            return lambda scope: combine(first(scope), second(scope))
        case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
            sides = pairwise(compiled(left, *rest))
            links = [(_OPERATORS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True)]
            return lambda scope: float(all(holds(a(scope), b(scope)) for holds, a, b in links))
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments, []):
            pick, terms = min if name == "min" else max, compiled(*arguments)
            return lambda scope: pick([term(scope) for term in terms])
        case ast.Call(ast.Name("clamp"), [_, _, _] as arguments, []):
            value, low, high = compiled(*arguments)
            return lambda scope: min(max(value(scope), low(scope)), high(scope))
    raise FormulaError(
        f"{ast.unparse(node)!r} is not allowed: a formula has arithmetic, comparisons, "
        "min(a, b), max(a, b) and clamp(value, low, high)"
    )


def _reader(name: str, stats: Collection[str]) -> _Term:
    owner, _, field = name.partition(".")
    if owner == "caster" and field in stats:
        return lambda scope: scope.caster.sheet.stats[field]
    if owner == "target" and field in stats:
        return lambda scope: scope.target.sheet.stats[field]
    of_units = [f"{who}.{what}" for who in ("caster", "target") for what in ("hp", "mana", "level")]
    of_cast = ["skill.level", "cast.hits", "cast.hit_index", "cast.charged"]
    if name in of_units:
        return operator.attrgetter(name)
    if name in of_cast:
        return operator.attrgetter(f"{owner}_{field}")
    of_stats = [f"{who}.{stat}" for who in ("caster", "target") for stat in stats]
    guesses = get_close_matches(name, [*of_units, *of_cast, *of_stats], n=1)
    hint = f"; did you mean {guesses[0]!r}?" if guesses else ""
    raise FormulaError(f"unknown name {name!r} in a formula{hint}")
