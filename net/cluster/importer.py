"""Copies a single process's store into a cluster. It overwrites nothing, and can be run again."""

from typing import NamedTuple

from net.cluster.broker import Broker
from net.cluster.character_store import CharacterRecord, CharacterStore
from net.cluster.kill_stream import KillStream, pack
from net.storage.sqlite import Store

_KILLS_AT_ONCE = 500


class Imported(NamedTuple):
    characters: int
    # Those whose names the cluster has already.
    passed_over: int
    # None if the cluster has kills of its own, after which older cursors cannot go.
    kills: int | None


async def import_store(broker: Broker, store: Store, max_kills: int) -> Imported:
    characters, stream = CharacterStore(broker), KillStream(broker)
    added = passed_over = copied = 0
    for saved in store.characters():
        name = saved.character.name
        known, revision = await characters.read(name)
        free = known is None or (known.saved.character.guest and known.holder is None)
        if free and await characters.swap(name, CharacterRecord(saved), revision):
            added += 1
        else:
            passed_over += 1
    await stream.open(max_kills, resize=False)
    _, cursor = await stream.read(0, 1)
    if not stream.is_imported(cursor):
        return Imported(added, passed_over, None)
    while kills := store.kills(cursor, _KILLS_AT_ONCE)[0]:
        packed, count = pack(kills)
        await stream.publish(packed)
        cursor, copied = kills[count - 1]["cursor"], copied + count
    return Imported(added, passed_over, copied)
