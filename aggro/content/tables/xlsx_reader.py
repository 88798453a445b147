"""Reads a workbook's cells as the spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from aggro.content.source.encoding import read_bytes
from aggro.content.source.problems import ContentError, Place, error_at
from aggro.content.tables.sheet import Cell, Percentage, Row, Sheet, Unusable, as_shown
from aggro.content.tables.xlsx_package import awaits_calculation, normalised

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_CELLS = 5_000_000

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z0-9:]+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
# A workbook writes a carriage return as _x000D_, which openpyxl leaves as it is.
_LINE_END = re.compile(r"(?:\r|_x000[Dd]_)\n?|_x000[Aa]_")
_NOT_CALCULATED = Unusable(
    "this formula has no stored value, as it was never calculated; "
    "open the workbook in a spreadsheet, recalculate it and save it"
)
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\\.')


def read_xlsx(path: Path) -> list[Sheet]:
    data, place = read_bytes(path), Place(str(path))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise error_at(
                    place, f"unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MiB"
                )
            return list(_sheets(str(path), normalised(archive)))
    except ContentError:
        raise
    except Exception as error:
        # openpyxl raises whatever its parsers do.
        message = (
            f"cannot be read as a workbook; is it damaged, encrypted or an old .xls? ({error})"
        )
        raise error_at(place, message) from None


def _sheets(file: str, data: bytes) -> Iterator[Sheet]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    if not book.worksheets:
        raise error_at(Place(file), "no sheet of it can be read; save it as an Excel Workbook")
    archive = zipfile.ZipFile(io.BytesIO(data))
    never_calculated = awaits_calculation(archive)
    for source in book.worksheets:
        if source.title.lstrip().startswith("#"):
            continue
        sheet, worksheet = Sheet(file, source.title, []), _any(source)
        sheet.visibility = worksheet.sheet_state
        xml = archive.read(worksheet._worksheet_path)
        formulas = _formula_cells(data, sheet) if _FORMULA.search(xml) else set()
        for number, cells in _rows(worksheet, sheet):
            values = [
                _NOT_CALCULATED
                if (number, index) in formulas and _lacks_result(cell, never_calculated)
                else _value(cell)
                for index, cell in enumerate(cells)
            ]
            if any(value is not None for value in values):
                sheet.rows.append(Row(number, values))
        _fill_merged(sheet, [area.decode() for area in _MERGED.findall(xml)])
        yield sheet


def _any(value: object) -> Any:
    """openpyxl's stubs do not describe its read-only sheets."""
    return value


def _rows(worksheet: Any, sheet: Sheet) -> Iterator[tuple[int, tuple[Any, ...]]]:
    # Some writers state the sheet's size wrongly, which would cut rows off.
    worksheet.reset_dimensions()
    count = 0
    for number, cells in enumerate(worksheet.iter_rows(), 1):
        if (count := count + len(cells)) > MAX_CELLS:
            raise error_at(sheet.place(), f"has more than the limit of {MAX_CELLS:,} cells")
        yield number, cells


def _formula_cells(data: bytes, sheet: Sheet) -> set[tuple[int, int]]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    return {
        (number, index)
        for number, cells in _rows(book[sheet.name or ""], sheet)
        for index, cell in enumerate(cells)
        if cell.data_type == "f"
    }


def _lacks_result(formula: Any, never_calculated: bool) -> bool:
    placeholders = (None, 0) if never_calculated else (None,)
    return formula.data_type == "n" and formula.value in placeholders


def _value(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return None
    if isinstance(value, str):
        return _LINE_END.sub("\n", value).strip() or None
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unusable("the spreadsheet has made this a date or a time; format the cell as text")
    if isinstance(value, bool):
        return value
    shown_as = cell.number_format or ""
    if "%" in shown_as and "%" in _LITERAL_IN_FORMAT.sub("", shown_as):
        return Percentage(as_shown(float(Decimal(repr(value)) * 100)))
    value = as_shown(value)
    if len(shown_as) > 1 and set(shown_as) == {"0"} and isinstance(value, int):
        return str(value).zfill(len(shown_as))
    number: float = value
    return number


def _fill_merged(sheet: Sheet, areas: list[str]) -> None:
    """A cell merged down over several rows holds for each of them, as it appears to."""
    rows = {row.number: row.cells for row in sheet.rows}
    for area in areas:
        left, top, _, bottom = (bound or 0 for bound in range_boundaries(area))
        first = rows.get(top, [])[left - 1 : left]
        for number in range(top + 1, min(bottom, sheet.rows[-1].number) + 1 if first else 0):
            if (cells := rows.get(number)) is not None:
                cells += [None] * (left - len(cells))
                cells[left - 1] = first[0]
