"""The shape of an answer from `why`, and how its numbers are written."""

from typing import TypedDict

from combat.rounding import number as number
from combat.ticks import to_seconds


class Line(TypedDict):
    t: float | None
    text: str
    rule: str | None


class Section(TypedDict):
    title: str
    lines: list[Line]


def line(text: str, rule: str | None = None, tick: int | None = None) -> Line:
    return {"t": None if tick is None else to_seconds(tick), "text": text, "rule": rule}


def section(title: str, lines: list[Line]) -> list[Section]:
    """A list, so that a section with nothing to say can be left out."""
    return [{"title": title, "lines": lines}] if lines else []


def signed(value: float) -> str:
    return f"+{number(value)}" if value >= 0 else number(value)


def seconds(ticks: float) -> str:
    return f"{number(to_seconds(ticks))} s"
