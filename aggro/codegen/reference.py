"""JSON Schema and the reference page, both made from the definitions that validate content."""

from collections.abc import Iterator
from typing import Any

import orjson
from pydantic import BaseModel

from aggro.content.schema.world import ContentFile
from aggro.sim.schema import ScenarioFile
from combat.stats import DEFAULT_STATS

Json = dict[str, Any]

FORMATS: dict[str, type[BaseModel]] = {"content": ContentFile, "scenario": ScenarioFile}

# A record that repeats another's keys shows only its own.
_BASES = {
    "Spawn": "Unit",
    "ListedSpawn": "Spawn",
    "SceneSpawn": "Spawn",
    "ScenarioFile": "ContentFile",
}
_TYPE_NAMES = {"integer": "whole number", "boolean": "true or false", "string": "text"}


def json_schema(name: str) -> Json:
    schema = FORMATS[name].model_json_schema()
    for record in (schema, *schema["$defs"].values()):
        if not record.get("required"):
            # `beasts:` with nothing after it is an empty record.
            record["type"] = ["object", "null"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def markdown() -> str:
    content, scenario = (model.model_json_schema() for model in FORMATS.values())
    records = {"ContentFile": content, "ScenarioFile": scenario, **scenario["$defs"]}
    stats = ", ".join(f"`{stat}`" + (f" ({n:g})" if n else "") for stat, n in DEFAULT_STATS.items())
    lines = [
        "# Reference\n",
        "Every key of content and scenarios. `aggro schema --markdown` writes this page from the",
        "definitions that validate them. H and N numbers are [rules](rules.md). *By level* means",
        "that a list gives [a value for each skill level](skills.md#skill-levels).\n",
        f"The built-in stats start at 0 unless shown: {stats}.",
    ]
    for name in _in_reading_order(records, ["ContentFile", "ScenarioFile"], set()):
        record, base = records[name], _BASES.get(name)
        inherited = records[base]["properties"] if base else {}
        more = f" It also has the keys of {_link(base)}." if base else ""
        lines += [f"\n## {name}\n", " ".join(record["description"].split()) + more + "\n"]
        lines += ["| key | value | default | meaning |", "|---|---|---|---|"]
        for key, field in record["properties"].items():
            if key not in inherited:
                default = "required" if key in record.get("required", ()) else _default(field)
                lines.append(f"| `{key}` | {_kind(field)} | {default} | {field['description']} |")
    return "\n".join(lines) + "\n"


def _in_reading_order(records: Json, names: list[str], seen: set[str]) -> Iterator[str]:
    for name in names:
        if name not in seen:
            seen.add(name)
            yield name
            yield from _in_reading_order(
                records, list(_references(records[name]["properties"])), seen
            )


def _references(part: object) -> Iterator[str]:
    if isinstance(part, dict) and "$ref" in part:
        yield part["$ref"].rpartition("/")[2]
    elif isinstance(part, dict | list):
        for each in part.values() if isinstance(part, dict) else part:
            yield from _references(each)


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def _default(field: Json) -> str:
    default = field.get("default")
    return "" if default is None or isinstance(default, dict) else _literal(default)


def _literal(value: object) -> str:
    return f"`{value if isinstance(value, str) else orjson.dumps(value).decode()}`"


def _kind(field: Json) -> str:
    if "$ref" in field:
        return _link(next(_references(field)))
    if choices := [
        c for c in field.get("anyOf") or field.get("oneOf", ()) if c.get("type") != "null"
    ]:
        kinds = [_kind(choice) for choice in choices]
        if kinds[1:] == [f"list of {kinds[0]}"] and kinds[0] != "id":
            return f"{kinds[0]}, by level"
        return " or ".join(kinds)
    if "enum" in field or "const" in field:
        return ", ".join(map(_literal, field.get("enum") or [field["const"]]))
    kind = field.get("type", "any JSON")
    if isinstance(kind, list):
        return str(field.get("format", "id"))
    if kind == "array":
        return "`[x, y]`" if "prefixItems" in field else f"list of {_kind(field['items'])}"
    if kind == "object":
        values = field["additionalProperties"]
        return "mapping" if values is True else f"mapping of {_kind(values)}"
    return _TYPE_NAMES.get(kind, str(kind))
