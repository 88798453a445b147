"""Makes a world from a checkpoint's tables. No constructor runs, so nothing happens meanwhile."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import chain, compress, islice, repeat
from typing import Any

import orjson

from actors.checkpoint import definitions, format
from actors.checkpoint.classes import RECIPES, class_named, declared_fields, left_out, unsaved
from actors.checkpoint.format import ABSENT, FORMAT, NONE, WORLD, CheckpointError, Table, unpack
from actors.runtime.collector import collector_paused
from actors.world.world import World
from actors.zone.outbox import Outbox
from combat.definitions import Content

# A world of 100,000 monsters has about five million.
_MAX_VALUES = 100_000_000
_UNMADE = object()


def restore(data: bytes, content: Content, outboxes: Iterable[Outbox] = ()) -> World:
    """`content` is what the world had. Each connected player gets a new outbox, or its old one."""
    try:
        with collector_paused():
            checkpoint = orjson.loads(data)
            tables = _upgraded_tables(checkpoint)
            for skill, level in checkpoint["levels"]:
                content.skill_at(skill, level)
            world = _Reader(content, iter(outboxes)).read(tables)
    except CheckpointError:
        raise
    except Exception as error:
        raise CheckpointError(f"it is damaged: {error!r}") from error
    if not isinstance(world, World):
        raise CheckpointError("it holds no world")
    return world


def _upgraded_tables(checkpoint: dict[str, Any]) -> list[Table]:
    if checkpoint["format"] != FORMAT:
        raise CheckpointError("it is not a checkpoint")
    found, known = checkpoint["version"], format.version()
    if not 1 <= found <= known:
        raise CheckpointError(f"it is in version {found}; this aggro reads up to {known}")
    tables: list[Table] = checkpoint["tables"]
    for upgrade in chain.from_iterable(format.UPGRADES[found - 1 :]):
        upgrade(tables)
    if sum(abs(table["count"]) for table in tables) > _MAX_VALUES:
        raise CheckpointError(f"it holds more than {_MAX_VALUES} values")
    return tables


class _Reader:
    """Objects refer to each other in cycles, so all are made empty first, and filled afterwards."""

    def __init__(self, content: Content, outboxes: Iterator[Outbox]) -> None:
        self._outboxes = outboxes
        self._values: list[Any] = [None, None, False, True, content]
        # What cannot be made empty, such as a tuple: how it is made, and its parts' numbers.
        self._unmade: dict[int, tuple[Callable[..., object], Sequence[int]]] = {}
        self._unfilled: list[tuple[Table, type, slice]] = []

    def read(self, tables: list[Table]) -> object:
        for table in tables:
            self._begin(table)
        for number in reversed(list(self._unmade)):
            self._make(number)
        filled = [(table, cls, self._values[rows]) for table, cls, rows in self._unfilled]
        for table, cls, rows in filled:
            if cls not in RECIPES:
                self._fill_fields(table, cls, rows)
        # Only now, since a key's hash may depend on its fields.
        for table, cls, rows in filled:
            if table.get("items"):
                self._fill_items(table, cls, rows)
        for _, cls, rows in filled:
            if hasattr(cls, "restored"):
                _run(map(cls.restored, rows))
        return self._values[WORLD]

    def _begin(self, table: Table) -> None:
        values, count, first = self._values, table["count"], len(self._values)
        if table["type"] == definitions.TYPE_NAME:
            return self._put_off(definitions.part_of, _rows(table, ("of", "key")))
        cls: Any = class_named(table["type"])
        if "values" in table:
            values += map(_parser(cls), table["values"])
        elif "steps" in table:
            values += unpack(table["steps"], count)
        elif issubclass(cls, Outbox):
            values += islice(chain(self._outboxes, iter(cls, None)), count)
        elif cls is tuple or cls is frozenset:
            sizes = unpack(table["sizes"], count)
            items = iter(unpack(table["items"], sum(sizes)))
            self._put_off(partial(_gather, cls), [list(islice(items, size)) for size in sizes])
        elif issubclass(cls, tuple):
            self._put_off(partial(_gather, cls), _rows(table, declared_fields(cls)))
        else:
            if cls in RECIPES:
                self._put_off(RECIPES[cls].make, _rows(table, tuple(RECIPES[cls].parts)))
            else:
                values += map(cls.__new__, repeat(cls, count))
            self._unfilled.append((table, cls, slice(first, first + count)))
        if len(values) != first + count:
            raise CheckpointError(f"a table of {table['type']} has the wrong length")
        return None

    def _put_off(self, make: Callable[..., object], rows: Sequence[Sequence[int]]) -> None:
        self._unmade.update(enumerate(zip(repeat(make), rows), len(self._values)))
        self._values += repeat(_UNMADE, len(rows))

    def _make(self, number: int) -> object:
        values = self._values
        if values[number] is _UNMADE:
            make, parts = self._unmade.pop(number)
            values[number] = make(
                *[self._make(part) if values[part] is _UNMADE else values[part] for part in parts]
            )
        return values[number]

    def _fill_fields(self, table: Table, cls: type, rows: list[Any]) -> None:
        # So a cache that a later release adds needs no upgrade.
        table["fields"] |= dict.fromkeys(unsaved(cls), [NONE, 0][: len(rows)])
        _require_fields(table, declared_fields(cls), more=hasattr(rows[0], "__dict__"))
        for field, column in table["fields"].items():
            numbers = unpack(column, len(rows))
            owners: Iterable[object] = rows
            if ABSENT in numbers:
                owners, numbers = compress(rows, numbers), list(filter(None, numbers))
            cells: Iterable[object] = map(self._values.__getitem__, numbers)
            if empty := left_out(cls, field):
                cells = [empty() for _ in numbers]
            _run(map(object.__setattr__, owners, repeat(sys.intern(field)), cells))

    def _fill_items(self, table: Table, cls: type, rows: list[Any]) -> None:
        sizes, value = unpack(table["sizes"], len(rows)), self._values.__getitem__
        items: Iterator[object] = map(value, unpack(table["items"], sum(sizes)))
        if issubclass(cls, dict):
            items = zip(map(value, unpack(table["keys"], sum(sizes))), items, strict=True)
        fill = next(fill for base, fill in _FILLERS.items() if issubclass(cls, base))
        _run(map(fill, rows, map(islice, repeat(items), sizes)))


_FILLERS: dict[type, Callable[..., object]] = {
    dict: dict.update,
    list: list.extend,
    set: set.update,
    deque: deque.extend,
}


def _parser(cls: type) -> Callable[[Any], object]:
    if issubclass(cls, Enum):
        return cls.__getitem__
    parsers: dict[type, Callable[[Any], object]] = {
        int: int,
        float: float,
        str: sys.intern,
        type: class_named,
    }
    return parsers[cls]


def _gather(cls: Any, *items: object) -> object:
    return frozenset(items) if cls is frozenset else tuple.__new__(cls, items)


def _rows(table: Table, fields: tuple[str, ...]) -> list[tuple[int, ...]]:
    _require_fields(table, fields, more=False)
    columns = [unpack(table["fields"][field], table["count"]) for field in fields]
    return list(zip(*columns, strict=True)) if columns else [()] * table["count"]


def _require_fields(table: Table, declared: tuple[str, ...], *, more: bool) -> None:
    """With `more`, the class's objects may have attributes that it does not declare."""
    for field in declared:
        if field not in table["fields"]:
            raise CheckpointError(f"its {table['type']} lacks the field {field}")
    for field in table["fields"]:
        if field not in declared and (not more or field.startswith("__")):
            raise CheckpointError(f"its {table['type']} has an unknown field {field}")


def _run(work: Iterable[object]) -> None:
    deque(work, maxlen=0)
