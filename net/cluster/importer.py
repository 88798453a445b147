"""Copies a single process's store into a cluster. It overwrites nothing, and can be run again."""

import asyncio
import itertools
import time
from collections.abc import Callable
from typing import NamedTuple

from net.auth.admission import Saved
from net.cluster.broker import Broker
from net.cluster.character_store import CharacterRecord, CharacterStore
from net.cluster.kill_stream import KillStream, pack
from net.storage.sqlite import Store

_CHARACTERS_AT_ONCE = 100
_KILLS_AT_ONCE = 500
_REPORT_SECONDS = 2


class Imported(NamedTuple):
    characters: int
    # Those whose names the cluster has already.
    passed_over: int
    # None if the cluster has kills of its own, after which older cursors cannot go.
    kills: int | None


class _Progress:
    def __init__(self, what: str, total: int, report: Callable[[str], None]) -> None:
        self.done = 0
        self._what = what
        self._total = total
        self._report = report
        self._next_report = 0.0

    def add(self, count: int) -> None:
        self.done += count
        if self.done < self._total and time.monotonic() >= self._next_report:
            self._next_report = time.monotonic() + _REPORT_SECONDS
            self._report(f"importing: {self.done:,} of {self._total:,} {self._what}")


async def import_store(
    broker: Broker, store: Store, max_kills: int, report: Callable[[str], None] = lambda line: None
) -> Imported:
    """`report` is told of the progress every few seconds."""
    characters, all_saved, added = CharacterStore(broker), store.characters(), 0
    progress = _Progress("characters", store.count_characters(), report)
    while batch := list(itertools.islice(all_saved, _CHARACTERS_AT_ONCE)):
        added += sum(await asyncio.gather(*(_add(characters, saved) for saved in batch)))
        progress.add(len(batch))
    kills = await _import_kills(KillStream(broker), store, max_kills, report)
    return Imported(added, progress.done - added, kills)


async def _add(characters: CharacterStore, saved: Saved) -> bool:
    name, record = saved.character.name, CharacterRecord(saved)
    if await characters.swap(name, record, 0):
        return True
    known, revision = await characters.read(name)
    free = known is None or (known.saved.character.guest and known.holder is None)
    return free and await characters.swap(name, record, revision) is not None


async def _import_kills(
    stream: KillStream, store: Store, max_kills: int, report: Callable[[str], None]
) -> int | None:
    await stream.open(max_kills, resize=False)
    _, cursor = await stream.read(0, 1)
    if not stream.is_imported(cursor):
        return None
    progress = _Progress("kills", store.count_kills(cursor), report)
    while kills := store.kills(cursor, _KILLS_AT_ONCE)[0]:
        packed, count = pack(kills)
        await stream.publish(packed)
        cursor = kills[count - 1]["cursor"]
        progress.add(count)
    return progress.done
