"""What the writer and the reader of a checkpoint agree on, and how an older one is upgraded.

Every value in a world has a number. Values of one type make a *table*, which has a *column* of
numbers for each field. So the work is done a column at a time, and monsters that are all alike
take almost no room.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, repeat
from operator import sub
from typing import Any

Table = dict[str, Any]
Upgrade = Callable[[list[Table]], None]

FORMAT = "aggro-world"

# The numbers of the values that are in no table. ABSENT is for an attribute that is not set.
ABSENT, NONE, FALSE, TRUE, CONTENT, WORLD = range(6)


class CheckpointError(Exception):
    """A world cannot be saved, or a checkpoint cannot be read."""


def pack(numbers: Sequence[int]) -> list[int]:
    """The first number, and then each difference. The last difference is not repeated."""
    steps = list(map(sub, numbers, chain([0], numbers)))
    return steps[:2] if len(steps) > 2 and steps[1:].count(steps[1]) == len(steps) - 1 else steps


def unpack(column: list[int], count: int) -> list[int]:
    if len(column) > count or (count and not column):
        raise CheckpointError("a column has the wrong length")
    rest = repeat(column[-1], count - len(column)) if column else ()
    return list(accumulate(chain(column, rest)))


def _tables_of(tables: list[Table], type_name: str) -> Iterator[Table]:
    return (table for table in tables if table["type"] == type_name)


def add_field(type_name: str, field: str, value: float | str | type | None) -> Upgrade:
    """`value` is what older objects get: a plain value, or `list`, `dict`, `set` or `tuple`."""

    def upgrade(tables: list[Table]) -> None:
        for table in list(_tables_of(tables, type_name)):
            count, first = table["count"], WORLD + sum(each["count"] for each in tables)
            if isinstance(value, type):
                empty = {"sizes": [0, 0][:count], "keys": [], "items": []}
                tables.append({"type": value.__name__, "count": count, "fields": {}, **empty})
                column = [first, 1]
            elif value is None or isinstance(value, bool):
                column = [{None: NONE, False: FALSE, True: TRUE}[value], 0]
            else:
                tables.append({"type": type(value).__name__, "count": 1, "values": [value]})
                column = [first, 0]
            table["fields"][field] = column[:count]

    return upgrade


def rename_field(type_name: str, old: str, new: str | None) -> Upgrade:
    """A new name of None drops the field."""

    def upgrade(tables: list[Table]) -> None:
        for table in _tables_of(tables, type_name):
            column = table["fields"].pop(old, None)
            if new is not None and column is not None:
                table["fields"][new] = column

    return upgrade


def rename_class(old: str, new: str) -> Upgrade:
    """For one that has moved to another module, too."""

    def upgrade(tables: list[Table]) -> None:
        for table in _tables_of(tables, old):
            table["type"] = new
        for table in _tables_of(tables, "type"):
            table["values"] = [new if name == old else name for name in table["values"]]

    return upgrade


# Each entry takes a checkpoint from one version to the next. Add to the end, and change none.
UPGRADES: list[list[Upgrade]] = [
    [
        rename_field("actors.monsters.hate.Hate", "_sighted_tick", "_run_tick"),
        rename_field("actors.monsters.hate.Hate", "_sighted_turn", "_run_turn"),
    ],
]


def version() -> int:
    return len(UPGRADES) + 1
