"""Walks a world, and writes all that it finds as tables. The world is not changed."""

import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import chain, compress, count, repeat
from operator import is_
from typing import Any

import orjson

from actors.checkpoint import definitions
from actors.checkpoint.classes import RECIPES, declared_fields, left_out, name_of
from actors.checkpoint.format import FORMAT, CheckpointError, Table, pack, version
from actors.runtime.collector import collector_paused
from actors.world.world import World
from actors.zone.outbox import Outbox

_ABSENT = object()
_id = definitions.identity
_CONTAINERS = (tuple, frozenset, list, deque, set, dict)
# A table's objects then stay in the processor's cache from one column to the next.
_MAX_ROWS = 1024
# Beyond this, JSON's readers differ.
_MAX_EXACT = 2**52


def _most_references(values: list[object]) -> int:
    return max(map(sys.getrefcount, values))


def _count_for_one_owner() -> int:
    owner = [object()]
    return _most_references(list(owner))


_UNSHARED = _count_for_one_owner()


def save(world: World, outboxes: list[Outbox] | None = None) -> bytes:
    """JSON. What waits for a client is no part of it: those outboxes are added to `outboxes`."""
    with collector_paused():
        tables = _Writer(world, [] if outboxes is None else outboxes).tables()
        about = {"format": FORMAT, "version": version(), "levels": world.content.added_levels}
        return orjson.dumps({**about, "tables": tables})


class _Writer:
    """Loops are written with `map`, since a large world has millions of values."""

    def __init__(self, world: World, outboxes: list[Outbox]) -> None:
        self._outboxes = outboxes
        self._places = definitions.places(world.content)
        self._numbers = dict(zip(map(_id, (_ABSENT, None, False, True, world.content)), count()))
        # Each table keeps its rows alive, or a new value could take the `id` of a dead one.
        self._tables: list[tuple[Table, list[Any], str]] = []
        self._unfilled: list[tuple[Table, list[Any], str]] = []
        self._count = len(self._numbers)
        self._column([world], "the world")

    def tables(self) -> list[Table]:
        while self._unfilled:
            self._fill(*self._unfilled.pop())
        # In the order of the tables, in which a reader gives them out again.
        for _, rows, _ in self._tables:
            if isinstance(rows[0], Outbox):
                self._outboxes += rows
        return [table for table, _, _ in self._tables]

    def _column(self, cells: Iterable[object], where: str) -> list[int]:
        """Gives numbers to those that have none yet."""
        values = list(cells)
        if len(values) > 1 and all(map(is_, values, repeat(values[0]))):
            return [*self._column(values[:1], where), 0]
        if values and _most_references(values) <= _UNSHARED and len(set(map(type, values))) == 1:
            # None of them can be met again, so their numbers need not be kept.
            return [self._add(_type_name(values[0], where), values, where), 1][: len(values)]
        numbers, ids = self._numbers, list(map(_id, values))
        found: list[Any] = list(map(numbers.get, ids))
        if None in found:
            new = dict(compress(zip(ids, values, strict=True), map(is_, found, repeat(None))))
            for type_name, rows in self._by_type(new, where):
                numbers.update(zip(map(_id, rows), count(self._add(type_name, rows, where))))
            found = list(map(numbers.__getitem__, ids))
        return pack(found)

    def _by_type(self, new: dict[int, object], where: str) -> Iterator[tuple[str, list[object]]]:
        if known := list(filter(self._places.__contains__, new)):
            yield definitions.TYPE_NAME, list(map(new.pop, known))
        types = list(map(type, new.values()))
        for cls in dict.fromkeys(types):
            rows = list(compress(new.values(), map(is_, types, repeat(cls))))
            yield _type_name(rows[0], where), rows

    def _add(self, type_name: str, values: list[Any], where: str) -> int:
        """Returns the number of the first."""
        for first in range(0, len(values), _MAX_ROWS):
            rows = values[first : first + _MAX_ROWS]
            entry = {"type": type_name, "count": len(rows)}, rows, where
            self._tables.append(entry)
            self._unfilled.append(entry)
        self._count += len(values)
        return self._count - len(values)

    def _fill(self, table: Table, rows: list[Any], where: str) -> None:
        name, cls = table["type"], type(rows[0])
        if name == definitions.TYPE_NAME:
            holders, keys = zip(*map(self._places.__getitem__, map(_id, rows)), strict=True)
            table["fields"] = {"of": self._column(holders, name), "key": self._column(keys, name)}
        elif cls is str:
            table["values"] = rows
        elif cls is int and max(map(abs, rows)) < _MAX_EXACT:
            table["steps"] = pack(rows)
        elif cls is int or cls is float:
            exact = cls is float and math.isfinite(sum(rows))
            table["values"] = rows if exact else list(map(repr, rows))
        elif name == "type":
            table["values"] = [name_of(each) or each.__qualname__ for each in rows]
        elif issubclass(cls, Enum):
            table["values"] = [each.name for each in rows]
        elif not issubclass(cls, Outbox):
            table["fields"] = {
                field: self._column(cells, f"{name}.{field}")
                for field, cells in _fields(cls, rows).items()
            }
            if issubclass(cls, _CONTAINERS) and not hasattr(cls, "_fields"):
                self._fill_items(table, rows, where)

    def _fill_items(self, table: Table, rows: list[Any], where: str) -> None:
        cls, sizes = type(rows[0]), list(map(len, rows))
        table["sizes"], rows = pack(sizes), list(compress(rows, sizes))
        if issubclass(cls, dict):
            table["keys"] = self._column(chain.from_iterable(rows), where)
            rows = list(map(cls.values, rows))
        table["items"] = self._column(chain.from_iterable(rows), where)


def _type_name(value: object, where: str) -> str:
    cls: Any = type(value)
    name = "type" if isinstance(value, type) else name_of(cls)
    if name is None:
        raise CheckpointError(f"{where} holds a {cls.__qualname__}, which is not plain data")
    return name


def _fields(cls: type, rows: list[Any]) -> dict[str, Iterable[object]]:
    if recipe := RECIPES.get(cls):
        return {part: map(read, rows) for part, read in recipe.parts.items()}
    fields: dict[str, Iterable[object]] = {
        field: map(getattr, rows, repeat(field), repeat(_ABSENT)) for field in declared_fields(cls)
    }
    if hasattr(rows[0], "__dict__"):
        dicts: list[Any] = list(map(vars, rows))
        for field in dict.fromkeys(chain.from_iterable(dicts)):
            fields[field] = map(dict.get, dicts, repeat(field), repeat(_ABSENT))
    return fields | {field: repeat(None, len(rows)) for field in fields if left_out(cls, field)}
