"""What is wrong with a file, and where."""

from collections.abc import Iterable
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int | None = None
    # In a workbook: the sheet, and the column's letters, with `line` as the row.
    sheet: str | None = None
    column: str = ""

    def __str__(self) -> str:
        if self.sheet is not None:
            cell = "" if self.line is None else f"!{self.column or 'A'}{self.line}"
            return f"{self.file}:{self.sheet}{cell}"
        return self.file if self.line is None else f"{self.file}:{self.line}"


class Problem(NamedTuple):
    place: Place
    message: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.place}: {'warning: ' if self.warning else ''}{self.message}"


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    def position(problem: Problem) -> tuple[str, str, int]:
        return problem.place.file, problem.place.sheet or "", problem.place.line or 0

    return sorted(dict.fromkeys(problems), key=position)


class ContentError(ValueError):
    """Content or a scenario cannot be used. The message has one line for each problem."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_order(problems)
        super().__init__("\n".join(str(problem) for problem in self.problems))

    def __reduce__(self) -> tuple[type["ContentError"], tuple[list[Problem]]]:
        """So that it can come back from a worker process."""
        return type(self), (self.problems,)


def error_at(place: Place, message: str) -> ContentError:
    return ContentError([Problem(place, message)])
