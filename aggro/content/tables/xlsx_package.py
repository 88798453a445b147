"""Rewrites a workbook's parts into the narrow form that openpyxl is sure to read."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

from defusedxml.ElementTree import fromstring

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# Strict Open XML is the same format under other namespaces, which openpyxl passes over.
_STRICT = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": _MAIN.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_CALCULATE_ON_LOAD = re.compile(rb"""<(?:\w+:)?calcPr\b[^>]*\bfullCalcOnLoad=["'](?:1|true)["']""")


def normalised(archive: zipfile.ZipFile) -> bytes:
    """The same workbook, in the usual namespaces and with no styles but its number formats."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = archive.read(name)
            for strict, usual in _STRICT.items():
                part = part.replace(strict, usual)
            copy.writestr(name, _number_formats(part) if name == "xl/styles.xml" else part)
    return result.getvalue()


def awaits_calculation(archive: zipfile.ZipFile) -> bool:
    """Whether a program that cannot calculate wrote it. Such a program stores 0 for a formula."""
    books = (name for name in archive.namelist() if name.endswith("workbook.xml"))
    return any(_CALCULATE_ON_LOAD.search(archive.read(name)) for name in books)


def _number_formats(xml: bytes) -> bytes:
    """openpyxl refuses a whole workbook for one odd fill, font or colour, and none matters here."""
    styles, kept = fromstring(xml), Element(f"{{{_MAIN}}}styleSheet")
    kept.extend(styles.findall("{*}numFmts"))
    cell_styles = SubElement(kept, f"{{{_MAIN}}}cellXfs")
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        SubElement(cell_styles, f"{{{_MAIN}}}xf", numFmtId=style.get("numFmtId", "0"))
    text: bytes = tostring(kept)
    return text
