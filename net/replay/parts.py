"""A recording's file is a row of *parts*: gzip members, each of which holds lines of JSON.

A part's gzip header says what it holds and how long it is, so a reader can step from one to the
next without unpacking any. To `zcat` the file is ordinary gzip.
"""

import os
import struct
import zlib
from collections.abc import Sequence
from enum import Enum
from typing import BinaryIO, NamedTuple

FORMAT = "aggro-recording"
VERSION = 2

# A gzip header with one extra field, "AG", which holds the rest.
MAGIC = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x1d\0AG\x19\0"
_HEAD = struct.Struct("<16scQdQ")
_MAX_UNPACKED_BYTES = 2**31


class Damaged(Exception):
    """With the offset of the part."""


class Kind(Enum):
    HEADER = b"H"
    # The content that checkpoints need from its tick on.
    CONTENT = b"C"
    # The world at the end of its tick. It is written a little later, among the ticks that follow.
    CHECKPOINT = b"W"
    # Its tick is the first that it may hold.
    TICKS = b"T"


class Part(NamedTuple):
    kind: Kind
    tick: int
    # The wall clock at that tick, in seconds since 1970.
    time: float
    offset: int = 0
    # 0 in the file while the part is being written, and for ever in a pipe.
    size: int = 0
    # Whether the file ended within it when it was scanned. It may have grown since.
    cut: bool = False

    def head(self) -> bytes:
        return _HEAD.pack(MAGIC, self.kind.value, self.tick, self.time, self.size)


class Packer:
    """Makes what follows a part's head, a piece at a time."""

    def __init__(self) -> None:
        self._deflate = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        self._crc = self._length = 0

    def add(self, data: bytes) -> bytes:
        """All that has been returned so far can be unpacked, so a crash loses nothing written."""
        self._crc, self._length = zlib.crc32(data, self._crc), self._length + len(data)
        return self._deflate.compress(data) + self._deflate.flush(zlib.Z_SYNC_FLUSH)

    def finish(self) -> bytes:
        return self._deflate.flush() + struct.pack("<II", self._crc, self._length % 2**32)


def packed(kind: Kind, tick: int, time: float, line: bytes) -> bytes:
    """A whole part."""
    packer = Packer()
    body = packer.add(line + b"\n") + packer.finish()
    return Part(kind, tick, time, size=_HEAD.size + len(body)).head() + body


def part_at(data: bytes, offset: int) -> Part:
    magic, kind, tick, time, size = _HEAD.unpack_from(data)
    if magic != MAGIC or kind not in b"HCWT" or 0 < size <= _HEAD.size:
        raise Damaged(offset)
    return Part(Kind(kind), tick, time, offset, size)


def scan(file: BinaryIO) -> list[Part]:
    """Of a last part that a crash has cut, or that is being written, only ticks are of use."""
    parts: list[Part] = []
    offset, end = 0, file.seek(0, os.SEEK_END)
    while offset + _HEAD.size <= end:
        file.seek(offset)
        head = file.read(_HEAD.size)
        # A power cut can leave zeros.
        if not any(head):
            break
        part = part_at(head, offset)
        size = part.size or _measure(file) + _HEAD.size
        if offset + size <= end:
            parts.append(part._replace(size=size))
        elif part.kind is Kind.TICKS:
            parts.append(part._replace(size=end - offset, cut=True))
        offset += size
    return parts


def _measure(file: BinaryIO) -> int:
    """The length of the body that begins here. It is beyond the file's end if that cuts it."""
    inflate, length = zlib.decompressobj(-zlib.MAX_WBITS), 0
    while not inflate.eof and (piece := file.read(2**16)):
        length += len(piece)
        try:
            inflate.decompress(piece)
        except zlib.error:
            return length + len(file.read()) + 1
    return length - len(inflate.unused_data) + 8


def unpacked(file: BinaryIO, part: Part) -> bytes:
    file.seek(part.offset)
    data = file.read(min(part.size, _MAX_UNPACKED_BYTES))
    cut, inflate = part.cut, zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        text = inflate.decompress(data.rstrip(b"\0") if cut else data, _MAX_UNPACKED_BYTES)
    except zlib.error:
        raise Damaged(part.offset) from None
    if not inflate.eof and not cut:
        raise Damaged(part.offset)
    return text


def needed_from(parts: Sequence[Part], start: Part) -> list[Part]:
    """Those that make a recording which begins at this checkpoint."""
    content = content_for(parts, start)
    later = (part for part in parts if part.tick > start.tick or part is start)
    return [parts[0], content, *later]


def content_for(parts: Sequence[Part], checkpoint: Part) -> Part:
    for part in reversed(parts):
        if part.kind is Kind.CONTENT and part.tick <= checkpoint.tick:
            return part
    raise Damaged(checkpoint.offset)
