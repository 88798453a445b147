"""Characters in JetStream. A record names the one zone that holds its character, if any.

Only a compare-and-swap changes that, so a character is never in two zones. A zone's checkpoint
holds all its players in one value, so that saving takes no message for each player. It is filed
under the zone's fence, and counts only once that fence is no longer the zone's.
"""

import asyncio
import hashlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic import TypeAdapter

from actors.players.character import Character
from actors.world.lookup import zone_plan
from combat.definitions import Content
from net.auth.admission import Saved, Ticket, character_for, rested, same_secret
from net.cluster.broker import Broker
from net.cluster.leases import read_claim
from protocol.errors import Refusal
from protocol.frames import Delivery

# Above every id that a worker makes up, and still within 32 bits.
_FIRST_PLAYER_ID = 2**31
# How long a client has to come back with only its resume key, after its worker has died.
RESUME_SECONDS = 60
_CACHE_SECONDS = 10


@dataclass(frozen=True, slots=True)
class CharacterRecord:
    saved: Saved
    # The zone and its fence.
    holder: tuple[str, int] | None = None
    # Tells one stay in a zone from the next.
    visit: str = ""
    # The fence of the zone in which `saved.character.at` is good.
    fence: int | None = None
    # The connection that plays it, and the digest of its resume key. Empty after a logout.
    connection: str = ""
    resume: str = ""
    # Whether it left its zone in good order, with its client told.
    travelling: bool = False
    # Until it is written a second time, it follows from the revision.
    id: int | None = None
    # The number of `saved`, as in `Checkpointed`.
    number: int = 0


@dataclass(frozen=True, slots=True)
class JoinOrder:
    ticket: Ticket
    connection: str
    # What the client will be given, unless it resumes with its old one.
    resume_key: str
    ref: int | None = None
    # Whether the gateway is finding a connected client a new worker, and has not lost any frames.
    again: bool = False
    in_step: bool = False
    delivery: Delivery = Delivery()  # noqa: RUF009 (it is frozen)

    def resumes(self, record: CharacterRecord) -> bool:
        return same_secret(fingerprint(self.ticket.resume or ""), record.resume)

    def require_connection(self, record: CharacterRecord | None) -> None:
        """So that a gateway which was cut off cannot take a player back from a newer connection."""
        if self.again and (record is None or record.connection != self.connection):
            replaced = record is not None and record.connection
            raise Refusal("already_joined" if replaced else "not_joined", "the session is gone")


class Found(NamedTuple):
    record: CharacterRecord | None
    revision: int
    # The zone that has it in play, or will once its worker returns.
    held_in: str | None


class Checkpointed(NamedTuple):
    visit: str
    saved: Saved
    # A worker numbers its saves. Their times cannot order them, since a clock may step back.
    number: int = 0


Checkpoint = dict[str, Checkpointed]

_RECORD, _CHECKPOINT = TypeAdapter(CharacterRecord), TypeAdapter(Checkpoint)


def fingerprint(resume_key: str) -> str:
    return hashlib.sha256(resume_key.encode()).hexdigest()[:32]


def player_id(revision: int) -> int:
    return _FIRST_PLAYER_ID + revision % _FIRST_PLAYER_ID


def plan_entry(
    order: JoinOrder, record: CharacterRecord | None, content: Content, now: float
) -> tuple[Character, bool]:
    """For a name that no zone holds: its character, and whether its last session goes on."""
    order.require_connection(record)
    if record is not None and record.connection:
        recent = now - record.saved.saved_at < RESUME_SECONDS
        signs_in = order.ticket.proof == "token" and record.saved.character.guest
        if order.again or (recent and order.resumes(record) and not signs_in):
            character = rested(record.saved, now)
            if _exists(content, character.zone):
                return character, True
            return replace(character, zone=next(iter(content.zones)), at=None), True
    saved = None if record is None or record.saved.character.guest else record.saved
    return character_for(order.ticket, saved, content, now), False


def _exists(content: Content, zone: str | None) -> bool:
    try:
        return zone is not None and zone_plan(content, zone) is not None
    except Refusal:
        return False


class CharacterStore:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        # All the players of a dead zone come back at once.
        self._checkpoints: dict[int, asyncio.Task[Checkpoint]] = {}

    async def read(self, name: str) -> tuple[CharacterRecord | None, int]:
        value, revision = await self._broker.characters.read(name)
        if value is None:
            return None, revision
        record = _RECORD.validate_json(value)
        return replace(record, id=record.id or player_id(revision)), revision

    async def find(self, name: str, content: Content) -> Found:
        """If its zone has been lost, the record is given as of that zone's last checkpoint."""
        record, revision = await self.read(name)
        if record is None or record.holder is None:
            return Found(record, revision, None)
        zone, fence = record.holder
        claim, _ = await read_claim(self._broker, zone)
        if claim is not None and claim.fence == fence and _exists(content, zone):
            return Found(record, revision, zone)
        saved = _later(record, await self._old_checkpoint(fence))
        return Found(replace(record, saved=saved, holder=None, travelling=False), revision, None)

    async def latest(self, record: CharacterRecord) -> Saved:
        if record.holder is None:
            return record.saved
        return _later(record, await self.read_checkpoint(record.holder[1]))

    async def swap(self, name: str, record: CharacterRecord, revision: int) -> int | None:
        return await self._broker.characters.swap(name, _RECORD.dump_json(record), revision)

    async def change(
        self, name: str, visit: str, how: Callable[[CharacterRecord], CharacterRecord | None]
    ) -> bool:
        """Rewrite a record, or with None delete it. False if that visit no longer holds it."""
        while True:
            record, revision = await self.read(name)
            if record is None or record.visit != visit or record.holder is None:
                return False
            changed = how(record)
            if changed is None:
                if await self._broker.characters.delete(name, revision):
                    return True
            elif await self.swap(name, changed, revision):
                return True

    async def write_checkpoint(self, fence: int, checkpoint: Checkpoint) -> None:
        packed = zlib.compress(_CHECKPOINT.dump_json(checkpoint), 1)
        await self._broker.checkpoints.put(str(fence), packed)

    async def read_checkpoint(self, fence: int) -> Checkpoint:
        value, _ = await self._broker.checkpoints.read(str(fence))
        return {} if value is None else _CHECKPOINT.validate_json(zlib.decompress(value))

    async def drop_checkpoint(self, fence: int) -> None:
        """With no marker left, since a fence is never used again."""
        await self._broker.checkpoints.erase(str(fence))

    async def settle(self, fence: int) -> None:
        """Move a lost zone's checkpoint into the records of those who have not come back."""
        checkpoint = await self.read_checkpoint(fence)

        def logged_out(record: CharacterRecord) -> CharacterRecord | None:
            saved = _later(record, checkpoint)
            return None if saved.character.guest else CharacterRecord(saved, id=record.id)

        for name, entry in checkpoint.items():
            await self.change(name, entry.visit, logged_out)
        await self.drop_checkpoint(fence)

    async def _old_checkpoint(self, fence: int) -> Checkpoint:
        reading = self._checkpoints.get(fence)
        if reading is None or (reading.done() and (reading.cancelled() or reading.exception())):
            reading = self._checkpoints[fence] = asyncio.create_task(self.read_checkpoint(fence))
            asyncio.get_running_loop().call_later(
                _CACHE_SECONDS, self._checkpoints.pop, fence, None
            )
        return await asyncio.shield(reading)


def _later(record: CharacterRecord, checkpoint: Checkpoint) -> Saved:
    entry = checkpoint.get(record.saved.character.name)
    if entry is None or entry.visit != record.visit:
        return record.saved
    # Saves in format 1 have no numbers.
    newer = (entry.number, entry.saved.saved_at) >= (record.number, record.saved.saved_at)
    return entry.saved if newer else record.saved
