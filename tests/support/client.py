"""A bare WebSocket client, which checks every event against the protocol's definitions."""

import asyncio

import orjson
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.wire import check_event


class Client:
    def __init__(self, socket):
        self.socket, self.ticks = socket, []

    async def send(self, *commands):
        for command in commands:
            await self.socket.send(orjson.dumps(command), text=True)

    async def frame(self):
        text = await asyncio.wait_for(self.socket.recv(), 40)
        assert isinstance(text, str)
        frame = orjson.loads(text)
        self.ticks.append(frame["tick"])
        return [check_event(orjson.dumps(event)) for event in frame["events"]]

    async def until(self, ev):
        events = []
        while not any(event["ev"] == ev for event in events):
            events += await self.frame()
        return events

    async def close_frame(self):
        with pytest.raises(ConnectionClosed) as closed:
            await self.until("nothing")
        return closed.value.rcvd and (closed.value.rcvd.code, closed.value.rcvd.reason)

    async def ask(self, op, **fields):
        """The answer's error code, or None. `heard` has the events that came up to it."""
        await self.send({"op": op, "ref": 7, **fields})
        self.heard = []
        while not (answers := [event for event in self.heard if event.get("ref") == 7]):
            self.heard += await self.frame()
        self.message = answers[0].get("message")
        return answers[0].get("code")

    async def join(self, **fields):
        code = await self.ask("join", protocol=1, **fields)
        if code is None:
            (self.welcome,) = [event for event in self.heard if event["ev"] == "welcome"]
            self.ids = {e["name"]: e["id"] for e in self.heard if e["ev"] == "appear"}
        return code


async def dial(stack, url, **options):
    opening = connect(url, proxy=None, ping_interval=None, max_queue=None, **options)
    return Client(await stack.enter_async_context(opening))


async def enter(stack, url, **fields):
    client = await dial(stack, url)
    assert await client.join(**fields) is None, client.message
    return client


async def http(url, path, *headers):
    """The status and the body."""
    host, port = url.split("/")[2].split(":")
    reader, writer = await asyncio.open_connection(host, port)
    writer.write("\r\n".join([f"GET {path} HTTP/1.1", "Host: h", *headers, "", ""]).encode())
    head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    await writer.wait_closed()
    return int(head.split()[1]), body.decode()
