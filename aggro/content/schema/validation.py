"""Checks a document against a schema. What fails is reported and set aside; the rest goes on."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from aggro.content.schema.cells import CellError, read_scalar
from aggro.content.schema.shapes import Shape, shape_of
from aggro.content.source.document import STAND_IN, Document, Route
from aggro.content.source.problems import ContentError, Problem
from protocol.codec import NOT_A_PAIR, plain_cause
from protocol.errors import quote, unknown

M = TypeVar("M", bound=BaseModel)

# For a unit's required keys, so that one which lacks them still has its references checked.
_STAND_INS: dict[str | int, str] = {"kind": "monster", "faction": STAND_IN}


def validate(document: Document, model: type[M]) -> M:
    """Raises only if some file could not be read at all, so that references cannot be judged."""
    while True:
        try:
            valid = model.model_validate(document.root)
        except ValidationError as error:
            _mend(document, shape_of(model), error.errors(include_url=False))
        else:
            if document.incomplete:
                raise ContentError(document.problems)
            return valid


def _mend(document: Document, shape: Shape, causes: list[ErrorDetails]) -> None:
    # A part in angle or square brackets is pydantic's label for a choice of types, or for a key.
    labels = ("<one>", "<list>", "<pools>", "<id>", "<skill>", "[key]")
    failures = [
        (tuple(s for n, s in enumerate(cause["loc"]) if not n or s not in labels), cause)
        for cause in causes
    ]
    if sum(_reread(document, shape, route, cause) for route, cause in failures):
        return
    for route, cause in failures:
        # A record that fails only because a bad part of it was set aside is not news.
        if not document.is_damaged(_failed_part(route, cause)):
            document.problems.append(_problem(document, shape, route, cause))
    # Each failure is either mended or removed, so that the rounds come to an end.
    doomed = []
    for route, cause in failures:
        if cause["type"] == "missing" and route[:1] == ("units",) and len(route) == 3:
            document.stand_in(route, _STAND_INS[route[2]])
        else:
            doomed.append(_failed_part(route, cause))
    document.set_aside(doomed)


def _failed_part(route: Route, cause: ErrorDetails) -> Route:
    return route[:-1] if cause["type"] == "missing" else route


def _reread(document: Document, shape: Shape, route: Route, cause: ErrorDetails) -> bool:
    """YAML takes `yes` and `35%` as words. Where no word belongs, read them as a cell would be."""
    given, wanted = cause["input"], shape.at(route)
    if not isinstance(given, str) or wanted is None or wanted.text or "[key]" in cause["loc"]:
        return False
    try:
        value = read_scalar(given, wanted, None if "," in given else ".")
    except CellError:
        return False
    return value != given and document.replace(route, value)


def _problem(document: Document, shape: Shape, route: Route, cause: ErrorDetails) -> Problem:
    if cause["type"] == "extra_forbidden":
        record = shape.at(route[:-1])
        message = unknown("key", str(route[-1]), record.keys if record else ())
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
