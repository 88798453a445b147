"""Turns a sheet's rows into one section of content."""

import re
from typing import Any

from aggro.content.schema import cells
from aggro.content.schema.cells import CellError
from aggro.content.schema.shapes import Shape, shape_of
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Mapping, Route, Sequence
from aggro.content.source.problems import ContentError, Place, Problem, error_at
from aggro.content.source.yaml_reader import read_snippet
from aggro.content.tables.header import (
    SPREADSHEET_ERRORS,
    Column,
    find_header,
    header_names,
    is_comment,
    is_notes,
    is_sideways,
    plain,
    read_column,
)
from aggro.content.tables.sheet import (
    Cell,
    Percentage,
    Row,
    Sheet,
    Unusable,
    as_shown,
    column_letters,
)
from protocol.errors import quote

SECTIONS = [key for key in ContentFile.model_fields if key != "format"]

_NOTES = " (a column of notes begins with #)"
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]{1,2}")
_LIKE_TWO_LEVELS = re.compile(r"[0-9]{2,},[0-9]{2}")


def key_column(section: str) -> str:
    return "unit" if section == "spawns" else "id"


def section_named(name: str) -> str | None:
    """`units`, `Units`, `units-forest`, or `World - units` as Google Sheets exports it."""
    name = plain(name)
    for candidate in (name.rpartition(" - ")[2], name):
        first_word = re.split(r"[\W_]", candidate)[0]
        if first_word in SECTIONS:
            return first_word
    return None


class Table:
    def __init__(self, sheet: Sheet, section: str, problems: list[Problem]) -> None:
        self._sheet = sheet
        self._section = section
        self._problems = problems
        self._root = shape_of(ContentFile)
        # None for the rules, whose rows are single values.
        self._record = self._root.at((section, 0 if section == "spawns" else "any id"))
        self._id_shape = Shape({"type": "string"}, {})
        if sheet.rows and is_sideways(sheet.rows[0].cells[0]):
            message = "Luban's ##column layout cannot be read; give each record a row"
            raise error_at(sheet.place(sheet.rows[0].number), message)
        start = find_header(sheet.rows, key_column(section))
        if start is None:
            message = f"there is no header row with the column {key_column(section)!r}"
            raise error_at(sheet.place(), message)
        self._header_row = sheet.rows[start].number
        self._names = [
            f"#{name}" if name and is_notes(name) else name
            for name in header_names(sheet.rows, start)
        ]
        self._id = next((n for n, name in enumerate(self._names) if plain(name) == "id"), None)
        self._rows = [row for row in sheet.rows[start + 1 :] if not self._is_remark(row)]
        self._columns = self._read_header()
        numbers = (
            cell
            for row in self._rows
            for index, cell in enumerate(row.cells)
            if isinstance(cell, str) and index in self._columns and self._is_numeric(index)
        )
        self._mark = cells.decimal_mark(numbers, semicolons=sheet.semicolons)

    def sections(self) -> Mapping:
        root, place = Mapping(), self._sheet.place(self._header_row)
        records: Any = Sequence() if self._section == "spawns" else Mapping()
        root.put(self._section, records, place)
        for row in self._rows:
            self._check_strays(row)
            if self._section == "rules":
                self._add_rule(root, row)
            else:
                self._add_record(records, row)
        return root

    def _is_remark(self, row: Row) -> bool:
        """A comment row, or one with nothing outside the comment columns."""
        filled = [index for index, cell in enumerate(row.cells) if cell is not None]
        names = [self._names[index] if index < len(self._names) else None for index in filled]
        in_notes = is_comment(names[0]) and plain(names[0]).strip("#") not in ("", "var")
        if is_comment(row.cells[filled[0]]) and not in_notes:
            return True
        outside = [i for i, name in zip(filled, names, strict=True) if not is_comment(name)]
        return not outside or is_comment(row.cells[outside[0]])

    def _is_numeric(self, index: int) -> bool:
        shape = self._columns[index].shape
        return self._section == "rules" or shape.formula or not (shape.text or shape.pair)

    def _read_header(self) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        seen: dict[object, int] = {"id": self._id or 0}
        for index, name in enumerate(self._names):
            if name is None or is_comment(name) or index == self._id:
                continue
            try:
                if plain(name) == "id":
                    column = Column(("id",), self._root)
                elif self._record is not None:
                    column = read_column(name, self._record)
                elif plain(name) == "value":
                    column = Column(("value",), self._root)
                else:
                    raise CellError("the rules table has the columns 'id' and 'value'")
                key = ".".join(map(str, column.route)).casefold().replace(" ", "_")
                if seen.setdefault(key, index) != index:
                    raise CellError(f"column {column_letters(seen[key])} has this header too")
                columns[index] = column
            except CellError as error:
                self._complain(
                    self._header_row, index, f"the column {quote(name)}: {error}{_NOTES}"
                )
        return columns

    def _check_strays(self, row: Row) -> None:
        for index, cell in enumerate(row.cells):
            unnamed = index >= len(self._names) or self._names[index] is None
            if unnamed and cell is not None and not is_comment(cell):
                message = f"{quote(str(cell))} is in column {column_letters(index)}, with no header"
                hint = "; put quotes around a value that has the delimiter in it"
                self._complain(row.number, index, message + ("" if self._sheet.name else hint))
                return

    def _id_of(self, row: Row) -> str | None:
        if self._id is not None and row.has(self._id):
            value = self._read(row, self._id, self._id_shape)
            return None if value is None else str(value)
        if self._section != "spawns":
            self._complain(row.number, self._id or 0, "this row has no id")
        return None

    def _add_record(self, records: Mapping | Sequence, row: Row) -> None:
        id_, record = self._id_of(row), Mapping()
        place = self._sheet.place(row.number, self._id or 0)
        for index, (route, shape) in self._columns.items():
            if row.has(index):
                self._put(record, route, row, index, shape)
        self._number_lists(record, self._record)
        if isinstance(records, Sequence):
            if id_ is not None and "name" not in record:
                record.put("name", id_, place)
            records.append(record)
            records.places.append(place)
        elif id_ is not None and id_ in records:
            message = f"{quote(id_)} is defined twice; the first is at {records.places[id_]}"
            self._problems.append(Problem(place, message))
        elif id_ is not None:
            records.put(id_, record, place)

    def _add_rule(self, root: Mapping, row: Row) -> None:
        name, index = self._id_of(row), next(iter(self._columns), len(row.cells))
        if name is None or not row.has(index):
            return
        try:
            route, shape = read_column(
                name if plain(name) == "format" else f"rules.{name}", self._root
            )
        except CellError as error:
            self._complain(row.number, self._id or 0, f"the rule {quote(name)}: {error}")
        else:
            self._put(root, route, row, index, shape)

    def _put(self, record: Mapping, route: Route, row: Row, index: int, shape: Shape) -> None:
        """Lists are built as mappings by number, since their columns may come in any order."""
        value, place = self._read(row, index, shape), self._sheet.place(row.number, index)
        # FALSE in a column such as `drop_hate` says what an empty cell does.
        if value is None or (value is False and shape.only_true):
            return
        steps: tuple[Any, ...] = route
        node: object = record
        for step in steps[:-1]:
            if isinstance(node, Mapping) and step not in node:
                node.put(step, Mapping(), place)
            node = node[step] if isinstance(node, Mapping) else None
        if isinstance(node, Mapping) and steps[-1] not in node:
            node.put(steps[-1], value, place)
        else:
            path = ".".join(map(str, route))
            self._complain(row.number, index, f"{path} is also given by another cell")

    def _number_lists(self, node: Any, shape: Shape | None) -> Any:
        if not isinstance(node, Mapping) or shape is None:
            return node
        for key, value in node.items():
            if isinstance(value, Mapping):
                node[key] = self._number_lists(value, shape.child(key))
        numbers: list[Any] = sorted(key for key in node if not isinstance(key, str))
        if not numbers:
            return node
        items = Sequence()
        items += [node[number] for number in numbers]
        items.places += [node.places[number] for number in numbers]
        by_level = bool(shape.types & {"number", "integer"})
        if by_level and (numbers[0] > 1 or numbers[-1] - numbers[0] >= len(numbers)):
            self._problems.append(Problem(items.places[-1], f"{shape.key}: a level is left empty"))
        return items

    def _read(self, row: Row, index: int, shape: Shape) -> object:
        place = self._sheet.place(row.number, index)
        try:
            return self._value(row.cells[index], shape, place)
        except CellError as error:
            self._complain(row.number, index, f"{self._names[index]}: {error}")
        except ContentError as error:
            self._problems += error.problems
        return None

    def _value(self, cell: Cell, shape: Shape, place: Place) -> object:
        if isinstance(cell, Unusable):
            raise CellError(cell.reason)
        if isinstance(cell, Percentage):
            if not shape.percent:
                raise CellError(f"the cell shows {cell.value:g}%, but this is not a percentage")
            return cell.value
        if not isinstance(cell, str):
            cell = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
            is_id = shape.text and not shape.formula
            if not (is_id or "boolean" in shape.types or shape.types <= {"array", "null"}):
                return cell
            cell = str(cell)
        if SPREADSHEET_ERRORS.fullmatch(cell):
            raise CellError(f"the cell holds the spreadsheet's error {cell}")
        nested = cell[0] in "[{" and shape.types & {"array", "object"}
        if nested or shape.anything or (len(cell) > 1 and cell[0] == cell[-1] == '"'):
            return read_snippet(cell, place)
        if "array" in shape.types:
            if "number" in shape.types and self._may_be_levels(cell):
                raise CellError(
                    f"{quote(cell)} is ambiguous: write a decimal point, or | between levels"
                )
            if (parts := cells.split_list(cell, shape)) is not None:
                items, item = Sequence(), shape.child(0) or shape
                items += [self._value(part, item, place) for part in parts]
                items.places += [place] * len(items)
                return items
        value = cells.read_scalar(cell, shape, self._mark)
        return as_shown(value) if isinstance(value, float) and "integer" in shape.types else value

    def _may_be_levels(self, text: str) -> bool:
        """Whether a comma between digits might part two skill levels, and not be a decimal mark."""
        if self._mark != ",":
            return bool(_DECIMAL_COMMA.fullmatch(text))
        return not self._sheet.semicolons and bool(_LIKE_TWO_LEVELS.fullmatch(text))

    def _complain(self, row: int, column: int, message: str) -> None:
        self._problems.append(Problem(self._sheet.place(row, column), message))
