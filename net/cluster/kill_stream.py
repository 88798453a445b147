"""The kill feed as a JetStream stream. A message holds all of one worker's kills in a tick."""

import asyncio
import contextlib
import logging
import secrets
from functools import partial

import nats.errors
import orjson
from nats.js.api import Header
from nats.js.errors import APIError, NotFoundError

from actors.units.kill_credit import Kill
from combat.ticks import TICK_SECONDS
from net.cluster import streams
from net.cluster.broker import MAX_MESSAGE_BYTES, Broker
from net.cluster.bucket import WRONG_REVISION
from net.cluster.errors import Unreachable, reaching
from net.errors import StartError
from net.storage.kill_feed import UnsavedKills

logger = logging.getLogger("aggro.cluster")

# A cursor is this, plus the message's sequence and the kill's place in it. Kills that were
# imported keep the cursors that they had, which are all lower.
_FIRST_CURSOR = 2**40
_KILLS_PER_MESSAGE = 1024


def pack(kills: list[Kill]) -> tuple[bytes, int]:
    """As many from the start as fit a message, and their number."""
    count = min(len(kills), _KILLS_PER_MESSAGE)
    while len(packed := orjson.dumps(kills[:count])) > MAX_MESSAGE_BYTES and count > 1:
        count //= 2
    return packed, count


class KillStream:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._name = f"{broker.settings.cluster}_kills"
        # This writer's own subject, and the sequence of its last message there.
        self._subject = broker.subject("kills", secrets.token_hex(8))
        self._last_written = 0
        self._unsaved = UnsavedKills()
        self.id_listeners = self._unsaved.id_listeners
        self._wanted = asyncio.Event()

    async def open(self, max_kills: int, *, resize: bool = True) -> None:
        """Without `resize`, a stream that is there already keeps its own length."""
        broker = self._broker
        subjects = [broker.subject("kills"), broker.subject("kills", "*")]
        make = partial(
            broker.jetstream.add_stream,
            name=self._name,
            description=streams.DESCRIPTION,
            subjects=subjects,
            max_msgs=max_kills,
            num_replicas=broker.settings.replicas,
        )
        try:
            config = await streams.find_or_make(broker.jetstream, self._name, make)
            length = max_kills if resize else config.max_msgs
            if length != config.max_msgs:
                logger.warning("--max-kills-kept was %d, and is now %d", config.max_msgs, length)
            await streams.update(broker.jetstream, config, subjects=subjects, max_msgs=length)
        except (nats.errors.Error, OSError) as error:
            raise StartError(f"cannot open the stream {self._name}: {error}") from None
        broker.start(self._keep_writing())

    # Writing

    def add(self, kill: Kill) -> None:
        self._unsaved.add(kill)
        self._wanted.set()

    async def flush(self) -> None:
        while self._unsaved:
            await asyncio.sleep(TICK_SECONDS)

    async def publish(self, packed: bytes) -> None:
        """Stores the message once, however often and however late it is tried again.

        The broker takes it only if this writer's last message is still the one before it.
        """
        jetstream = self._broker.jetstream
        self._broker.require_connection()
        with reaching():
            while True:
                after = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(self._last_written)}
                try:
                    stored = await jetstream.publish(self._subject, packed, headers=after)
                except APIError as error:
                    if error.err_code not in WRONG_REVISION:
                        raise
                    self._last_written, last = await self._last_message()
                    if last == packed:
                        return
                else:
                    self._last_written = stored.seq
                    return

    async def _last_message(self) -> tuple[int, bytes | None]:
        """This writer's, unless the feed has been trimmed past it."""
        try:
            message = await self._broker.jetstream.get_msg(self._name, subject=self._subject)
        except NotFoundError:
            return 0, None
        return message.seq or 0, message.data

    async def _keep_writing(self) -> None:
        while True:
            await self._wanted.wait()
            packed, count = pack(self._unsaved.peek(_KILLS_PER_MESSAGE))
            while count:
                with contextlib.suppress(Unreachable):
                    await self.publish(packed)
                    break
                await asyncio.sleep(0.25)
            self._unsaved.drop(count)
            if not self._unsaved:
                self._wanted.clear()

    # Reading

    async def read(self, after: int, limit: int) -> tuple[list[Kill], int]:
        """The kills after a cursor, and the last cursor that there is."""
        self._broker.require_connection()
        with reaching():
            state = (await self._broker.jetstream.stream_info(self._name)).state
            first, last = max(1, state.first_seq), state.last_seq
            found: list[Kill] = []
            for sequence in range(await self._seek(after, first, last), last + 1):
                found += [kill for kill in await self._at(sequence) if kill["cursor"] > after]
                if len(found) >= limit:
                    break
            newest = await self._at(last) if last else []
        return found[:limit], newest[-1]["cursor"] if newest else 0

    async def _seek(self, after: int, low: int, high: int) -> int:
        if after >= _FIRST_CURSOR:
            return max(low, (after - _FIRST_CURSOR) // _KILLS_PER_MESSAGE)
        while after and low < high:
            middle = (low + high) // 2
            kills = await self._at(middle)
            low, high = (
                (low, middle) if kills and kills[-1]["cursor"] > after else (middle + 1, high)
            )
        return low

    async def _at(self, sequence: int) -> list[Kill]:
        try:
            message = await self._broker.jetstream.get_msg(self._name, sequence)
        except NotFoundError:
            return []
        start = _FIRST_CURSOR + sequence * _KILLS_PER_MESSAGE
        kills = orjson.loads(message.data or b"[]")
        return [{"cursor": cursor, **kill} for cursor, kill in enumerate(kills, start)]

    def is_imported(self, cursor: int) -> bool:
        return cursor < _FIRST_CURSOR
