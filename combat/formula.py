"""N6: designers' formulas, parsed once into closures. Nothing here evaluates Python code."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar, cast, overload

from combat.stats import Sheet
from protocol.suggestions import did_you_mean

T = TypeVar("T")

MAX_FORMULA_CHARS = 500
MAX_FORMULA_DEPTH = 100


class FormulaError(ValueError):
    """A formula cannot be read, or has no value for these units."""


class StatSnapshot(NamedTuple):
    """What a formula may know of a unit."""

    sheet: Sheet
    hp: int
    mana: int
    level: int

    @property
    def stats(self) -> Mapping[str, float]:
        return self.sheet.stats

    @property
    def hp_percent(self) -> float:
        return 100 * self.hp / self.sheet.stats["max_hp"]


class CastFactors(NamedTuple):
    """N5 step 3."""

    hits: int = 1
    hit_index: int = 0
    charged: float = 0
    falloff: float = 1


class Scope(NamedTuple):
    """What an effect's formula reads."""

    caster: StatSnapshot
    target: StatSnapshot
    cast: CastFactors = CastFactors()

    def read(self, name: str) -> float:
        return 0


class Readable(Protocol):
    """A Scope, or a behaviour tree's view of its unit, which works out only what is read."""

    @property
    def caster(self) -> StatSnapshot: ...

    @property
    def target(self) -> StatSnapshot: ...

    def read(self, name: str) -> float:
        """One of a tree's own values, by its full name."""


class Vocabulary(NamedTuple):
    """The names that a formula may use. `tree_values` is given for a behaviour tree's own."""

    stats: Collection[str]
    skill_level: int = 1
    tree_values: Collection[str] | None = None


_Term = Callable[[Readable], float]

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
    __slots__ = ("_term", "_words", "names", "text")

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_term": object}

    def __init__(self, text: str, words: Vocabulary) -> None:
        if len(text) > MAX_FORMULA_CHARS:
            raise FormulaError(f"a formula may have at most {MAX_FORMULA_CHARS} characters")
        self.text = " ".join(text.split())
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text, mode="eval")
        except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
            raise FormulaError(f"cannot read the formula {self.text!r}") from error
        names: set[str] = set()
        self._term = _compile(tree.body, words, names, 0)
        # Each name that it reads, such as `caster.hp`.
        self.names = frozenset(names)
        self._words = words

    def restored(self) -> None:
        """A checkpoint holds the text and the vocabulary, from which it is compiled again."""
        self._term = Formula(self.text, self._words)._term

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


def _compile(node: ast.expr, words: Vocabulary, names: set[str], depth: int) -> _Term:
    if depth > MAX_FORMULA_DEPTH:
        raise FormulaError(f"a formula may be at most {MAX_FORMULA_DEPTH} operations deep")

    def compiled(*nodes: ast.expr) -> list[_Term]:
        return [_compile(each, words, names, depth + 1) for each in nodes]

    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if abs(number) > 1e300:
                raise FormulaError("a number in the formula is too large")
            constant = float(number)
            return lambda _: constant
        case ast.Name() | ast.Attribute(ast.Name()):
            name = ast.unparse(node)
            names.add(name)
            return _reader(name, words)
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
        case ast.Call(ast.Name("clamp"), [_, _, _] as arguments, []):
            value, low, high = compiled(*arguments)
            return lambda scope: min(max(value(scope), low(scope)), high(scope))
    raise FormulaError(
        f"{ast.unparse(node)!r} is not allowed: a formula has arithmetic, comparisons, "
        "and, or, not, min(a, b), max(a, b), clamp(value, low, high) and by_level(a, b, ...)"
    )


def _reader(name: str, words: Vocabulary) -> _Term:
    owner, _, field = name.partition(".")
    in_tree = words.tree_values is not None
    units = ("caster",) if in_tree else ("caster", "target")
    if owner in units and field in words.stats:
        # After a reload, a unit and a formula may come from content with different stats.
        if owner == "caster":
            return lambda scope: scope.caster.sheet.stats.get(field, 0)
        return lambda scope: scope.target.sheet.stats.get(field, 0)
    if name == "skill.level":
        return lambda _: words.skill_level
    if name in (words.tree_values or ()):
        return lambda scope: scope.read(name)
    others = [f"{who}.{what}" for who in units for what in ("hp", "hp_percent", "mana", "level")]
    others += [] if in_tree else ["cast.hits", "cast.hit_index", "cast.charged"]
    if name in others:
        return operator.attrgetter(name)
    others += [f"{who}.{stat}" for who in units for stat in words.stats]
    hint = did_you_mean(name, [*others, "skill.level", *(words.tree_values or ())])
    raise FormulaError(f"unknown name {name!r} in a formula{hint}")
