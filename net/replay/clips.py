"""Hands a clip to an admin client a page at a time. The client writes the file, wherever it is."""

import base64
import secrets
import tempfile
from typing import IO, Any

from net.errors import cause_of
from net.replay.recorder import Recorder
from protocol import admin
from protocol.errors import Refusal

# In base64, this fits a message on the broker.
PAGE_BYTES = 2**18
_MAX_OPEN = 4


class Clips:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # Those that have not been read to their end, with what each page says of them.
        self._open: dict[str, tuple[IO[bytes], dict[str, Any]]] = {}

    def close(self) -> None:
        for key in list(self._open):
            self._drop(key)

    async def page(self, request: admin.Clip) -> dict[str, Any]:
        key = request.clip or await self._cut(request.seconds)
        if key not in self._open:
            raise Refusal("bad_value", "that clip is gone; ask for a new one")
        file, about = self._open[key]
        file.seek(request.offset)
        data = file.read(PAGE_BYTES)
        if request.offset + len(data) >= about["bytes"]:
            self._drop(key)
        return {**about, "data": base64.b64encode(data).decode()}

    async def _cut(self, seconds: float) -> str:
        try:
            file = tempfile.TemporaryFile()  # noqa: SIM115
        except OSError as error:
            raise Refusal("busy", f"cannot cut a clip: {cause_of(error)}") from None
        try:
            first_tick, last_tick = await self._recorder.clip(seconds, file)
        except BaseException:
            file.close()
            raise
        if len(self._open) >= _MAX_OPEN:
            self._drop(next(iter(self._open)))
        key, ticks = secrets.token_hex(8), {"first_tick": first_tick, "last_tick": last_tick}
        self._open[key] = file, {"clip": key, **ticks, "bytes": file.tell()}
        return key

    def _drop(self, key: str) -> None:
        self._open.pop(key)[0].close()
