"""What a gateway and a worker send each other: one numbered batch a tick, for all their players.

NATS may lose a message. A gap in the numbers ends the link, and its players join afresh.
"""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from combat.ticks import TICKS_PER_SECOND
from net.cluster.broker import MAX_MESSAGE_BYTES
from protocol.frames import split_events

# To a worker: a client's frame, a JoinOrder, and the end of a connection.
FRAME, JOIN, LEAVE = 0, 1, 2
# To a gateway: events joined by commas, the answers to a JOIN, and why a handle has ended.
EVENTS, JOINED, REFUSED, ELSEWHERE, ENDED = 3, 4, 5, 6, 7
# To a worker: carry out this handle's frames now. To a gateway: that is done, up to the batch whose
# number is the payload.
HURRY, HURRIED = 8, 9

# A link with nothing to say still speaks this often, so that a lost last batch is noticed.
QUIET_TICKS = TICKS_PER_SECOND // 2

# a player handle's number on its link, one of the kinds above, and its payload
Item = tuple[int, int, bytes]

_HEAD_BYTES_PER_ITEM = 24


class Batch(NamedTuple):
    gateway: str
    link: str
    # From 1. A worker sends 0 to say that it has missed one.
    number: int
    # From a worker: the last batch that it has carried out, and whether all its answers are in.
    applied: int
    complete: bool
    items: list[Item]

    def encode(self) -> bytes:
        index = [(handle, kind, len(payload)) for handle, kind, payload in self.items]
        head = orjson.dumps((*self[:-1], index), option=orjson.OPT_APPEND_NEWLINE)
        return head + b"".join([payload for _, _, payload in self.items])


def decode(data: bytes) -> Batch:
    end = data.index(b"\n") + 1
    gateway, link, number, applied, complete, index = orjson.loads(data[:end])
    items = [(handle, kind, data[end : (end := end + size)]) for handle, kind, size in index]
    return Batch(gateway, link, number, applied, complete, items)


def split(items: list[Item]) -> Iterator[list[Item]]:
    """Into as few lists as fit messages, and at least one."""
    start, size = 0, 0
    for end, (_, _, payload) in enumerate(items):
        size += len(payload) + _HEAD_BYTES_PER_ITEM
        if size > MAX_MESSAGE_BYTES and end > start:
            yield items[start:end]
            start, size = end, len(payload)
    yield items[start:]


def join_events(events: list[bytes], room: int | None = None) -> list[bytes]:
    """One payload, unless that would not fit a message or the `room` in the client's frames."""
    joined, room = b",".join(events), min(room or MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES)
    if len(joined) <= room:
        return [joined]
    return [b",".join(part) for part in split_events(events, room)]
