"""Reads a value as a person or a spreadsheet writes it, given the shape that belongs there."""

import re
from collections.abc import Iterable
from typing import Literal

from aggro.content.schema.shapes import Shape
from protocol.errors import quote

# A table's decimal mark; "unsure" if it hints at a comma without showing one.
Mark = Literal[".", ",", "unsure"] | None

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "1.0", "是", "真", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "0.0", "否", "假", "falsch", "faux"), False),
}
# Not all of NFKC, which would make 52 of a 5 with a superscript 2.
_PLAIN_FORMS = {
    **{code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)},
    **dict.fromkeys((0xA0, 0x2007, 0x2009, 0x202F, 0x3000), ord(" ")),
    ord("\N{MINUS SIGN}"): ord("-"),
    ord("\N{RIGHT SINGLE QUOTATION MARK}"): ord("'"),
}
_NUMBER = re.compile(r"([-+]?)([0-9.,' ]*[0-9][.,]?)([eE][-+]?[0-9]{1,3})?")
_PLAIN = re.compile(r"[0-9]*([.,])[0-9]*")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)([.,])[0-9]+)?")
_DIGIT_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_SIGN_OF_A_FORMULA = re.compile(r"[*(]|[^\W\d]{2}")
_CALL_OR_BRACKET = re.compile(r"\w\s*\(|\(|\)|(?<=[0-9]),(?=[0-9])")


class CellError(ValueError):
    pass


def tidy(text: str) -> str:
    """Full-width letters and digits, and odd spaces and minus signs, as their plain forms."""
    return text.translate(_PLAIN_FORMS).strip()


def looks_like_a_number(text: str) -> bool:
    """In any of the ways that people write one, or as a percentage."""
    return _NUMBER.fullmatch(tidy(text).rstrip("% ")) is not None


def decimal_mark(numbers: Iterable[str], *, semicolons: bool) -> Mark:
    """The mark that a table's numbers show beyond doubt, if they agree."""
    marks = set()
    for text in numbers:
        if ("," in text or "." in text) and (match := _NUMBER.fullmatch(tidy(text).rstrip("% "))):
            plain, grouped = _PLAIN.fullmatch(match[2]), _GROUPED.fullmatch(match[2])
            if plain and not grouped:
                marks.add(plain[1])
            elif grouped and not plain and grouped[2]:
                marks.add(grouped[2])
    if len(marks) == 1:
        return "," if "," in marks else "."
    return "unsure" if marks or semicolons else None


def read_scalar(text: str, shape: Shape, mark: Mark) -> object:
    """The value. Text that is nothing which belongs here is left for validation to report."""
    if shape.formula and shape.percent and looks_like_a_number(text):
        text = tidy(text).rstrip("% ")
    if shape.formula or (shape.calculated and not looks_like_a_number(text)):
        return _read_formula(text, mark)
    if shape.text:
        return text
    plain = tidy(text)
    word = plain.casefold().replace(" ", "_").replace("-", "_")
    if word in shape.words:
        return word
    if "boolean" in shape.types:
        return _BOOLEANS.get(word, text)
    if plain.endswith("%") and read_number(plain[:-1].strip(), mark) is not None:
        if not shape.percent:
            raise CellError(f"{quote(text)} is a percentage, but this is not one")
        plain = plain[:-1].strip()
    number = read_number(plain, mark)
    return text if number is None else number


def read_number(text: str, mark: Mark) -> float | None:
    match = _NUMBER.fullmatch(text)
    if match is None or len(text) > 40:
        return None
    sign, digits, exponent = match[1], match[2], match[3] or ""
    if digits.isdecimal():
        return float(text) if exponent else int(text)
    plain, grouped = _PLAIN.fullmatch(digits), _GROUPED.fullmatch(digits)
    if plain and grouped and not exponent:
        # With no other number to go by, 1.125 is a fraction, but 25.000 may well be thousands.
        if mark == "unsure" or (mark is None and (plain[1] == "," or digits.endswith("00"))):
            whole, decimal = digits.replace(plain[1], ""), float(digits.replace(",", "."))
            raise CellError(
                f"{quote(text)} is ambiguous: it could be {whole} or {decimal:g}; write {whole}, "
                f"or {digits}0 for the fraction"
            )
        plain = plain if plain[1] == (mark or ".") else None
    if plain:
        return float(sign + digits.replace(",", ".") + exponent)
    if grouped:
        return float(sign + digits.replace(grouped[1], "").replace(",", ".") + exponent)
    return None


def split_list(text: str, shape: Shape) -> list[str] | None:
    """The items, if the cell holds a list. A comma inside a number or a formula parts nothing."""
    item = shape.child(0)
    if item is None:
        return None
    text = text if item.text else tidy(text)
    formula = item.formula or (item.calculated and _SIGN_OF_A_FORMULA.search(text) is not None)
    separators = ["[|;]"] if formula else ["[|;\N{FULLWIDTH SEMICOLON}\n]"]
    if shape.pair:
        text = text.removeprefix("(").removesuffix(")")
        separators += [", +", ",", " +"]
    elif not formula:
        wordy = item.text or item.words
        separators.append("[,\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}]" if wordy else ", +|/")
    for separator in separators:
        if len(parts := re.split(separator, text)) > 1:
            return [part.strip() for part in parts if part.strip()]
    return [text] if shape.types <= {"array", "null"} else None


def _read_formula(text: str, mark: Mark) -> object:
    text = tidy(text)
    if (number := read_number(text, mark)) is not None:
        return number
    if not _DIGIT_COMMA.search(text):
        return text
    in_call: list[bool] = []

    def decimal_point(match: re.Match[str]) -> str:
        if match[0] == ")":
            del in_call[-1:]
        elif match[0] != ",":
            in_call.append(len(match[0]) > 1)
        elif not any(in_call[-1:]):
            return "."
        elif mark in (",", "unsure"):
            raise CellError(
                f"a comma between digits in {quote(text)} is ambiguous: "
                "write a decimal point, or a space after the comma"
            )
        return match[0]

    if re.search(r"(?<![0-9])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", text) and mark != ",":
        raise CellError(f"a number in {quote(text)} is ambiguous: write it without a comma")
    return _CALL_OR_BRACKET.sub(decimal_point, text)
