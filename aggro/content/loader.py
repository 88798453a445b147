"""Loads content from one YAML file, or from a folder of them merged."""

from pathlib import Path

from aggro.content.compiler import Compiler
from aggro.content.document import Document, Mapping
from aggro.content.problems import ContentError, Place, Problem
from aggro.content.schema import ContentFile
from aggro.content.validation import validate
from aggro.content.yaml_reader import read_yaml
from aggro.extensions import Extensions
from combat.definitions import Content
from protocol.errors import quote


def load_content(path: Path, extensions: Extensions | None = None) -> Content:
    document = Document(str(path), read_sections(path))
    return Compiler(document, validate(document, ContentFile), extensions or Extensions()).finish()


def read_sections(path: Path) -> Mapping:
    if not path.is_dir():
        return read_yaml(path)
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in (".yaml", ".yml")
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    if not files:
        raise ContentError([Problem(Place(str(path)), "this folder has no .yaml files")])
    merged, problems = Mapping(), []
    for file in files:
        try:
            merged = merge(merged, read_yaml(file))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(problems)
    return merged


def merge(first: Mapping, second: Mapping, *, override_rules: bool = False) -> Mapping:
    """The sections of both. An id in both is an error, and so is a rule, unless it may override."""
    problems: list[Problem] = []

    def combine(old: Mapping, new: Mapping, route: tuple[str, ...]) -> Mapping:
        both = Mapping()
        both.update(old)
        both.places.update(old.places)
        for key, value in new.items():
            here, place, existing = (*route, key), new.places[key], old.get(key)
            opens = not route or here == ("rules", "hate")
            if opens and isinstance(existing, Mapping) and isinstance(value, Mapping):
                both[key] = combine(existing, value, here)
            elif key not in old or (opens and existing is None):
                both.put(key, value, place)
            elif (opens and value is None) or (here == ("format",) and value == existing):
                continue
            elif override_rules and route[:1] == ("rules",):
                both.put(key, value, place)
            else:
                message = f"{quote('.'.join(here))} is defined twice; the first is at "
                problems.append(Problem(place, message + str(old.places[key])))
        return both

    merged = combine(first, second, ())
    if problems:
        raise ContentError(problems)
    return merged
