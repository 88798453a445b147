"""Compares what a step expects with a unit's snapshot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from aggro.sim.schema import Expectation

# A hair over 0.001, so that a difference of exactly that passes in floats too.
TOLERANCE = 0.001 + 1e-9


@dataclass(frozen=True)
class Miss:
    """An expectation that did not hold. `field` is None where the unit's presence was at issue."""

    file: str
    line: int | None
    t: float
    who: str
    field: str | None
    wanted: Any
    got: Any

    def __str__(self) -> str:
        what = f"{self.who}.{self.field}" if self.field else self.who
        wanted, got = (orjson.dumps(value).decode() for value in (self.wanted, self.got))
        return f"{self.file}:{self.line}: at {self.t:g} s, {what}: wanted {wanted}, got {got}"


def differences(
    expectation: Expectation | None, snapshot: Mapping[str, Any] | None
) -> Iterator[tuple[str | None, Any, Any]]:
    """Each field that differs, with what was wanted and what there is."""
    if expectation is None or snapshot is None:
        if expectation is not None or snapshot is not None:
            yield (None, "absent", "present") if snapshot else (None, "present", "absent")
        return
    for field, wanted in expectation.model_dump(exclude_unset=True, mode="json").items():
        got = snapshot[field]
        if field == "stats":
            got = {stat: got[stat] for stat in wanted}
            holds = all(abs(got[stat] - value) <= TOLERANCE for stat, value in wanted.items())
        elif field == "resources":
            got = {name: got.get(name) for name in wanted or ()}
            holds = got == (wanted or {})
        elif field == "at":
            holds = all(abs(a - b) <= TOLERANCE for a, b in zip(wanted, got, strict=True))
        elif field == "hated_by":
            holds = sorted(wanted) == got
        else:
            holds = wanted == got
        if not holds:
            yield field, wanted, got
