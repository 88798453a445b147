"""The figures for a terminal."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from aggro.balance import wording
from aggro.balance.intervals import Estimate, excludes_zero
from aggro.balance.results import Json
from aggro.balance.wording import HEADLINES, LETTERS, UNIT_FIGURES


def summary(document: Json) -> str:
    versions = document["versions"]
    letters = [f"{letter}: " for letter in LETTERS] if len(versions) > 1 else [""]
    lines = [letter + wording.source(each) for letter, each in zip(letters, versions, strict=True)]
    lines.append(f"{wording.seeds(document)}. {wording.terms(versions[0])}")
    parts = ["\n".join(lines), _headlines(document)]
    if document["units"]:
        parts.append(_units(document))
    runs = [
        (f"{letter}{which}", wording.ending(each[which][0]), each[which][0]["command"])
        for letter, each in zip(letters, versions, strict=True)
        for which in ("best", "worst")
    ]
    parts.append(tabulate(runs, tablefmt="plain", disable_numparse=True))
    if "difference" in document:
        parts.append("* The 95% interval of this difference leaves out 0.")
    return "\n\n".join(parts)


def _headlines(document: Json) -> str:
    sets, difference = (
        [each["figures"] for each in document["versions"]],
        document.get("difference"),
    )
    rows = []
    for key, title, unit in HEADLINES:
        row = [title, *(wording.value(figures[key], unit) for figures in sets)]
        if difference is None:
            rows.append([*row, wording.interval(sets[0][key], unit)])
        else:
            change = difference[key]
            rows.append([*row, _change(change, unit), wording.interval(change, unit, change=True)])
    return _table(rows, ["", *(["A", "B", "B - A"] if difference else ["mean"]), "95% interval"])


def _units(document: Json) -> str:
    rows = [row for unit in document["units"] for row in _unit_rows(document, unit["name"])]
    which = [""] if "difference" in document else []
    return _table(rows, ["", *which, *(figure.title for figure in UNIT_FIGURES)])


def _unit_rows(document: Json, name: str) -> Iterator[list[str]]:
    difference = document.get("difference")
    for letter, version in zip(LETTERS, document["versions"], strict=False):
        own = version["figures"]["units"][name]
        cells = [wording.value(own.get(key), unit) for key, _, unit in UNIT_FIGURES]
        yield [name if letter == "A" else "", *([letter] if difference else []), *cells]
    if difference:
        own = difference["units"][name]
        yield ["", "B - A", *(_change(own.get(key), unit) for key, _, unit in UNIT_FIGURES)]


def _change(estimate: Estimate | None, unit: str) -> str:
    mark = "* " if estimate and excludes_zero(estimate) else ""
    return mark + wording.value(estimate, unit, change=True)


def _table(rows: list[list[str]], headers: Sequence[str]) -> str:
    alignment = ["left", *["right"] * (len(headers) - 1)]
    return tabulate(rows, headers, disable_numparse=True, colalign=alignment)
