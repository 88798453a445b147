"""The protocol as C# classes, for the client in sdk/csharp."""

import json
from collections.abc import Iterator
from textwrap import indent
from xml.sax.saxutils import escape

from protocol.schema import Schema, protocol_schema

_HEADER = """\
// Generated from the protocol's JSON Schema by `aggro schema --csharp`.
#nullable enable
using System;
using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Aggro.Protocol
"""
# A choice of words stays a string, since a newer server may add to it.
_PLAIN = {"integer": "long", "number": "double", "string": "string", "boolean": "bool"}
_VALUE_TYPES = ("long", "double", "bool", "Point")
_ANY = "JToken"
# The fields that a base class or the connection takes care of.
_INHERITED = {" : Command": ("op", "ref"), " : ServerEvent": ("ev",), "": ()}
_HAND_WRITTEN = ("Frame", "UnknownEvent")


def csharp_text() -> str:
    definitions = protocol_schema()["$defs"]
    classes = {
        name: schema
        for name, schema in definitions.items()
        if "properties" in schema and name not in _HAND_WRITTEN
    }
    parts = [
        _error_codes(definitions["ErrorCode"]["enum"]),
        _event_types(classes),
        *(_class(name, schema, definitions) for name, schema in classes.items()),
    ]
    return _HEADER + _block("\n".join(parts))


def _error_codes(codes: list[str]) -> str:
    lines = (f"public const string {_pascal(code)} = {json.dumps(code)};\n" for code in codes)
    return "public static class ErrorCodes\n" + _block("".join(lines))


def _event_types(classes: dict[str, Schema]) -> str:
    rows = (
        f"{json.dumps(ev)} => typeof({name}),\n"
        for name, schema in classes.items()
        for ev in _words(schema["properties"].get("ev", {}))
    )
    switch = _block("".join(rows) + "_ => typeof(UnknownEvent),\n").rstrip()
    method = f"public static Type Of(string? ev) => ev switch\n{switch};\n"
    return "internal static class EventTypes\n" + _block(method)


def _class(name: str, schema: Schema, definitions: dict[str, Schema]) -> str:
    fields = schema["properties"]
    base = " : Command" if "op" in fields else " : ServerEvent" if "ev" in fields else ""
    lines = [f"public override string Op => {json.dumps(op)};\n" for op in _words(fields.get("op"))]
    for field, value in fields.items():
        if field not in _INHERITED[base]:
            kind = _type(value, definitions)
            if field not in schema.get("required", ()) or kind == _ANY:
                kind = kind.removesuffix("?") + "?"
            member = _pascal(field) + ("Value" if _pascal(field) == name else "")
            declaration = f"public {kind} {member} {{ get; set; }}{_initial(kind)}"
            lines.append(f"[JsonProperty({json.dumps(field)})] {declaration}\n")
    summary = escape(" ".join(schema.get("description", "").split()))
    comment = f"/// <summary>{summary}</summary>\n" if summary else ""
    return f"{comment}public sealed class {name}{base}\n" + _block("".join(lines))


def _type(schema: Schema, definitions: dict[str, Schema]) -> str:
    match schema:
        case {"$ref": ref}:
            name: str = ref.rpartition("/")[2]
            is_class = "properties" in definitions[name]
            return name if is_class else _type(definitions[name], definitions)
        case {"anyOf": options}:
            given = [option for option in options if option.get("type") != "null"]
            kinds = {_type(option, definitions) for option in given}
            kind = kinds.pop() if len(kinds) == 1 else _ANY
            return kind if given == options else f"{kind}?"
        case {"prefixItems": items}:
            kinds = {_type(item, definitions) for item in items}
            if kinds == {"double"}:
                return "Point" if len(items) == 2 else "List<double>"
        case {"items": item}:
            return f"List<{_type(item, definitions)}>"
        case {"additionalProperties": dict(value)}:
            return f"Dictionary<string, {_type(value, definitions)}>"
        case {"type": str(plain)} if plain in _PLAIN:
            return _PLAIN[plain]
    return _ANY


def _initial(kind: str) -> str:
    if kind.endswith("?") or kind in _VALUE_TYPES:
        return ""
    return ' = "";' if kind == "string" else " = new();"


def _words(schema: Schema | None) -> Iterator[str]:
    if schema:
        yield from schema.get("enum") or [schema["const"]]


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _block(body: str) -> str:
    return f"{{\n{indent(body, '    ')}}}\n"
