"""Both stores keep every field of a character, whichever fields it comes to have."""

import contextlib
import dataclasses
import itertools
import types
import typing

from pydantic import JsonValue, TypeAdapter

from actors.players.character import Character
from net.auth.admission import Saved
from net.cluster.character_store import CharacterRecord
from net.storage.sqlite import Store


def filled(kind, numbers):
    """A value of this type in which nothing is empty, and no two numbers or texts are alike."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind in (JsonValue, typing.Any, object):
        return {"list": [next(numbers), None, "文"]}
    if dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"):
        hints = typing.get_type_hints(kind)
        return kind(**{name: filled(hint, numbers) for name, hint in hints.items()})
    if origin in (types.UnionType, typing.Union):
        return filled(parts[0], numbers)
    if origin is typing.Literal:
        return parts[-1]
    if origin is dict:
        return {filled(parts[0], numbers): filled(parts[1], numbers)}
    if origin in (tuple, list, frozenset):
        return origin(filled(part, numbers) for part in parts if part is not ...)
    number = next(numbers)
    return {bool: True, int: number, float: number + 0.1, str: f"文{number}"}[kind]


SAVED = Saved(filled(Character, itertools.count(2)), 5.5, 4.5)


def test_sqlite_keeps_every_field(tmp_path):
    with contextlib.closing(Store(tmp_path / "store")) as store:
        store.write([SAVED], [], 1)
        assert store.load(SAVED.character.name) == SAVED


def test_a_clusters_record_keeps_every_field():
    records = TypeAdapter(CharacterRecord)
    assert records.validate_json(records.dump_json(CharacterRecord(SAVED))).saved == SAVED
