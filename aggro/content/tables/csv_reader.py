"""Reads delimited text, whichever delimiter it has."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from aggro.content.source.encoding import read_text
from aggro.content.source.problems import ContentError, Place, Problem, error_at
from aggro.content.tables.header import MAX_TITLE_ROWS, find_header
from aggro.content.tables.sheet import Row, Sheet

_DELIMITERS = ",;\t|"
# Excel's own way to name the delimiter.
_HINT = re.compile(r'"?sep=(.)"?[\r\n]')


def read_csv(path: Path, key: str, problems: list[Problem], encoding: str | None) -> Sheet:
    """`key` is a column that the header must have."""
    text = read_text(path, problems, encoding)
    hint = _HINT.match(text)
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda d: _header_width(text, d, key))
    return Sheet(str(path), None, list(_rows(str(path), text, delimiter)), delimiter == ";")


def _header_width(text: str, delimiter: str, key: str) -> int:
    rows: list[Row] = []
    # Under the wrong delimiter a quote is out of place. The rows before it still count.
    with contextlib.suppress(ContentError):
        rows.extend(islice(_rows("", text[:1_000_000], delimiter), MAX_TITLE_ROWS))
    index = find_header(rows, key)
    return 0 if index is None else len(rows[index].cells)


def _rows(file: str, text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(line, [cell.strip() or None for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        message = f"cannot read this row; is a quote left open or out of place? ({error})"
        raise error_at(Place(file, line), message) from None
