"""Compares a run with the lines that were pinned for it, and shows the first that differs."""

import json
import lzma
from itertools import zip_longest

_CONTEXT_LINES = 5
_END = "(nothing more)"


def line_of(event):
    # Rounded, since the last bit of a sine differs between C libraries.
    rounded = json.loads(json.dumps(event), parse_float=lambda text: round(float(text), 6) + 0.0)
    keys = sorted(rounded, key=lambda key: (key != "t", key != "ev", key))
    return " ".join(f"{key}={json.dumps(rounded[key], sort_keys=True)}" for key in keys)


def first_difference(pinned, actual):
    """None if the two lists of lines are equal."""
    for index, (old, new) in enumerate(zip_longest(pinned, actual, fillvalue=_END)):
        if old != new:
            before = [f"        {line}" for line in pinned[max(0, index - _CONTEXT_LINES) : index]]
            heading = f"line {index + 1} is the first that differs:"
            return "\n".join([heading, *before, f"pinned: {old}", f"now:    {new}"])
    return None


def read_pinned(path):
    return lzma.decompress(path.read_bytes()).decode().splitlines() if path.exists() else []


def write_pinned(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(lzma.compress("".join(f"{line}\n" for line in lines).encode()))
