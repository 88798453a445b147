"""Finds a table's header, and turns each of its names into a route into the record."""

import re
from typing import NamedTuple

from aggro.content.schema.cells import CellError, tidy
from aggro.content.schema.shapes import KEYED_BY, Shape
from aggro.content.source.document import Route
from aggro.content.source.yaml_reader import MAX_DEPTH
from aggro.content.tables.sheet import Cell, Row
from protocol.errors import unknown

MAX_TITLE_ROWS = 100
SPREADSHEET_ERRORS = re.compile(r"#(N/A|(REF|DIV/0|VALUE|NUM|NULL|SPILL|CALC)!|NAME\?|####+)")

_LUBAN_NAMES = "##var"
_LUBAN_PARTS = (_LUBAN_NAMES, "##+")
_LUBAN_SIDEWAYS = ("column", "vertical")
_NOTES = re.compile(r"(notes?|remarks?|comments?|[备備][注註考]|注释|註釋|비고) ?[0-9]*")


class LooseKey(str):
    """An id in a header. Its case is put right once all the ids are known."""

    __slots__ = ()


class Column(NamedTuple):
    route: Route
    shape: Shape


def plain(cell: Cell) -> str:
    return "" if cell is None else tidy(str(cell)).strip("\ufeff\u200b").casefold()


def is_comment(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return False
    return tidy(cell[:1]) == "#" and not SPREADSHEET_ERRORS.fullmatch(cell)


def is_notes(name: str) -> bool:
    """Whether a header is a usual word for a column of notes."""
    return bool(_NOTES.fullmatch(plain(name)))


def is_sideways(first_cell: Cell) -> bool:
    """Whether Luban's mark says that each record is a column, as `##column#var` does."""
    mark = plain(first_cell)
    return mark.startswith("##") and any(tag in _LUBAN_SIDEWAYS for tag in mark.split("#"))


def find_header(rows: list[Row], key: str) -> int | None:
    """Luban's row of names, or else the first row with the key. What is above it is a title."""
    top = list(enumerate(rows[:MAX_TITLE_ROWS]))
    named = [index for index, row in top if key in map(plain, row.cells)]
    marked = [index for index in named if plain(rows[index].cells[0]) == _LUBAN_NAMES]
    uncommented = [index for index in named if not is_comment(rows[index].cells[0])]
    return next(iter(marked or uncommented or named), None)


def header_names(rows: list[Row], index: int) -> list[str | None]:
    """Under Luban, further rows of names give the parts of the columns above."""
    names = [None if cell is None else str(cell) for cell in rows[index].cells]
    for row in rows[index + 1 :]:
        if not is_comment(row.cells[0]):
            break
        if plain(row.cells[0]) in _LUBAN_PARTS:
            names += [None] * (len(row.cells) - len(names))
            parent = None
            for column, cell in enumerate(row.cells[1:], 1):
                above = names[column]
                # A column of notes may stand inside a group, which goes on after it.
                if cell is None and is_comment(above):
                    continue
                parent = above or parent
                if is_comment(cell):
                    names[column] = f"#{parent}.{cell}"
                elif cell is not None and str(cell) != parent:
                    names[column] = f"{parent}.{cell}" if parent else str(cell)
    return names


def read_column(name: str, record: Shape) -> Column:
    """`Stats.Max HP`, `effects.0.damage` and `effects[0].damage` all lead somewhere."""
    route: list[str | int] = []
    shape, recased = record, False
    parts = re.split(r"[.\[]", tidy(name).strip("\ufeff\u200b").replace("]", ""))
    if len(parts) > MAX_DEPTH:
        raise CellError(f"nested deeper than the limit of {MAX_DEPTH}")
    for written in map(str.strip, parts):
        word = re.sub(r"[ -]+", "_", written.casefold())
        step: str | int
        if shape.pair and word in ("x", "y"):
            step = "xy".index(word)
        elif "array" in shape.types and re.fullmatch("[0-9]{1,6}", word):
            step = int(word)
        elif shape.keys:
            step = word
        elif shape.key in KEYED_BY:
            step = LooseKey(written)
        else:
            # A key that is being defined keeps its case, unless the whole header was recased.
            step = written.casefold() if recased else written
        child = shape.child(word if isinstance(step, LooseKey) else step)
        if child is None:
            hint = "; number the items, as in effects.0.damage" if "array" in shape.types else ""
            raise CellError(unknown("key", written, shape.keys) + hint)
        route.append(step)
        shape, recased = child, written != written.casefold()
    return Column(tuple(route), shape)
