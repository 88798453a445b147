"""What a skill's conditions, searches and other primitives decided, for `why` and the trace."""

from collections.abc import Callable
from typing import NamedTuple

from combat.formula import Formula, Scope
from combat.formula.reasons import reason, workings
from combat.rounding import number


class Decision(NamedTuple):
    """It is put into words only when somebody asks."""

    source: int
    target: int
    # The skill, buff or field that was at work. None for a swing.
    means: str | None
    rule: str
    # It may name {source}, {target} and each of `values` by its place. With a formula, it may also
    # name {reason} for a condition or {workings} for a number.
    template: str
    values: tuple[str | float, ...] = ()
    formula: Formula | None = None
    scope: Scope | None = None

    def text(self, name: Callable[[int], str]) -> str:
        words = {"source": name(self.source), "target": name(self.target)}
        if self.formula is not None and self.scope is not None:
            words["workings"] = workings(self.formula, self.scope)
            if "{reason}" in self.template:
                words["reason"] = reason(self.formula, self.scope)
        values = (each if isinstance(each, str) else number(each) for each in self.values)
        return self.template.format(*values, **words)
