"""What kind of value belongs at each place in content, read off its JSON Schema."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

from pydantic import BaseModel

from combat.stats import DEFAULT_STATS

Json = dict[str, Any]

_PERCENT_KEYS = ("chance", "below", "falloff", "resurrect", "redirect_hate")
_PERCENT_STATS = ("crit_chance", "crit_damage", "block_chance", "lifesteal")
# Mappings whose keys are the ids of another section.
KEYED_BY = {"stats": "stats", "growth": "stats", "grants": "stats", "skill_levels": "skills"}


class Shape:
    """Every form that one value may take."""

    def __init__(
        self, schema: Json, definitions: Json, *, percent: bool = False, key: str = ""
    ) -> None:
        self.percent = percent
        self.key = key
        self._definitions = definitions
        self._forms = self._flatten(schema)
        self._children: dict[str | int, Shape | None] = {}
        self.types = {kind for form in self._forms for kind in _types(form)}
        self.words = [word for form in self._forms for word in _words(form)]
        self.formula = any(form.get("format") == "formula" for form in self._forms)
        # A number, which may also be written as a formula.
        self.calculated = any(form.get("format") == "number-formula" for form in self._forms)
        self.text = not self.calculated and any(
            "string" in _types(form) and not _words(form) for form in self._forms
        )
        self.pair = any("prefixItems" in form for form in self._forms)
        self.only_true = any(form.get("const") is True for form in self._forms)
        self.anything = not self.types

    @cached_property
    def keys(self) -> list[str]:
        return [key for form in self._forms for key in form.get("properties", ())]

    def child(self, step: str | int) -> Shape | None:
        step = 0 if isinstance(step, int) else step
        if step not in self._children:
            self._children[step] = self._find_child(step)
        return self._children[step]

    def at(self, route: tuple[str | int, ...]) -> Shape | None:
        shape: Shape | None = self
        for step in route:
            shape = shape and shape.child(step)
        return shape

    def _find_child(self, step: str | int) -> Shape | None:
        if self.anything:
            return self
        for form in self._forms:
            percent = self.percent
            if isinstance(step, int):
                schema = form.get("items") or form.get("prefixItems", [None])[0]
            elif (schema := form.get("properties", {}).get(step)) is not None:
                percent = "percent" in step or step in _PERCENT_KEYS
            else:
                schema = form.get("additionalProperties")
                # Only the game knows whether one of its own stats is a percentage.
                percent = KEYED_BY.get(self.key) == "stats" and (
                    step not in DEFAULT_STATS or step in _PERCENT_STATS or "percent" in step
                )
            if schema:
                schema = {} if schema is True else schema
                return Shape(schema, self._definitions, percent=percent, key=str(step))
        return None

    def _flatten(self, schema: Json) -> list[Json]:
        if "$ref" in schema:
            return self._flatten(self._definitions[schema["$ref"].rpartition("/")[2]])
        choices = schema.get("anyOf") or schema.get("oneOf")
        return [form for each in choices for form in self._flatten(each)] if choices else [schema]


def _types(form: Json) -> list[str]:
    kinds = form.get("type", [])
    return [kinds] if isinstance(kinds, str) else kinds


def _words(form: Json) -> list[str]:
    return [word for word in form.get("enum", [form.get("const")]) if isinstance(word, str)]


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    schema = model.model_json_schema()
    return Shape(schema, schema["$defs"])
