"""Reads a file's bytes, and decodes them as the text that its author saw."""

import codecs
import math
from pathlib import Path

from charset_normalizer import from_bytes
from charset_normalizer.utils import iana_name

from aggro.content.source.problems import Place, Problem, error_at

MAX_FILE_BYTES = 64 * 2**20
DEFAULT_LEGACY_ENCODING = "gb18030"

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_ADVICE = "save it as UTF-8, or name its encoding with --encoding, as in --encoding cp949"


def legacy_encoding(name: str) -> str:
    """The standard name of an encoding, such as `cp949` for `ms949`. Raises ValueError."""
    try:
        return iana_name(codecs.lookup(name).name if "id".encode(name) == b"id" else "")
    except (LookupError, ValueError):
        examples = "gb18030, big5, cp949, cp932 or cp1252"
        raise ValueError(f"{name!r} is not a legacy encoding, such as {examples}") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise error_at(Place(str(path)), f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise error_at(Place(str(path)), f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_text(path: Path, problems: list[Problem], encoding: str | None = None) -> str:
    """Unicode, or else `encoding`. With none named that is GB18030, and adds a warning."""
    data, place = read_bytes(path), Place(str(path))
    if data.startswith(b"PK\x03\x04"):
        raise error_at(place, "this is a workbook or an archive; name it .xlsx")
    legacy = legacy_encoding(encoding or DEFAULT_LEGACY_ENCODING)
    # Tables look nothing like prose, so the library's scores must not rule a reading out, nor
    # put one before UTF-8. UTF-16 and UTF-32 have zero bytes on every line.
    allowed = _WIDE if data.count(b"\0") > data.count(b"\n") else ["utf_8", legacy]
    readings = from_bytes(
        data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False
    )
    reading = min(readings, key=lambda each: each.encoding != "utf_8", default=None)
    if reading is None:
        cause = "holds zero bytes" if allowed is _WIDE else f"is neither Unicode nor {legacy}"
        raise error_at(place, f"this {cause}; {_ADVICE}")
    if encoding is None and reading.encoding == legacy:
        message = f"this is not Unicode, so it was read as GB18030 (Chinese); {_ADVICE}"
        problems.append(Problem(place, message, warning=True))
    return str(reading).removeprefix("\ufeff")
