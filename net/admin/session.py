"""One admin client's requests and their answers, whatever carries them."""

import logging
from collections.abc import Callable

from net.admin.requests import Ops
from net.auth.admission import same_secret
from protocol.admin import Login, Watch, decode_request
from protocol.codec import Request, encode
from protocol.errors import Refusal

logger = logging.getLogger("aggro.admin")

MAX_REQUEST_BYTES = 64 * 1024


class Conversation:
    def __init__(self, ops: Ops, send: Callable[[bytes], None], token: str | None) -> None:
        """`send` takes lines with no last newline. Without a `token`, no login is needed."""
        self.trusted = token is None
        self._ops = ops
        self._send = send
        self._token = token
        self._stop_watching: Callable[[], None] | None = None

    async def answer(self, line: bytes) -> bool:
        """False if the connection is to be closed."""
        ref = None
        try:
            request = decode_request(line)
            ref = request.ref
            self._send(encode({"ok": True, "ref": ref, "result": await self._perform(request)}))
        except Refusal as refusal:
            self.refuse(refusal, refusal.ref if ref is None else ref)
        except Exception:
            logger.exception("an admin request failed")
            self.refuse(Refusal("internal", "the request failed; see the server's log"), ref)
        return self.trusted

    def refuse(self, refusal: Refusal, ref: int | None = None) -> None:
        if not self.trusted and refusal.code != "unauthorized":
            refusal = _login_needed()
        code, message = refusal.code, refusal.message
        self._send(encode({"ok": False, "ref": ref, "code": code, "message": message}))

    def end(self) -> None:
        if self._stop_watching is not None:
            self._stop_watching()
            self._stop_watching = None

    async def _perform(self, request: Request) -> object:
        if isinstance(request, Login):
            self.trusted = self._token is None or same_secret(request.token, self._token)
            if not self.trusted:
                raise Refusal("unauthorized", "that is not this server's admin token")
        elif not self.trusted:
            raise _login_needed()
        elif isinstance(request, Watch):
            stop = await self._ops.watch(request, self._send)
            self.end()
            self._stop_watching = stop
        else:
            return await self._ops.perform(request)
        return None


def _login_needed() -> Refusal:
    return Refusal("unauthorized", 'the first request must be {"op":"login","token":…}')
