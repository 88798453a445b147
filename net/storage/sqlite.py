"""Characters and the kill feed in SQLite. Every call blocks, so none is made on the event loop."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from pydantic import TypeAdapter

from actors.players.character import Character
from actors.units.kill_credit import Kill
from net.auth.admission import Saved
from net.errors import StartError

STORE_NAME = "store.sqlite3"

_APPLICATION_ID = int.from_bytes(b"aggr")
# The schema's version is the number of these that have run. Add to the end, and change none.
_MIGRATIONS = (
    (
        """CREATE TABLE characters (
            name TEXT PRIMARY KEY, unit TEXT NOT NULL, level INTEGER, equipment TEXT, skills TEXT,
            zone TEXT NOT NULL, x REAL NOT NULL, y REAL NOT NULL, health REAL NOT NULL,
            mana REAL NOT NULL, cooldowns TEXT NOT NULL, saved_at REAL NOT NULL,
            refitted_at REAL NOT NULL
        )""",
        # AUTOINCREMENT, so that a cursor is never used twice, even once the feed is trimmed.
        "CREATE TABLE kills (cursor INTEGER PRIMARY KEY AUTOINCREMENT, kill TEXT NOT NULL)",
    ),
    # Every field of a character that has no column, as JSON. A new one needs only a default.
    ("ALTER TABLE characters ADD COLUMN rest TEXT NOT NULL DEFAULT '{}'",),
)
_CHARACTER = TypeAdapter(Character)
_LOCK_WAIT_SECONDS = 2


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._db = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
        except sqlite3.Error as error:
            raise StartError(f"cannot open the store {path}: {error}") from None
        try:
            self._migrate()
            self._db.execute("PRAGMA journal_mode = WAL")
            # A backend that has seen a kill must find its cursor again after a power cut.
            self._db.execute("PRAGMA synchronous = FULL")
        except sqlite3.Error as error:
            self._db.close()
            raise StartError(f"cannot open the store {path}: {error}") from None

    def close(self) -> None:
        self._db.close()

    def load(self, name: str) -> Saved | None:
        row = self._db.execute("SELECT * FROM characters WHERE name = ?", (name,)).fetchone()
        return None if row is None else _from_row(*row)

    def characters(self) -> Iterator[Saved]:
        return (_from_row(*row) for row in self._db.execute("SELECT * FROM characters"))

    def count_characters(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM characters").fetchone()[0])

    def count_kills(self, after: int) -> int:
        query = "SELECT count(*) FROM kills WHERE cursor > ?"
        return int(self._db.execute(query, (after,)).fetchone()[0])

    def last_saved_at(self) -> float:
        query = "SELECT coalesce(max(max(saved_at, refitted_at)), 0) FROM characters"
        return float(self._db.execute(query).fetchone()[0])

    def check(self) -> None:
        """Read every page of the characters. What it raises for a damaged one `is_damage`."""
        (verdict,) = self._db.execute("PRAGMA quick_check(characters)").fetchone()
        if verdict != "ok":
            raise ValueError(" ".join(verdict.splitlines()[:2]))

    def write(self, characters: list[Saved], kills: list[Kill], max_kills: int) -> None:
        with self._db as db:
            db.executemany(
                "REPLACE INTO characters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                map(_to_row, characters),
            )
            if kills:
                db.executemany("INSERT INTO kills (kill) VALUES (?)", [(_json(k),) for k in kills])
                db.execute(
                    "DELETE FROM kills WHERE cursor <= (SELECT max(cursor) FROM kills) - ?",
                    (max_kills,),
                )

    def kills(self, after: int, limit: int) -> tuple[list[Kill], int]:
        """The kills after a cursor, and the last cursor that there is."""
        rows = self._db.execute(
            "SELECT cursor, kill FROM kills WHERE cursor > ? ORDER BY cursor LIMIT ?",
            (after, limit),
        ).fetchall()
        (last,) = self._db.execute("SELECT coalesce(max(cursor), 0) FROM kills").fetchone()
        return [{"cursor": cursor, **orjson.loads(kill)} for cursor, kill in rows], last

    def _migrate(self) -> None:
        if self._version() == len(_MIGRATIONS):
            return
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            for statements in _MIGRATIONS[self._version() :]:
                for statement in statements:
                    db.execute(statement)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def _version(self) -> int:
        version, owner, tables = self._db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it is another program's database")
        if version > len(_MIGRATIONS):
            raise sqlite3.DatabaseError(
                f"a newer aggro wrote it, in schema {version}; this one knows {len(_MIGRATIONS)}"
            )
        return int(version)


def is_damage(error: Exception) -> bool:
    """Unlike a full disk or a lock, it will not pass by itself."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, ValueError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _json(value: object) -> str | None:
    return None if value is None else orjson.dumps(value).decode()


def _parsed(text: str | None) -> Any:
    return None if text is None else orjson.loads(text)


def _to_row(saved: Saved) -> tuple[object, ...]:
    rest = _CHARACTER.dump_python(saved.character, mode="json")
    take, take_chosen = rest.pop, rest["loadout"].pop
    columns = (
        *(take("name"), take_chosen("unit"), take_chosen("level")),
        *(_json(take_chosen("equipment")), _json(take_chosen("skills"))),
        *(take("zone"), *take("at"), take("health"), take("mana"), _json(take("cooldowns"))),
    )
    return *columns, saved.saved_at, saved.refitted_at, _json(rest)


def _from_row(name: str, unit: str, level: int | None, *columns: Any) -> Saved:
    equipment, skills, zone, x, y, health, mana, cooldowns, saved_at, refitted_at, rest = columns
    chosen = {"level": level, "equipment": _parsed(equipment), "skills": _parsed(skills)}
    fields = orjson.loads(rest)
    fields["loadout"] = {**fields.get("loadout", {}), "unit": unit, **chosen}
    fields |= {"name": name, "zone": zone, "at": (x, y), "health": health, "mana": mana}
    fields["cooldowns"] = orjson.loads(cooldowns)
    return Saved(_CHARACTER.validate_python(fields), saved_at, refitted_at)
