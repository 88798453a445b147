"""A JetStream key-value bucket, whose keys are any text and change by compare-and-swap."""

import base64
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from nats.js import JetStreamContext
from nats.js import errors as js_errors
from nats.js.kv import KeyValue

from net.cluster.errors import reaching

WRONG_REVISION = (10071, 10164)


class Entry(NamedTuple):
    # None if there is no such key. The revision is then that of its deletion, or 0.
    value: bytes | None
    revision: int


class Bucket:
    def __init__(
        self,
        jetstream: JetStreamContext,
        name: str,
        store: KeyValue,
        require_connection: Callable[[], None],
    ) -> None:
        self._require_connection = require_connection
        self._jetstream = jetstream
        self._name = name
        self._store = store

    async def read(self, name: str) -> Entry:
        self._require_connection()
        with reaching():
            try:
                entry = await self._store.get(_key(name))
            except js_errors.KeyNotFoundError as missing:
                return Entry(None, missing.entry.revision if missing.entry else 0)
        return Entry(entry.value, entry.revision or 0)

    async def swap(self, name: str, value: bytes, revision: int) -> int | None:
        """The new revision, or None if the key has changed since it had this one."""
        self._require_connection()
        with reaching(), contextlib.suppress(js_errors.KeyWrongLastSequenceError):
            return await self._store.update(_key(name), value, revision)
        return None

    async def put(self, name: str, value: bytes) -> int:
        self._require_connection()
        with reaching():
            return await self._store.put(_key(name), value)

    async def delete(self, name: str, revision: int | None = None) -> bool:
        self._require_connection()
        with reaching():
            try:
                return await self._store.delete(_key(name), revision)
            except js_errors.APIError as error:
                if error.err_code not in WRONG_REVISION:
                    raise
        return False

    async def erase(self, name: str) -> None:
        self._require_connection()
        with reaching():
            await self._jetstream.purge_stream(
                f"KV_{self._name}", subject=f"$KV.{self._name}.{_key(name)}"
            )


def _key(name: str) -> str:
    """A key may hold only a few kinds of character, and a name any."""
    return base64.urlsafe_b64encode(name.encode()).decode()
