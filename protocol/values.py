"""The values that commands, admin requests and content have in common, with their limits."""

from typing import Annotated

from pydantic import AfterValidator, Field

PROTOCOL_VERSION = 1
MAX_COORDINATE = 1_000_000
MAX_NAME_CHARS = 64
# The largest whole number that a JavaScript client holds exactly.
MAX_REF = 2**53 - 1


def _check_name(name: str) -> str:
    if not name.isprintable() or name != name.strip():
        raise ValueError("a name must be printable, with no space at either end")
    if "/" in name:
        raise ValueError("a name may not contain '/', which separates it from a zone")
    return name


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
Level = Annotated[int, Field(strict=True, ge=1, le=10_000)]
Ids = Annotated[tuple[Text, ...], Field(max_length=1000)]
Position = tuple[Coordinate, Coordinate]
