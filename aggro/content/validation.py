"""Checks a document against a schema, and turns pydantic's errors into problems with a place."""

from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from aggro.content.document import Document
from aggro.content.fields import keys_of
from aggro.content.problems import ContentError, Problem
from protocol.codec import NOT_A_PAIR, plain_cause
from protocol.errors import quote, unknown

M = TypeVar("M", bound=BaseModel)


def validate(document: Document, model: type[M]) -> M:
    try:
        return model.model_validate(document.root)
    except ValidationError as error:
        causes = error.errors(include_url=False)
        raise ContentError(_problem(document, model, cause) for cause in causes) from None


def _problem(document: Document, model: type[BaseModel], cause: ErrorDetails) -> Problem:
    # A part in angle or square brackets is pydantic's label for a choice of types, or for a key.
    route = tuple(step for step in cause["loc"] if not str(step).startswith(("<", "[key]")))
    if cause["type"] == "extra_forbidden":
        message = unknown("key", str(route[-1]), _keys_at(model, route[:-1]))
        return document.problem(route[:-1], message)._replace(place=document.place(route))
    if cause["type"] == "missing":
        if isinstance(route[-1], int):
            return document.problem(route[:-1], NOT_A_PAIR)
        return document.problem(route[:-1], f"needs the key {route[-1]!r}")
    given = cause["input"]
    if isinstance(given, dict | list):
        return document.problem(route, plain_cause(cause))
    shown = "empty" if given is None else quote(given) if isinstance(given, str) else repr(given)
    return document.problem(route, f"{plain_cause(cause)}, but is {shown}")


def _keys_at(model: type[BaseModel], route: tuple[str | int, ...]) -> list[str]:
    """The keys of the record that `route` leads to."""
    steps = iter(route)
    for step in steps:
        found = _record_within(model.model_fields[str(step)].annotation)
        if found is None:
            return []
        model, containers = found
        for _ in range(containers):
            next(steps, None)
    return keys_of(model)


def _record_within(annotation: Any) -> tuple[type[BaseModel], int] | None:
    """The record type in an annotation, and the number of lists and mappings around it."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation, 0
    is_container = getattr(annotation, "__origin__", None) in (list, dict)
    for argument in get_args(annotation):
        if found := _record_within(argument):
            return found[0], found[1] + is_container
    return None
