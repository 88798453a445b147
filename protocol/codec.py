"""JSON in and out. Whatever comes in leaves here as a checked record or as a Refusal."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from dataclasses import fields as declared_fields
from typing import Any, ClassVar, Generic, TypeVar

import orjson
from pydantic import ConfigDict, TypeAdapter, ValidationError

from protocol.errors import Refusal, quote, unknown
from protocol.values import MAX_REF, Ref, whole_as_int

NOT_A_PAIR = "should be a pair of numbers, [x, y]"
# The fields that hold the game's own JSON, which is passed on as it came.
_OWN_JSON = ("data", "meta")


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """A JSON object whose `op` says what it is."""

    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(extra="forbid")
    op: ClassVar[str]
    ref: Ref | None = None


R = TypeVar("R", bound=Request)


class Decoder(Generic[R]):
    def __init__(self, kinds: Collection[type[R]]) -> None:
        self._validators = {kind.op: TypeAdapter(kind).validator for kind in kinds}
        self._fields = {kind.op: {each.name for each in declared_fields(kind)} for kind in kinds}

    def decode(self, data: bytes) -> R:
        try:
            fields = orjson.loads(data)
        except orjson.JSONDecodeError as error:
            raise Refusal("bad_frame", f"not JSON: {error}") from None
        if not isinstance(fields, dict):
            raise Refusal("bad_frame", "a command must be a JSON object")
        op = fields.pop("op", None)
        if not isinstance(op, str):
            raise Refusal("bad_frame", "a command needs an 'op' that is text", _ref(fields))
        validator = self._validators.get(op)
        if validator is None:
            raise Refusal("unknown_command", unknown("op", op, self._validators), _ref(fields))
        try:
            request: R = validator.validate_python(fields)
        except ValidationError:
            return self._decode_liberally(op, fields)
        return request

    def _decode_liberally(self, op: str, fields: dict[str, Any]) -> R:
        """Engines differ: Godot writes 17 as 17.0, and C# writes an absent field as null."""
        known = self._fields[op]
        tidied = {
            name: value if name in _OWN_JSON else whole_as_int(value)
            for name, value in fields.items()
            if value is not None or name not in known
        }
        try:
            request: R = self._validators[op].validate_python(tidied)
        except ValidationError as error:
            raise Refusal("bad_value", f"{op}: {_first_cause(error)}", _ref(fields)) from None
        return request


def _ref(fields: Mapping[str, Any]) -> int | None:
    ref = whole_as_int(fields.get("ref"))
    return ref if type(ref) is int and abs(ref) <= MAX_REF else None


def _first_cause(error: ValidationError) -> str:
    cause = error.errors(include_url=False, include_input=False)[0]
    if cause["type"] == "missing" and isinstance(cause["loc"][-1], int):
        return f"{cause['loc'][0]!r}: {NOT_A_PAIR}"
    field = quote(".".join(str(part) for part in cause["loc"]))
    if cause["type"] == "unexpected_keyword_argument":
        return f"unknown field {field}"
    if cause["type"] == "missing":
        return f"{field} is missing"
    return f"{field}: {plain_cause(cause)}"


def plain_cause(cause: Mapping[str, Any]) -> str:
    """One of pydantic's errors, in the words of somebody who writes JSON or YAML."""
    if cause["type"] in ("tuple_type", "too_long") and "uple" in cause["msg"]:
        listed = cause["loc"][-1:] in (("equipment",), ("skills",))
        return "should be a list of at most 1000 ids" if listed else NOT_A_PAIR
    if cause["type"] in ("model_type", "dict_type"):
        return "should be a mapping of keys to values"
    message: str = cause["msg"]
    return message.removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")


def as_fields(request: Request) -> dict[str, object]:
    """The JSON object that decodes to this request."""
    given = ((field.name, getattr(request, field.name)) for field in declared_fields(request))
    return {"op": request.op, **{name: value for name, value in given if value is not None}}


class Encoded(bytes):
    """JSON that still has what it was made from, so that the server need never parse its own."""

    fields: Mapping[str, Any]


def encode(fields: Mapping[str, object]) -> Encoded:
    encoded = Encoded(orjson.dumps(fields))
    encoded.fields = fields
    return encoded
