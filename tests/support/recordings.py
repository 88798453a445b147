"""Reading and changing a recording's file."""

import gzip
import io

import orjson

from net.replay import parts


def lines_of(path):
    """The lines of its ticks, as `zcat` shows them."""
    lines = map(orjson.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [line for line in lines if line and ("tick" in line or "end" in line)]


def parts_of(path):
    return parts.scan(io.BytesIO(path.read_bytes()))


def edit(path, old, new):
    """Replace the first `old` in its text."""
    file, made, done = io.BytesIO(path.read_bytes()), b"", False
    for part in parts.scan(file):
        text = parts.unpacked(file, part).decode()
        if not done and old in text:
            text, done = text.replace(old, new, 1), True
        made += parts.packed(part.kind, part.tick, part.time, text[:-1].encode())
    assert done, old
    path.write_bytes(made)
