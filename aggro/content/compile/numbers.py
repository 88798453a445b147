"""Compiles the numbers of one record, any of which may be a list of levels or a formula."""

from __future__ import annotations

from typing import Any, Literal, TypeVar, overload

from aggro.content.compile.checker import Checker
from aggro.content.schema.fields import NumberFormula, Record
from aggro.content.source.document import Route
from combat.formula import Formula, Vocabulary, at_level
from combat.formula.variables import Variable, Varying, list_variables
from combat.rounding import number
from combat.ticks import to_ticks

R = TypeVar("R", bound=Varying)
Written = float | NumberFormula | list[Any]


class Numbers:
    """A formula that depends on the fight comes back as a Variable, in the place of a number.
    `finish` then lists those in the record, and puts plain numbers in their places.
    """

    def __init__(self, check: Checker, words: Vocabulary) -> None:
        self.check = check
        self.words = words
        self._varies = False

    def finish(self, record: R) -> R:
        return list_variables(record) if self._varies else record

    def real(self, written: Record, key: str, route: Route) -> Any:
        """None for a key that was left out and has no default."""
        return self.value(getattr(written, key), (*route, key))

    def ticks(self, written: Record, key: str, route: Route) -> Any:
        return self.value(getattr(written, key), (*route, key), in_ticks=True)

    def value(self, written: Written | None, route: Route, *, in_ticks: bool = False) -> Any:
        given: Any = at_level(written, self.words.skill_level)
        if not isinstance(given, NumberFormula):
            return to_ticks(given) if in_ticks and given is not None else given
        wanted = f"should be a valid {'integer' if given.whole else 'number'} or a formula: "
        formula = self.check.try_formula(given.text, self.words, route, wanted)
        if formula is None:
            return to_ticks(given.low) if in_ticks else given.low
        kind: Literal["real", "whole", "ticks"]
        kind = "ticks" if in_ticks else "whole" if given.whole else "real"
        variable = Variable(str(route[-1]), formula, given.low, given.high, kind)
        if (constant := formula.constant) is None:
            self._varies = True
            return variable
        if not given.low <= constant <= given.high:
            bounds = f"{number(given.low)} to {number(given.high)}"
            self.check.complain(route, f"should be from {bounds}, but is {number(constant)}")
        return variable.fit(constant)

    @overload
    def formula(self, text: str | list[str], route: Route) -> Formula: ...
    @overload
    def formula(self, text: str | None, route: Route) -> Formula | None: ...
    def formula(self, text: str | list[str] | None, route: Route) -> Formula | None:
        if text is None:
            return None
        return self.check.formula(at_level(text, self.words.skill_level), self.words, route)

    def search(self, text: str | None, route: Route) -> Formula | None:
        """For `where` and `best`."""
        words = self.words._replace(place="search")
        return None if text is None else self.check.formula(text, words, route)
