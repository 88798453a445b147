"""The figures and the runs as CSV, which the report offers for download."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from aggro.balance.results import Json
from aggro.balance.wording import LETTERS, SECTIONS


def figures_csv(document: Json) -> str:
    sets = [(LETTERS[n], each["figures"]) for n, each in enumerate(document["versions"])]
    if "difference" in document:
        sets.append(("B - A", document["difference"]))
    rows = ([which, *row] for which, figures in sets for row in _figure_rows(figures))
    return _csv(["version", "unit", "skill", "buff", "figure", "value", "low", "high", "n"], rows)


def runs_csv(document: Json) -> str:
    versions = document["versions"]
    rows = (
        [LETTERS[n], *run.values()] for n, each in enumerate(versions) for run in each["each_run"]
    )
    return _csv(["version", *versions[0]["each_run"][0]], rows)


def _figure_rows(figures: Json) -> Iterator[list[object]]:
    def own(branch: Json, *place: str) -> Iterator[list[object]]:
        for key, estimate in branch.items():
            if key not in ("units", "uptime", *SECTIONS):
                yield [*place, key, *estimate.values()]

    yield from own(figures, "", "", "")
    for name, unit in figures["units"].items():
        yield from own(unit, name, "", "")
        for skill, its in unit["skills"].items():
            yield from own(its, name, skill, "")
        for buff, estimate in unit["uptime"].items():
            yield [name, "", buff, "uptime", *estimate.values()]
        for by in (by for by in SECTIONS if by != "skills"):
            for key, its in unit.get(by, {}).items():
                for figure, estimate in its.items():
                    yield [name, "", "", f"{by}.{key}.{figure}", *estimate.values()]


def _csv(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([_cell(each) for each in row] for row in rows)])
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value
