"""Numbers that are written as formulas (S1).

A record such as a skill always holds plain numbers, so that the rules need not care how they were
written. Beside them it lists its *variables*: the places where a formula stood. At the moment of
use the formulas are worked out, and a copy of the record is made with their values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar

from combat.formula.parser import Formula
from combat.formula.scope import FormulaError, Scope, StatSnapshot
from combat.modifiers import Groups
from combat.rounding import whole
from combat.stats import DEFAULT_STATS, Sheet
from combat.ticks import to_ticks

Path = tuple[str | int, ...]
R = TypeVar("R", bound="Varying")

_PLAIN_UNIT = StatSnapshot(Sheet(DEFAULT_STATS, Groups()), int(DEFAULT_STATS["max_hp"]), 0, 1)


@dataclass(frozen=True, slots=True)
class Variable:
    # The key under which it was written, and the bounds of that key.
    key: str
    formula: Formula
    low: float
    high: float
    kind: Literal["real", "whole", "ticks"]
    path: Path = ()

    def fit(self, value: float) -> float:
        """The formula's value as the record holds it."""
        value = min(max(value, self.low), self.high)
        if self.kind == "real":
            return value
        return whole(value) if self.kind == "whole" else to_ticks(value)

    def estimate(self, unit: StatSnapshot) -> float:
        halves = dict.fromkeys(self.formula.draws, 0.5)
        try:
            return self.formula.evaluate(Scope(unit, unit, facts=halves))
        except FormulaError:
            return 0


@dataclass(frozen=True, slots=True, eq=False)
class Varying:
    """A record in which any number may be a formula."""

    variables: tuple[Variable, ...] = field(default=(), kw_only=True, repr=False)


def list_variables(record: R) -> R:
    """For the compiler, which has put a Variable in each place where a formula was written."""
    found = tuple(replace(each, path=path) for path, each in _placed(record, ()))
    return estimate(replace(record, variables=found), _PLAIN_UNIT)


def work_out(record: R, evaluate: Callable[[Variable], float]) -> R:
    return with_values(record, [each.fit(evaluate(each)) for each in record.variables])


def estimate(record: R, unit: StatSnapshot) -> R:
    """For where there is no fight: the unit is its own target, and each random draw is middling."""
    return work_out(record, lambda each: each.estimate(unit)) if record.variables else record


def values_of(record: Varying) -> tuple[float, ...]:
    return tuple(_get(record, each.path) for each in record.variables)


def with_values(record: R, values: Sequence[float]) -> R:
    for variable, value in zip(record.variables, values, strict=True):
        record = _put(record, variable.path, value)
    return record


def _placed(part: Any, path: Path) -> Iterator[tuple[Path, Variable]]:
    """A record inside another lists its own variables, since it is used at its own moment."""
    if isinstance(part, Variable):
        yield path, part
    elif isinstance(part, tuple):
        for step, each in zip(getattr(part, "_fields", range(len(part))), part, strict=True):
            yield from _placed(each, (*path, step))
    elif is_dataclass(part) and not (path and isinstance(part, Varying)):
        for each in fields(part):
            yield from _placed(getattr(part, each.name), (*path, each.name))


def _get(part: Any, path: Path) -> Any:
    for step in path:
        part = part[step] if isinstance(step, int) else getattr(part, step)
    return part


def _put(part: Any, path: Path, value: float) -> Any:
    if not path:
        return value
    step, new = path[0], _put(_get(part, path[:1]), path[1:], value)
    if isinstance(step, int):
        return (*part[:step], new, *part[step + 1 :])
    change = getattr(type(part), "_replace", replace)
    return change(part, **{step: new})
