"""Writes content as a workbook that loads back to the same world."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
import orjson
from openpyxl.styles import Font
from openpyxl.worksheet.worksheet import Worksheet

from aggro.content.source.document import Spelt
from aggro.content.source.problems import Place, error_at
from aggro.content.tables.records import SECTIONS
from aggro.content.tables.sheet import as_shown, column_letters

MAX_CELL_CHARS = 32_767

# These stay whole in one cell: their order matters, or columns would only scatter them.
_WHOLE = ("entries", "with", "set")
_WHOLE_ITEMS = ("ai", "idle_ai", "stages", "triggers")
_PLAIN_KEY = re.compile(r"\w+")
_NEEDS_QUOTES = re.compile(r'^[\s"#\uff03\[{]|\s$|[|;,\uff1b\uff0c\u3001]')
_LISTS_OF_IDS = ("skills", "equipment", "hostile", "tags")

Record = dict[str, object]


def export_workbook(root: dict[str, Any], path: Path) -> None:
    """`root` is content that has passed its checks. Raises OSError if it cannot be written."""
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for section, records in _tables(root).items():
        if records:
            _write(book.create_sheet(section), records, path)
    book.save(path)


def _tables(root: dict[str, Any]) -> dict[str, list[Record]]:
    tables: dict[str, list[Record]] = {section: [] for section in SECTIONS}
    rules = {"format": 1, **dict(_columns(root.get("rules") or {}))}
    tables["rules"] = [{"id": name, "value": value} for name, value in rules.items()]
    spawns = []
    for section in SECTIONS:
        for id_, record in (
            (root.get(section) or {}).items() if section not in ("rules", "spawns") else ()
        ):
            record = dict(record or {})
            if section == "zones":
                spawns += [{"zone": id_, **spawn} for spawn in record.pop("spawns", None) or ()]
            tables[section].append(dict(_columns({"id": id_, **record}, whole=section == "trees")))
    tables["spawns"] = [dict(_columns(spawn)) for spawn in (*spawns, *(root.get("spawns") or ()))]
    return tables


def _columns(
    record: dict[str, Any], prefix: str = "", *, whole: bool = False
) -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        name = prefix + key
        if value is None:
            continue
        if whole or key in _WHOLE or not value or not isinstance(value, dict | list):
            yield name, _cell(key, value)
        elif isinstance(value, dict):
            if all(_PLAIN_KEY.fullmatch(part) and part == part.casefold() for part in value):
                yield from _columns(value, f"{name}.")
            else:
                yield name, _json(value)
        elif all(isinstance(item, dict) for item in value):
            items = {str(index): item for index, item in enumerate(value)}
            yield from _columns(items, f"{name}.", whole=key in _WHOLE_ITEMS)
        else:
            yield name, _cell(key, value)


def _cell(key: str, value: object) -> object:
    if isinstance(value, list) and key in _LISTS_OF_IDS and value and all(map(_is_plain, value)):
        return ", ".join(value)
    if isinstance(value, dict | list):
        return _json(value)
    if isinstance(value, Spelt):
        # In quotes it is right both as an id and as a number, whatever else the table holds.
        return _json(value.text)
    if isinstance(value, str):
        # In a formula, a comma with a space after it can only part arguments.
        bare = value.replace(", ", " ") if key in ("damage", "heal") else value
        return value if _is_plain(bare) else _json(value)
    # A workbook keeps 16 digits of a number, and some floats need 17.
    if isinstance(value, float) and as_shown(float(f"{value:.16g}")) != value:
        return repr(value)
    return value


def _is_plain(value: object) -> bool:
    """Whether it is text that will not be read as a comment, a list or a decimal comma."""
    return isinstance(value, str) and value.isprintable() and not _NEEDS_QUOTES.search(value)


def _json(value: object) -> str:
    return orjson.dumps(value, default=lambda spelt: orjson.Fragment(spelt.text)).decode()


def _write(sheet: Worksheet, records: list[Record], path: Path) -> None:
    first_seen = list(dict.fromkeys(name for record in records for name in record))
    groups = list(dict.fromkeys(name.partition(".")[0] for name in first_seen))
    names = sorted(first_seen, key=lambda name: groups.index(name.partition(".")[0]))
    rows: list[list[Any]] = [names, *([each.get(name) for name in names] for each in records)]
    for number, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if value is None:
                continue
            cell = sheet.cell(number, column, value)
            if isinstance(value, str):
                if len(value) > MAX_CELL_CHARS:
                    place = Place(str(path), number, sheet.title, column_letters(column - 1))
                    raise error_at(place, f"a cell holds at most {MAX_CELL_CHARS} characters")
                # Text stays text: it is no formula, and editing it will not make it a number.
                cell.data_type, cell.number_format = "s", "@"
    for column, name in enumerate(names):
        sheet.cell(1, column + 1).font = Font(bold=True)
        longest = max(len(str(record.get(name, ""))) for record in records)
        sheet.column_dimensions[column_letters(column)].width = max(len(name), min(longest, 40)) + 3
    sheet.freeze_panes = "B2"
