"""The values that commands, admin requests and content have in common, with their limits."""

import re
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, BeforeValidator, Field

PROTOCOL_VERSION = 1
MAX_COORDINATE = 1_000_000
MAX_NAME_CHARS = 64
# The largest whole number that a JavaScript client holds exactly.
MAX_REF = 2**53 - 1
MAX_META_BYTES = 4096
# Well within what the JSON readers of game engines take.
MAX_JSON_DEPTH = 32

# Listed here, since `str.isprintable` changes with each Python's version of Unicode.
_UNPRINTABLE = re.compile(
    "["
    # Controls, line breaks, and every space but the ordinary and the ideographic one.
    r"\x00-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f"
    # Invisible formatting, but for the two joiners that Persian, Indic scripts and emoji need.
    r"\xad\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u180e\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u206f\ufeff\ufff0-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e00ff"
    # Surrogates, private use and noncharacters.
    r"\ud800-\uf8ff\ufdd0-\ufdef\ufffe\uffff\U0001fffe\U0001ffff\U0002fffe\U0002ffff"
    r"\U0003fffe-\U000dffff\U000e01f0-\U0010ffff"
    "]"
)
_ONLY_INSIDE = " \u3000\u200c\u200d"


def _check_name(name: str) -> str:
    if _UNPRINTABLE.search(name) or name != name.strip(_ONLY_INSIDE):
        raise ValueError("a name must be printable, with no space at either end")
    if "/" in name:
        raise ValueError("a name may not contain '/', which separates it from a zone")
    return name


def _check_label(label: str) -> str:
    if _UNPRINTABLE.search(label):
        raise ValueError("a label must be printable")
    return label


def whole_as_int(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _whole_as_text(value: object) -> object:
    return str(whole) if type(whole := whole_as_int(value)) is int else value


def _check_depth(value: object, depth: int = 0) -> object:
    if isinstance(value, dict | list):
        if depth >= MAX_JSON_DEPTH:
            raise ValueError(f"should be nested at most {MAX_JSON_DEPTH} deep")
        for each in value.values() if isinstance(value, dict) else value:
            _check_depth(each, depth + 1)
    return value


def _as_meta(value: object) -> object:
    """A plain copy, since content's values remember where they were written."""
    try:
        encoded = orjson.dumps(value, default=float)
    except TypeError as error:
        raise ValueError(f"should be JSON: {error}") from None
    if len(encoded) > MAX_META_BYTES:
        raise ValueError(f"should be at most {MAX_META_BYTES} bytes of JSON, but is {len(encoded)}")
    return orjson.loads(encoded)


Text = Annotated[str, Field(strict=True, min_length=1, max_length=4 * MAX_NAME_CHARS)]
Name = Annotated[
    str, Field(strict=True, min_length=1, max_length=MAX_NAME_CHARS), AfterValidator(_check_name)
]
Flag = Annotated[bool, Field(strict=True)]
Ref = Annotated[int, Field(strict=True, ge=-MAX_REF, le=MAX_REF)]
UnitId = Annotated[int, Field(strict=True, ge=0, lt=2**32)]
Coordinate = Annotated[
    float, Field(strict=True, allow_inf_nan=False, ge=-MAX_COORDINATE, le=MAX_COORDINATE)
]
Level = Annotated[int, Field(strict=True, ge=1, le=10_000), BeforeValidator(whole_as_int)]
SkillLevels = Annotated[dict[Text, Level], Field(max_length=1000)]
Ids = Annotated[tuple[Text, ...], Field(max_length=1000)]
Position = tuple[Coordinate, Coordinate]
# For these two, an empty text stands for none.
Label = Annotated[str, Field(strict=True, max_length=MAX_NAME_CHARS), AfterValidator(_check_label)]
Party = Annotated[
    str,
    Field(strict=True, max_length=MAX_NAME_CHARS),
    AfterValidator(_check_name),
    BeforeValidator(_whole_as_text),
]
# The game's own JSON, which the server passes on and never reads.
OwnJson = Annotated[Any, AfterValidator(_check_depth)]
Meta = Annotated[OwnJson, AfterValidator(_as_meta)]
