"""The game protocol as JSON Schema, made from the definitions that the server itself uses."""

from collections.abc import Iterable
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from protocol.commands import COMMANDS
from protocol.compact import LAYOUTS
from protocol.errors import ErrorCode
from protocol.events import SHAPES
from protocol.values import PROTOCOL_VERSION

Schema = dict[str, Any]


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def protocol_schema() -> Schema:
    """Commands are closed, as the server refuses an unknown field. Events are open to additions."""
    parts: dict[str, Schema] = {}
    commands = {f"{kind.__name__}Command": _command(kind, parts) for kind in COMMANDS}
    events = {f"{kind.__name__}Event": _object(kind, parts) for kind in SHAPES.values()}
    frame = {
        "description": "What the server sends: one tick's events, in order.",
        "type": "object",
        "properties": {
            "tick": {"type": "integer", "minimum": 0},
            "events": {"type": "array", "items": _any_of(["Event", "UnknownEvent"])},
        },
        "required": ["tick", "events"],
    }
    rows = {
        f"Compact{ev.title().replace('_', '')}": _row(code, fields, _object(SHAPES[ev], parts))
        for code, (ev, *fields) in enumerate(LAYOUTS)
    }
    compact_frame = {
        "description": "The same, for a client that joined with `compact`: the tick, then events.",
        "type": "array",
        "prefixItems": [{"type": "integer", "minimum": 0}],
        "items": _any_of(["CompactEvent", "Event", "UnknownEvent"]),
        "minItems": 1,
    }
    unknown = {
        "description": "An event from a newer server, which a client must ignore.",
        "type": "object",
        "properties": {"ev": {"type": "string", "not": {"enum": list(SHAPES)}}},
        "required": ["ev"],
    }
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        "title": f"aggro protocol {PROTOCOL_VERSION}",
        "description": "One WebSocket text frame, in either direction.",
        **_any_of(["Command", "Frame", "CompactFrame"]),
        "$defs": {
            "Command": {"description": "What a client sends.", **_any_of(commands)},
            "Frame": frame,
            "CompactFrame": compact_frame,
            "Event": _any_of(events),
            "CompactEvent": _any_of(rows),
            "UnknownEvent": unknown,
            "ErrorCode": {"type": "string", "enum": list(get_args(ErrorCode))},
            **commands,
            **events,
            **rows,
            **dict(sorted(parts.items())),
        },
    }


def _command(kind: Any, parts: dict[str, Schema]) -> Schema:
    schema = _object(kind, parts)
    schema["properties"] = {"op": {"const": kind.op, "type": "string"}, **schema["properties"]}
    return schema | {"required": ["op", *schema.get("required", ())], "additionalProperties": False}


def _row(code: int, fields: list[str], event: Schema) -> Schema:
    """The array that stands for an event. It may end with an object of the event's other fields."""
    values: list[Schema] = [{"const": code}]
    for name, _, kind in (field.partition(":") for field in fields):
        values += [{"type": "integer"}] * 2 if kind else [event["properties"][name]]
    return {
        "description": f"[code, {', '.join(fields)}]",
        "type": "array",
        "prefixItems": [*values, {"type": "object"}],
        "minItems": len(values),
        "maxItems": len(values) + 1,
    }


def _object(kind: Any, parts: dict[str, Schema]) -> Schema:
    """The schema of one class. Those of the classes inside it are added to `parts`."""
    schema = TypeAdapter(kind).json_schema(schema_generator=_Untitled)
    parts |= schema.pop("$defs", {})
    del schema["title"]
    for name, field in schema["properties"].items():
        if field.get("enum") == list(get_args(ErrorCode)):
            schema["properties"][name] = _ref("ErrorCode")
    return schema


def _any_of(names: Iterable[str]) -> Schema:
    return {"anyOf": [_ref(name) for name in names]}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
