"""One admin client's requests and their answers, whatever carries them."""

import asyncio
import logging
from collections.abc import Callable

from net.admin.requests import Ops
from net.auth.admission import same_secret
from net.process.slices import encode_in_slices
from protocol.admin import Kills, Login, Messages, Watch, decode_request
from protocol.codec import Request, encode
from protocol.errors import Refusal

logger = logging.getLogger("aggro.admin")

MAX_REQUEST_BYTES = 64 * 1024
_MAX_WAITING = 100


class Conversation:
    def __init__(self, ops: Ops, send: Callable[[bytes], None], token: str | None) -> None:
        """`send` takes lines with no last newline. Without a `token`, no login is needed."""
        self.trusted = token is None
        self._ops = ops
        self._send = send
        self._token = token
        # What ends each stream, by its request's `op`.
        self._streams: dict[str, Callable[[], None]] = {}
        self._waiting: set[asyncio.Task[None]] = set()

    async def answer(self, line: bytes) -> bool:
        """False if the connection is to be closed.

        Requests are answered in order, except that one with a `ref` passes a `kills` that waits.
        """
        request = _decode(line)
        waits = isinstance(request, Kills) and request.wait > 0
        ahead = set(self._waiting) if request.ref is None else set()
        if self.trusted and (waits or ahead):
            task = asyncio.create_task(self._reply(request, ahead))
            self._waiting.add(task)
            task.add_done_callback(self._waiting.discard)
            if len(self._waiting) > _MAX_WAITING:
                await asyncio.wait(self._waiting, return_when=asyncio.FIRST_COMPLETED)
        else:
            await self._reply(request, ahead)
        return self.trusted

    async def finish(self) -> None:
        """A client that has sent its last request may still be reading."""
        if self._waiting:
            await asyncio.wait(self._waiting)

    async def _reply(self, request: Request | Refusal, after: set[asyncio.Task[None]]) -> None:
        if after:
            await asyncio.wait(after)
        ref = request.ref
        try:
            if isinstance(request, Refusal):
                raise request
            self._send(
                await encode_in_slices(
                    {"ok": True, "ref": ref, "result": await self._perform(request)}
                )
            )
        except Refusal as refusal:
            self.refuse(refusal, ref)
        except Exception:
            logger.exception("an admin request failed")
            self.refuse(Refusal("internal", "the request failed; see the server's log"), ref)

    def refuse(self, refusal: Refusal, ref: int | None = None) -> None:
        if not self.trusted and refusal.code != "unauthorized":
            refusal = _login_needed()
        code, message = refusal.code, refusal.message
        self._send(encode({"ok": False, "ref": ref, "code": code, "message": message}))

    def end(self) -> None:
        for task in self._waiting:
            task.cancel()
        while self._streams:
            self._streams.popitem()[1]()

    async def _perform(self, request: Request) -> object:
        if isinstance(request, Login):
            self.trusted = self._token is None or same_secret(request.token, self._token)
            if not self.trusted:
                raise Refusal("unauthorized", "that is not this server's admin token")
        elif not self.trusted:
            raise _login_needed()
        elif isinstance(request, Watch):
            self._replace_stream(request.op, await self._ops.watch(request, self._send))
        elif isinstance(request, Messages):
            if request.op not in self._streams:
                self._replace_stream(request.op, await self._ops.messages(self._send))
        else:
            return await self._ops.perform(request)
        return None

    def _replace_stream(self, op: str, stop: Callable[[], None]) -> None:
        if op in self._streams:
            self._streams[op]()
        self._streams[op] = stop


def _decode(line: bytes) -> Request | Refusal:
    try:
        return decode_request(line)
    except Refusal as refusal:
        return refusal
    except Exception:
        logger.exception("an admin request could not be decoded")
        return Refusal("internal", "the request failed; see the server's log")


def _login_needed() -> Refusal:
    return Refusal("unauthorized", 'the first request must be {"op":"login","token":…}')
