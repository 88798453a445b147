"""Parses a formula once, into closures. Nothing here evaluates Python code."""

import ast
import math
import operator
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any, ClassVar, TypeVar, cast, overload

from combat.formula.names import Term, Vocabulary, reader
from combat.formula.scope import FormulaError, Readable

T = TypeVar("T")

MAX_FORMULA_CHARS = 500
MAX_FORMULA_DEPTH = 100


# A draw from `random` is a fact, named by its place in the text.
RANDOM = "random."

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
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Formula:
    __slots__ = ("_term", "draws", "facts", "names", "text", "words")

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_term": object}

    def __init__(self, text: str, words: Vocabulary) -> None:
        if len(text) > MAX_FORMULA_CHARS:
            raise FormulaError(f"a formula may have at most {MAX_FORMULA_CHARS} characters")
        self.text = " ".join(text.split())
        self.words = words
        read: dict[str, bool] = {}
        self._term = _compile(self.parse(), words, read, 0)
        # Each name that it reads, such as `caster.hp`; and its random draws.
        self.names = tuple(name for name in read if not name.startswith(RANDOM))
        self.draws = tuple(name for name in read if name.startswith(RANDOM))
        # Whether it reads any of a scope's facts.
        self.facts = any(read.values())

    def restored(self) -> None:
        """A checkpoint holds the text and the vocabulary, from which it is compiled again."""
        self._term = Formula(self.text, self.words)._term

    def parse(self) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
            raise FormulaError(f"cannot read the formula {self.text!r}") from error

    def part(self, node: ast.expr, scope: Readable) -> float:
        """The value of one part of what `parse` gives."""
        try:
            return _compile(node, self.words, {}, 0)(scope)
        except (ArithmeticError, ValueError) as error:
            raise FormulaError(f"{self.text!r} has no value") from error

    def value_of(self, name: str, scope: Readable) -> float:
        return reader(name, self.words)[0](scope)

    @property
    def constant(self) -> float | None:
        """Its value, if that depends on nothing but the skill's level."""
        try:
            return self.evaluate(cast("Readable", None))
        except (AttributeError, FormulaError):
            return None

    def evaluate(self, scope: Readable) -> float:
        try:
            value = self._term(scope)
        except ZeroDivisionError as error:
            raise FormulaError(f"division by zero in {self.text!r}") from error
        except (OverflowError, ValueError):
            value = math.nan
        if not math.isfinite(value):
            raise FormulaError(f"{self.text!r} has no finite value")
        return value


@overload
def at_level(values: list[T], level: int) -> T: ...
@overload
def at_level(values: T | list[T], level: int) -> T: ...
def at_level(values: T | list[T], level: int) -> T:
    """A value that may be given for each skill level. The last holds for all higher levels."""
    return values[min(level, len(values)) - 1] if isinstance(values, list) else values


def _compile(node: ast.expr, words: Vocabulary, names: dict[str, bool], depth: int) -> Term:
    if depth > MAX_FORMULA_DEPTH:
        raise FormulaError(f"a formula may be at most {MAX_FORMULA_DEPTH} operations deep")

    def compiled(*nodes: ast.expr) -> list[Term]:
        return [_compile(each, words, names, depth + 1) for each in nodes]

    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if abs(number) > 1e300:
                raise FormulaError("a number in the formula is too large")
            constant = float(number)
            return lambda _: constant
        case ast.Name() | ast.Attribute(ast.Name() | ast.Attribute(ast.Name())):
            name = ast.unparse(node)
            term, names[name] = reader(name, words)
            return term
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            sign, (term,) = _OPERATORS[type(op)], compiled(operand)
            return lambda scope: sign(term(scope))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            combine, (first, second) = _OPERATORS[type(op)], compiled(left, right)
            return lambda scope: combine(first(scope), second(scope))
        case ast.Compare(left, [op], [ast.Constant() as right]) if type(op) in _OPERATORS:
            test, (first, _) = _OPERATORS[type(op)], compiled(left, right)
            bound = float(ast.literal_eval(right))
            return lambda scope: 1.0 if test(first(scope), bound) else 0.0
        case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            test, (first, second) = _OPERATORS[type(op)], compiled(left, right)
            return lambda scope: 1.0 if test(first(scope), second(scope)) else 0.0
        case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
            sides = pairwise(compiled(left, *rest))
            links = [(_OPERATORS[type(op)], *pair) for op, pair in zip(ops, sides, strict=True)]
            return lambda scope: float(all(holds(a(scope), b(scope)) for holds, a, b in links))
        case ast.Call(ast.Name("min" | "max" as name), [_, _, *_] as arguments, []):
            pick, terms = min if name == "min" else max, compiled(*arguments)
            return lambda scope: pick([term(scope) for term in terms])
        case ast.BoolOp(ast.And(), [left, right]):
            first, second = compiled(left, right)
            return lambda scope: 1.0 if first(scope) and second(scope) else 0.0
        case ast.BoolOp(op, operands):
            junction, terms = all if isinstance(op, ast.And) else any, compiled(*operands)
            return lambda scope: float(junction(term(scope) for term in terms))
        case ast.Call(ast.Name("by_level"), [_, *_] as arguments, []):
            return at_level(compiled(*arguments), words.skill_level)
        case ast.Call(ast.Name("random"), [_, _] as arguments, []):
            if words.place in ("sight", "item"):
                raise FormulaError(
                    "random cannot be used here, since this is worked out again and again"
                )
            draw, (low, high) = f"{RANDOM}{node.col_offset}", compiled(*arguments)
            names[draw] = True
            return lambda scope: low(scope) + (high(scope) - low(scope)) * scope.read(draw)
        case ast.Call(ast.Name("clamp"), [_, _, _] as arguments, []):
            value, low, high = compiled(*arguments)
            return lambda scope: min(max(value(scope), low(scope)), high(scope))
    raise FormulaError(
        f"{ast.unparse(node)!r} is not allowed: a formula has arithmetic, comparisons, "
        "and, or, not, min(a, b), max(a, b), clamp(value, low, high), random(low, high) and "
        "by_level(a, b, ...)"
    )
