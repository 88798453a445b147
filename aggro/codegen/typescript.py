"""The protocol for client programmers: as a JSON Schema file, and as TypeScript declarations."""

import json

import orjson

from protocol.schema import Schema, protocol_schema

_HEADER = "// Generated from the protocol's JSON Schema by `aggro schema --typescript`.\n"
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def schema_text() -> str:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(protocol_schema(), option=options).decode()


def typescript_text() -> str:
    definitions = protocol_schema()["$defs"]
    return "\n".join([_HEADER, *(_declaration(*each) for each in definitions.items())])


def _declaration(name: str, schema: Schema) -> str:
    comment = (
        f"/** {' '.join(schema['description'].split())} */\n" if "description" in schema else ""
    )
    if "properties" not in schema:
        choices = "".join(f"\n  | {choice}" for choice in _choices(schema))
        return f"{comment}export type {name} ={choices};\n"
    required = schema.get("required", ())
    fields = "".join(
        f"  {field}{'' if field in required else '?'}: {_type(value)};\n"
        for field, value in schema["properties"].items()
    )
    return f"{comment}export interface {name} {{\n{fields}}}\n"


def _type(schema: Schema) -> str:
    return " | ".join(_choices(schema))


def _choices(schema: Schema) -> list[str]:
    match schema:
        case {"$ref": ref}:
            return [ref.rpartition("/")[2]]
        case {"anyOf": options}:
            return list(dict.fromkeys(choice for each in options for choice in _choices(each)))
        case {"const": value}:
            return [json.dumps(value)]
        case {"enum": values}:
            return [json.dumps(value) for value in values]
        case {"prefixItems": items}:
            least = schema["minItems"]
            members = [_type(item) + "?" * (index >= least) for index, item in enumerate(items)]
            members += [f"...Array<{_type(schema['items'])}>"] if "items" in schema else []
            return [f"[{', '.join(members)}]"]
        case {"items": item}:
            return [f"Array<{_type(item)}>"]
        case {"additionalProperties": dict(value)}:
            return [f"Record<string, {_type(value)}>"]
        case {"type": "object"}:
            return ["object"]
        case {"type": "null"}:
            return ["null"]
        case {"type": plain} if plain in _PLAIN:
            return [_PLAIN[plain]]
    if not schema.keys() - {"default"}:
        return ["unknown"]
    raise ValueError(f"no TypeScript is known for the schema {schema}")
