"""The soak's clients. They parse only answers, so that the delays measured are the server's."""

import asyncio
import contextlib
import socket
import time
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from scripts.server_process import ServerProcess

from .world import BOTS_PER_CAMP, CAMP_METRES

VISIT_SECONDS = (5, 25)
THINK_SECONDS = (0.3, 0.7)

_ANSWER_SECONDS = 10
_NAMES_PER_BOT = 3
_TROUBLE = ("busy", "rate_limited", "internal")
_PING = b'{"op":"ping","ref":1}'
# A text frame, masked with zeros.
_PING_FRAME = bytes([0x81, 0x80 | len(_PING), 0, 0, 0, 0]) + _PING


@dataclass
class Tally:
    # A count for each whole millisecond from a command to its answer, rounded up.
    delays: Counter[int] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    # What should never happen to an honest player.
    failures: Counter[str] = field(default_factory=Counter)


class _Connection:
    def __init__(self, websocket: ClientConnection) -> None:
        self.websocket = websocket
        self._ref = 0
        self._answer: asyncio.Future[tuple[float, bytes]] = asyncio.Future()
        self._reader = asyncio.create_task(self._read())

    async def ask(self, **command: object) -> tuple[float, list[dict[str, Any]]]:
        """The seconds until the answer, and the events of its frame."""
        self._ref += 1
        self._answer, sent = asyncio.Future(), time.perf_counter()
        async with asyncio.timeout(_ANSWER_SECONDS):
            await self.websocket.send(orjson.dumps({**command, "ref": self._ref}), text=True)
            arrived, frame = await self._answer
        return arrived - sent, orjson.loads(frame)["events"]

    def abort(self) -> None:
        self._reader.cancel()
        self.websocket.transport.abort()

    async def _read(self) -> None:
        with contextlib.suppress(WebSocketException):
            while True:
                frame = await self.websocket.recv(decode=False)
                if b'"ref":' in frame and not self._answer.done():
                    self._answer.set_result((time.perf_counter(), frame))


async def _join(server: ServerProcess, name: str, **claims: object) -> _Connection:
    websocket = await connect(server.url, proxy=None, compression=None, ping_interval=None)
    connection = _Connection(websocket)
    try:
        _, events = await connection.ask(op="join", protocol=1, token=server.token(name, **claims))
        for event in events:
            if event["ev"] == "error":
                raise ConnectionError(f"a join was refused: {event['code']}")
    except BaseException:
        connection.abort()
        raise
    return connection


async def come_and_go(server: ServerProcess, number: int, tally: Tally) -> None:
    """One place at a camp, always taken by one player or another."""
    rng, camp = Random(number), number // BOTS_PER_CAMP
    await asyncio.sleep(rng.uniform(0, 3))
    while True:
        name, in_den = f"bot{number}-{rng.randrange(_NAMES_PER_BOT)}", rng.random() < 0.05
        claims = {"zone": "den"} if in_den else {"zone": "field", "entry": f"camp{camp}"}
        try:
            with contextlib.ExitStack() as sockets:
                way = "takeovers"
                while way == "takeovers":
                    # For a takeover, the earlier socket is still open.
                    connection = await _join(server, name, **claims)
                    sockets.callback(connection.abort)
                    tally.events["joins"] += 1
                    await _play(connection, 0 if in_den else camp * CAMP_METRES, rng, tally)
                    way = rng.choice(["logouts", "logouts", "dropped sockets", "takeovers"])
                    tally.events[way] += 1
                if way == "logouts":
                    await connection.websocket.close()
        except (OSError, WebSocketException) as error:
            tally.failures[str(error) or type(error).__name__] += 1
            await asyncio.sleep(1)


async def _play(connection: _Connection, x: float, rng: Random, tally: Tally) -> None:
    end, dead = time.monotonic() + rng.uniform(*VISIT_SECONDS), False
    while time.monotonic() < end:
        await asyncio.sleep(rng.uniform(*THINK_SECONDS))
        command: dict[str, object]
        if dead:
            command = {"op": "revive"}
        elif rng.random() < 0.5:
            command = {"op": "move", "to": [x + rng.uniform(-4, 12), rng.uniform(-8, 8)]}
        else:
            command = {"op": "cast", "skill": rng.choices(["sweep", "hymn", "hound"], [8, 1, 1])[0]}
        seconds, events = await connection.ask(**command)
        tally.delays[int(seconds * 1000) + 1] += 1
        code = next((event["code"] for event in events if event["ev"] == "error"), None)
        dead = code == "dead"
        if code in _TROUBLE:
            tally.failures[f"a command was refused: {code}"] += 1


async def stall(server: ServerProcess, tally: Tally) -> None:
    """Stands in a fight and never reads, and comes back whenever it is cut off."""
    while True:
        with contextlib.suppress(OSError, WebSocketException):
            connection = await _join(server, "staller")
            transport = connection.websocket.transport
            with contextlib.closing(transport):
                transport.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_RCVBUF, 4096
                )
                transport.pause_reading()
                # Only by writing can it learn that the server has hung up.
                while not transport.is_closing():
                    transport.write(_PING_FRAME)
                    await asyncio.sleep(0.1)
            tally.events["cut-offs of the stalled client"] += 1
        await asyncio.sleep(0.1)


async def flood(server: ServerProcess, tally: Tally) -> None:
    """Ten seconds just under the rate that closes it, then ten of bursts, coming back each time."""
    started = time.monotonic()
    while True:
        with contextlib.suppress(OSError, WebSocketException):
            connection = await _join(server, "flooder")
            transport = connection.websocket.transport
            try:
                while not transport.is_closing():
                    frames = 10_000 if (time.monotonic() - started) % 20 > 10 else 90
                    if not transport.get_write_buffer_size():
                        transport.write(_PING_FRAME * frames)
                        tally.events["frames of flood"] += frames
                    await asyncio.sleep(0.05)
                tally.events["cut-offs of the flooder"] += 1
            finally:
                connection.abort()
        await asyncio.sleep(0.01)
