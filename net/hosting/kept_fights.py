"""`serve --keep-fights`: a clean stop writes the world, and the next start goes on from it.

The store stays the authority on characters and kills. The file is written only once the store has
all of them, and is used only once, and only if the store is still as it was left.
"""

import asyncio
import contextlib
import gzip
import logging
import os
import sqlite3
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import orjson
from pydantic import TypeAdapter

from actors.checkpoint.format import CheckpointError
from actors.checkpoint.reader import restore
from actors.checkpoint.writer import save
from actors.world.inputs import Inputs
from actors.world.reload import reload
from actors.world.world import World
from combat.definitions import Content
from combat.ticks import to_seconds
from net.auth.admission import Saved
from net.errors import cause_of
from net.hosting.characters import Visit
from net.hosting.reloader import ContentBundle
from net.storage.sqlite import Store
from net.storage.write_behind import WriteBehind
from protocol.errors import Refusal

logger = logging.getLogger("aggro.server")

FILE_NAME = "fights.checkpoint"
FORMAT, VERSION = "aggro-fights", 1

_FLUSH_SECONDS = 3


@dataclass(frozen=True)
class _About:
    """The file's first line. The second is the world."""

    format: str
    version: int
    content: str
    # With their resume keys.
    visits: dict[str, Visit]
    # What the store held: its last kill, and when each of these players was saved.
    last_kill: int
    saved_at: dict[str, float | None]


class KeptFights:
    def __init__(
        self, folder: Path, bundle: ContentBundle, build: Callable[[str], Content]
    ) -> None:
        """`build` compiles the content that the last server had."""
        self._path = folder / FILE_NAME
        self._bundle = bundle
        self._build = build
        self._visits: dict[str, Visit] | None = None

    def restore(self, store: Store) -> World | None:
        """None if there is no file, or if it has had to be set aside."""
        if not self._path.exists():
            return None
        try:
            about, data = self._read()
            _require_unchanged(store, about)
            world = self._world(about.content, data)
        except (CheckpointError, sqlite3.Error) as error:
            set_aside(self._path.parent, str(error))
            return None
        self._visits = about.visits
        return world

    def go_on(self, inputs: Inputs, visits: dict[str, Visit]) -> None:
        """Once the server is sure to start. Until then the file is kept for the next attempt."""
        world, seconds = inputs.world, to_seconds(inputs.world.content.linger_ticks)
        if not seconds:
            logger.warning("rules.linger_seconds is 0, so --keep-fights holds no player")
        if self._visits is None:
            return
        self._path.unlink()
        visits |= self._visits
        logger.info(
            "going on from tick %d; players held for %g s: %d",
            *(world.tick, seconds, len(world.players)),
        )
        for player in list(world.players.values()):
            if player.outbox is not None:
                inputs.disconnect(player.id)

    async def keep(self, inputs: Inputs, visits: dict[str, Visit], store: WriteBehind) -> None:
        """Once the world has stopped, and its characters have been saved."""
        world = inputs.world
        if not world.tick:
            return
        try:
            if not await store.flush(_FLUSH_SECONDS):
                raise CheckpointError("the store could not be written")
            saved_at = {name: _saved_at(await store.load(name)) for name in world.players}
            _, last_kill = await store.kills(0, 1)
            source = inputs.reloaded_source or self._bundle.source
            about = _About(FORMAT, VERSION, source, visits, last_kill, saved_at)
            inputs.checkpoint()
            await asyncio.to_thread(self._write, orjson.dumps(asdict(about)), save(world))
        except (CheckpointError, Refusal, OSError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else error
            logger.error("the fights cannot be kept in %s: %s", self._path, cause)
        else:
            logger.info("the fights are kept in %s, at tick %d", self._path, world.tick)

    def _write(self, about: bytes, world: bytes) -> None:
        draft = self._path.with_name(f"{FILE_NAME}.tmp")
        with open(draft, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(gzip.compress(b"%b\n%b\n" % (about, world), compresslevel=1))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)

    def _read(self) -> tuple[_About, bytes]:
        try:
            line, _, world = gzip.decompress(self._path.read_bytes()).partition(b"\n")
            fields = orjson.loads(line)
            if (found := (fields["format"], fields["version"])) != (FORMAT, VERSION):
                raise CheckpointError(f"it is {found[0]} {found[1]}; this aggro reads {VERSION}")
            return TypeAdapter(_About).validate_python(fields), world
        except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, LookupError, TypeError):
            raise CheckpointError("it is damaged") from None
        except OSError as error:
            raise CheckpointError(f"it cannot be read: {cause_of(error)}") from None

    def _world(self, source: str, data: bytes) -> World:
        if source == self._bundle.source:
            return restore(data, self._bundle.content)
        try:
            world = restore(data, self._build(source))
            changes = reload(world, self._bundle.content)
        except (ValueError, TypeError) as error:
            raise CheckpointError(f"the content that it had no longer loads:\n{error}") from None
        except Refusal as refusal:
            raise CheckpointError(f"the new content does not fit: {refusal.message}") from None
        logger.info("reloaded; monsters: %d added, %d removed, %d deferred", *changes)
        return world


def _saved_at(saved: Saved | None) -> float | None:
    return None if saved is None else saved.saved_at


def _require_unchanged(store: Store, about: _About) -> None:
    saved_at = {name: _saved_at(store.load(name)) for name in about.saved_at}
    if (store.kills(0, 1)[1], saved_at) != (about.last_kill, about.saved_at):
        raise CheckpointError("the store has changed since it was written")


def set_aside(folder: Path, reason: str) -> None:
    """Does nothing if there is no file."""
    path = folder / FILE_NAME
    aside = path.with_name(f"{FILE_NAME}.unused")
    with contextlib.suppress(FileNotFoundError):
        path.replace(aside)
        logger.warning(
            "the kept fights cannot be used, and are set aside as %s: %s. "
            "The world starts afresh, with all its characters and kills",
            *(aside, reason),
        )
