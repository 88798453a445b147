"""Reads a file's bytes, and decodes them as the text that its author saw."""

import codecs
import re
from pathlib import Path

from aggro.content.source.problems import Place, error_at

MAX_FILE_BYTES = 64 * 2**20

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_FOREIGN_RUN = re.compile(r"[A-Za-z]?[^\x00-\x7f]+[A-Za-z]?")
_DISTINCT_ENOUGH = 12


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise error_at(Place(str(path)), f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise error_at(Place(str(path)), f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: Path) -> str:
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        raise error_at(Place(str(path)), "this is a workbook or an archive; name it .xlsx")
    encoding = _marked_encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding is None and (chinese := _as_gbk(data)) is not None:
            return chinese
        place = Place(str(path), data.count(b"\n", 0, error.start) + 1)
        message = "this is not UTF-8 or UTF-16, and not clearly GBK; save the file as UTF-8"
        raise error_at(place, message) from None


def _marked_encoding(data: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding
    # UTF-16 with no mark: every ASCII character has a zero on one side.
    even, odd = data[0:4000:2].count(0), data[1:4000:2].count(0)
    if max(even, odd) > max(2, len(data[:4000]) // 8):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _as_gbk(data: bytes) -> str | None:
    """Most other code pages also decode as GBK, into nonsense, so the result must look Chinese."""
    try:
        text = data.decode("gb18030")
    except UnicodeDecodeError:
        return None
    runs = _FOREIGN_RUN.findall(text)
    pairs = [char.encode("gb18030") for char in {c for run in runs for c in run if c > "\x7f"}]
    # GB 2312's punctuation and its first level, the everyday characters.
    everyday = [p for p in pairs if p[1] >= 0xA1 and (0xA1 <= p[0] <= 0xA3 or 0xB0 <= p[0] <= 0xD7)]
    # A lone character between Latin letters is a pair of accented ones.
    western = all(len(run) == 3 and (run[0] + run[2]).isascii() for run in runs)
    # Korean has all its syllables in the first part of that level.
    korean = len(pairs) >= _DISTINCT_ENOUGH and all(0xB0 <= pair[0] <= 0xC8 for pair in pairs)
    return text if 2 * len(everyday) >= len(pairs) and not western and not korean else None
