"""However a client floods, only so much of it is parsed in a tick."""

import asyncio
from collections import Counter

import orjson
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode


def padded_pings(count, size):
    commands = (orjson.dumps({"op": "ping", "ref": ref}).ljust(size) for ref in range(count))
    return b"".join(Frame(Opcode.TEXT, command).serialize(mask=True) for command in commands)


async def test_a_burst_is_spread_over_ticks_and_nothing_of_it_is_lost(server):
    async with connect(server.url, proxy=None) as client:
        for _ in range(3):
            client.transport.write(padded_pings(100, 2000))
            answers = []
            while len(answers) < 100:
                frame = orjson.loads(await client.recv())
                answers += [(frame["tick"], event["ref"]) for event in frame["events"]]
            assert [ref for _, ref in answers] == list(range(100))
            assert max(Counter(tick for tick, _ in answers).values()) <= 10
            await asyncio.sleep(0.2)


async def test_a_flood_of_few_but_large_frames_is_closed(server):
    async with connect(server.url, proxy=None) as client:
        client.transport.write(padded_pings(100, 16_000))
        with pytest.raises(ConnectionClosed, match=r"1008.*too much data"):
            while True:
                await client.recv()
    await asyncio.sleep(3)
    assert (server.gateway.turned_away, server.gateway.sessions) == ({"bytes_per_tick": 1}, {})
