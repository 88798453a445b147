"""A gateway's end of its link with one worker."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections import deque
from typing import TYPE_CHECKING

import orjson

from net.cluster import batches
from net.cluster.batches import Batch, Item
from net.cluster.broker import Broker
from net.cluster.character_store import JoinOrder
from net.gateway.backend import Client
from protocol.errors import Refusal

if TYPE_CHECKING:
    from net.cluster.gateway.backend import RemotePlayer


class WorkerLink:
    def __init__(self, broker: Broker, gateway: str, worker: str) -> None:
        self.name = secrets.token_hex(8)
        self.worker = worker
        self.outbox: list[Item] = []
        self.heard_at = time.monotonic()
        self._broker = broker
        self._gateway = gateway
        self._handles: dict[int, RemotePlayer] = {}
        # Each is set to whether the worker has let the player in.
        self._joining: dict[int, tuple[RemotePlayer, asyncio.Future[bool]]] = {}
        # Batches whose answers have not all come.
        self._unanswered: deque[tuple[int, list[Item]]] = deque()
        # By handle, the last batch whose frames were answered ahead of the worker's tick.
        self._hurried: dict[int, int] = {}
        self._last_number = 0
        self._sent = 0
        self._received = 0
        self._quiet_ticks = 0
        self._flushing: asyncio.Handle | None = None

    def serves_stale(self, fences: dict[str, int]) -> bool:
        """Whether a player is in a zone that has since been claimed anew."""
        return any(fences.get(handle.zone, 0) > handle.fence for handle in self._handles.values())

    async def join(self, handle: RemotePlayer, order: JoinOrder) -> bool:
        """False if the gateway has to look for the player again. Raises Refusal."""
        number = self._last_number = self._last_number + 1
        answer: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._joining[number] = handle, answer
        self.outbox.append((number, batches.JOIN, orjson.dumps(order)))
        try:
            return await answer
        finally:
            if self._joining.pop(number, None):
                self.leave(number)

    def hurry(self, number: int) -> None:
        """All the commands that were read in one turn of the event loop share a batch."""
        self.outbox.append((number, batches.HURRY, b""))
        if self._flushing is None:
            self._flushing = asyncio.get_running_loop().call_soon(self.flush)

    def leave(self, number: int) -> None:
        self._handles.pop(number, None)
        self.outbox.append((number, batches.LEAVE, b""))

    def flush(self) -> None:
        self._quiet_ticks, self._flushing = self._quiet_ticks + 1, None
        if not self.outbox and self._quiet_ticks < batches.QUIET_TICKS:
            return
        items, self.outbox, self._quiet_ticks = self.outbox, [], 0
        for part in batches.split(items):
            self._sent += 1
            self._unanswered.append((self._sent, part))
            batch = Batch(self._gateway, self.name, self._sent, 0, True, part)
            self._broker.send(self._broker.subject("worker", self.worker), batch.encode())

    def hear(self, batch: Batch) -> list[Client] | None:
        """The clients that have something to be sent, or None if a batch has been lost."""
        if batch.number != self._received + 1:
            return None
        self._received, self.heard_at = batch.number, time.monotonic()
        clients, handles = {}, self._handles
        for number, kind, payload in batch.items:
            handle = handles.get(number)
            if handle is None:
                self._hear_answer(number, kind, payload)
                continue
            clients[number] = handle.client
            if kind == batches.EVENTS:
                handle.client.outbox.append(payload)
            elif kind == batches.HURRIED:
                self._hurried[number] = int(payload)
                clients.pop(number).send_early()
            else:
                del handles[number]
                handle.ended(payload.decode(), self._frames_after(batch.applied).get(number, []))
        while batch.complete and self._unanswered and self._unanswered[0][0] <= batch.applied:
            self._unanswered.popleft()
        if not self._unanswered:
            self._hurried.clear()
        return list(clients.values()) if batch.complete else []

    def end(self) -> None:
        """Nobody can tell what became of the commands that are still unanswered."""
        frames = self._frames_after(0)
        for number, handle in self._handles.items():
            handle.cut_off(frames.get(number, []))
        for _, answer in self._joining.values():
            if not answer.done():
                answer.set_result(False)
        self._handles.clear()
        self._joining.clear()
        if self._flushing is not None:
            self._flushing.cancel()

    def _hear_answer(self, number: int, kind: int, payload: bytes) -> None:
        handle, answer = self._joining.get(number, (None, None))
        if handle is None or answer is None or answer.done():
            return
        del self._joining[number]
        if kind == batches.REFUSED:
            answer.set_exception(Refusal(*orjson.loads(payload)))
            return
        if kind == batches.JOINED:
            self._handles[number] = handle
            handle.attached(self, number, payload.decode())
        answer.set_result(kind == batches.JOINED)

    def _frames_after(self, applied: int) -> dict[int, list[bytes]]:
        frames: dict[int, list[bytes]] = {}
        for number, items in (*self._unanswered, (self._sent + 1, self.outbox)):
            for handle, kind, payload in items:
                if kind == batches.FRAME and number > max(applied, self._hurried.get(handle, 0)):
                    frames.setdefault(handle, []).append(payload)
        return frames
