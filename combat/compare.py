"""Looks inside definitions: to list their parts, and to tell whether a reload has changed one."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import lru_cache, partial
from operator import is_
from typing import Any

from combat.formula import Formula


def parts_of(definition: object) -> Iterator[Any]:
    """The records in it, such as a tree's nodes and their effects, but not those it only names."""
    if isinstance(definition, tuple):
        for each in definition:
            yield from parts_of(each)
    elif is_dataclass(definition):
        yield definition
        for value in _contents(definition):
            yield from parts_of(value)


class _ByIdentity:
    def __init__(self, *values: object) -> None:
        self.values = values

    def __hash__(self) -> int:
        return hash(tuple(map(id, self.values)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and all(map(is_, self.values, other.values))


def same_definition(old: object, new: object) -> bool:
    """Whether they would act alike, down to the buffs, fields and units that they name."""
    return old is new or _remembered(_ByIdentity(old, new))


@lru_cache(maxsize=64)
def _remembered(pair: _ByIdentity) -> bool:
    """Thousands of units share a few definitions."""
    waiting, seen = [pair.values], set()
    while waiting:
        old, new = waiting.pop()
        if old is new or (id(old), id(new)) in seen:
            continue
        if type(old) is not type(new):
            return False
        before, after = _compared(old), _compared(new)
        if before is None or after is None:
            if old != new:
                return False
        elif len(before) != len(after):
            return False
        else:
            seen.add((id(old), id(new)))
            waiting += zip(before, after, strict=True)
    return True


def _compared(value: Any) -> list[Any] | None:
    """What it is made of, or None for a value that `==` can judge."""
    if isinstance(value, Formula):
        return [value.text, value.words.skill_level]
    if isinstance(value, partial):
        return [value.func, value.keywords]
    if isinstance(value, tuple):
        return [*value]
    if isinstance(value, Mapping):
        return [*value, *value.values()]
    if is_dataclass(value):
        return [*_contents(value), getattr(value, "definition", None)]
    return None


def _contents(record: Any) -> list[Any]:
    return [getattr(record, each.name) for each in fields(record) if each.compare]
