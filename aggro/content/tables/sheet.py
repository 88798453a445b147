"""A grid of cells, from whatever kind of file."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from aggro.content.source.problems import Place


class Percentage(NamedTuple):
    """A number that the spreadsheet shows with a percent sign, as it is shown."""

    value: float


class Unusable(NamedTuple):
    """A cell with no value that could be meant. It is an error only if content needs it."""

    reason: str


Cell = str | float | bool | Percentage | Unusable | None


class Row(NamedTuple):
    number: int
    cells: list[Cell]

    def has(self, index: int) -> bool:
        return index < len(self.cells) and self.cells[index] is not None


@dataclass
class Sheet:
    file: str
    # None for a text file.
    name: str | None
    rows: list[Row]
    semicolons: bool = False
    # Only a program can show a very hidden sheet. Add-ins keep their own data in them.
    visibility: Literal["visible", "hidden", "veryHidden"] = "visible"

    def place(self, row: int | None = None, column: int = 0) -> Place:
        if self.name is None:
            return Place(self.file, row)
        return Place(self.file, row, self.name, column_letters(column))


def as_shown(number: float) -> float:
    """A spreadsheet shows 15 digits, so 1.1 * 50 is 55 there, though it stores a hair more."""
    shown = float(f"{number:.15g}")
    return int(shown) if isinstance(number, float) and shown.is_integer() else number


def column_letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
