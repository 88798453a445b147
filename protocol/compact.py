"""The compact form of events, for clients that ask for it: arrays, in whole centimetres.

The layouts come from the table in `protocol.events`, and each client gets them in its `welcome`.
"""

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any

import orjson

from protocol.codec import Encoded
from protocol.events import COMPACT

Fields = Mapping[str, Any]

# The index of a layout is the code with which its arrays begin.
LAYOUTS = [[ev, *fields.split()] for ev, fields in COMPACT.items()]


def _packer(code: int, layout: list[str]) -> Callable[[Fields], object]:
    """A layout has its plain fields first, then perhaps a point, and then perhaps an offset."""
    kinds = {name: kind for name, _, kind in (each.partition(":") for each in layout[1:])}
    plain = [name for name, kind in kinds.items() if not kind]
    point, offset, *_ = [*(name for name, kind in kinds.items() if kind), None, None]
    read = itemgetter("ev", *plain)
    usual_size = len(layout)

    def pack(event: Fields) -> object:
        row = [*read(event)]
        row[0] = code
        if point:
            x, y = event[point]
            row += (x := round(x * 100.0), y := round(y * 100.0))
            if offset:
                to_x, to_y = event[offset]
                row += (round(to_x * 100.0) - x, round(to_y * 100.0) - y)
        if len(event) > usual_size:
            row.append({key: event[key] for key in event if key not in kinds and key != "ev"})
        return row

    return pack


_PACKERS = {layout[0]: _packer(code, layout) for code, layout in enumerate(LAYOUTS)}
_PACKERS["welcome"] = lambda event: {**event, "layouts": LAYOUTS}


def dump_compact(event: Fields) -> bytes:
    """An event that has no layout stays an object."""
    pack = _PACKERS.get(event["ev"])
    return orjson.dumps(event if pack is None else pack(event))


def encode_compact(event: Fields) -> Encoded:
    encoded = Encoded(dump_compact(event))
    encoded.fields = event
    return encoded
