"""Reads a server's frames, plain or compact, as a tick and ordinary events."""

from typing import Any

Event = dict[str, Any]


class FrameReader:
    """A compact event is an array. The latest `welcome` has said how each kind is laid out."""

    def __init__(self) -> None:
        # By code: the event's `ev`, and each field's name and packing.
        self._layouts: list[tuple[str, list[tuple[str, str]]]] = []

    def read(self, frame: Any) -> tuple[int, list[Event]]:
        compact = isinstance(frame, list)
        tick, packed = (frame[0], frame[1:]) if compact else (frame["tick"], frame["events"])
        events = []
        for event in packed:
            if isinstance(event, list):
                event = self._expand(event)
            elif event["ev"] == "welcome":
                self._layouts = [
                    (ev, [field.partition(":")[::2] for field in fields])
                    for ev, *fields in event.get("layouts", ())
                ]
            events.append(event)
        return tick, events

    def _expand(self, values: list[Any]) -> Event:
        ev, fields = self._layouts[values[0]]
        event: Event = {"ev": ev}
        index, x, y = 1, 0, 0
        for name, packing in fields:
            if not packing:
                event[name] = values[index]
                index += 1
                continue
            if packing == "point":
                x = y = 0
            x, y = x + values[index], y + values[index + 1]
            event[name] = [x / 100, y / 100]
            index += 2
        return event | values[index] if index < len(values) else event
