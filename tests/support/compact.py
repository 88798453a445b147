"""A bare client for `compact`, written from the protocol page and not from the server's encoder."""

import asyncio

import orjson

from tests.support.client import Client, dial
from tests.support.wire import check_event


def expand(row, layouts):
    ev, *fields = layouts[row[0]]
    values, event, x, y = iter(row[1:]), {"ev": ev}, 0, 0
    for name, _, kind in (field.partition(":") for field in fields):
        if kind:
            x, y = next(values) + x * (kind == "offset"), next(values) + y * (kind == "offset")
        event[name] = [x / 100, y / 100] if kind else next(values)
    return event | next(values, {})


class AnyFormClient(Client):
    """`texts` has every frame as it came."""

    def __init__(self, socket):
        super().__init__(socket)
        self.texts, self.layouts = [], None

    async def frame(self):
        self.texts.append(await asyncio.wait_for(self.socket.recv(decode=False), 40))
        frame = orjson.loads(self.texts[-1])
        tick, *events = frame if isinstance(frame, list) else (frame["tick"], *frame["events"])
        self.ticks.append(tick)
        for index, event in enumerate(events):
            if isinstance(event, list):
                events[index] = expand(event, self.layouts)
            elif event["ev"] == "welcome":
                self.layouts = event.get("layouts")
        return [check_event(orjson.dumps(event)) for event in events]


async def enter_with(stack, url, **fields):
    client = AnyFormClient((await dial(stack, url)).socket)
    assert await client.join(**fields) is None, client.message
    return client
