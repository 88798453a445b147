"""The server's frames, in the form and the size that each client asked for when it joined."""

from collections.abc import Iterator
from dataclasses import dataclass

from protocol.values import MAX_REF


def frame_forms(tick: int) -> tuple[bytes, bytes]:
    """The usual frame and the compact one. Each takes events joined by commas, with `%`."""
    return b'{"tick":%d,"events":[%%b]}' % tick, b"[%d,%%b]" % tick


_ENVELOPE_BYTES = len(frame_forms(MAX_REF)[0] % b"")


@dataclass(frozen=True, slots=True)
class Delivery:
    """The options of `join` that belong to a connection, and not to its player."""

    immediate: bool = False
    compact: bool = False
    max_frame_bytes: int | None = None

    @property
    def room(self) -> int | None:
        """How many bytes of events and their commas fit in a frame."""
        return self.max_frame_bytes and self.max_frame_bytes - _ENVELOPE_BYTES


def split_events(events: list[bytes], room: int) -> Iterator[list[bytes]]:
    """In order, into lists that fit when joined by commas. An event that cannot goes alone."""
    start, size = 0, 0
    for end, event in enumerate(events):
        size += len(event) + 1
        if size > room + 1 and end > start:
            yield events[start:end]
            start, size = end, len(event) + 1
    yield events[start:]
