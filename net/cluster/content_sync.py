"""Keeps every process on the same content. Its digest lasts as long as any of them renews it."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable

from actors.world.reload import Changes
from net.cluster.broker import CONTENT_KEY, Broker
from net.cluster.errors import Unreachable
from net.cluster.streams import FORMAT, patiently
from net.errors import StartError
from net.hosting.reloader import ContentBundle, Loader
from protocol.errors import Refusal

logger = logging.getLogger("aggro.cluster")


class ContentSync:
    def __init__(
        self,
        broker: Broker,
        bundle: ContentBundle,
        extensions: list[str],
        load: Loader,
        adopt: Callable[[ContentBundle], Awaitable[Changes]],
    ) -> None:
        """`extensions` has the digests of the game's own code."""
        # Set if the cluster has moved on to content that this process cannot follow.
        self.broken = asyncio.Event()
        self._broker = broker
        self._extensions = extensions
        self._load = load
        self._adopt = adopt
        self.digest = self.digest_of(bundle)
        self._prepared: tuple[str, ContentBundle] | None = None
        self._changes = Changes(0, 0, 0)
        self._one_at_a_time = asyncio.Lock()

    def digest_of(self, bundle: ContentBundle) -> str:
        parts = [str(FORMAT), *self._extensions, bundle.source]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    async def join(self) -> None:
        if (theirs := await patiently(self._renew)) != self.digest:
            raise StartError(
                f"refused: this content and its extensions (digest {self.digest}) are not the "
                f"cluster's (digest {theirs}); give it the same files, or reload the cluster"
            )
        self._broker.every(self._broker.lease_seconds / 3, self.follow)

    async def prepare(self, digest: str) -> ContentBundle:
        """Read this process's own files, which must be those of the reload."""
        if self._prepared is None or self._prepared[0] != digest:
            try:
                bundle = await asyncio.to_thread(self._load)
            except ValueError as error:
                raise Refusal("bad_content", str(error)) from None
            if self.digest_of(bundle) != digest:
                raise Refusal("bad_content", "its files are not the same as the gateway's")
            self._prepared = digest, bundle
        return self._prepared[1]

    async def publish(self, bundle: ContentBundle) -> None:
        """Make this the cluster's content, which every process then follows."""
        self._prepared = self.digest_of(bundle), bundle
        await self._broker.leases.put(CONTENT_KEY, self._prepared[0].encode())

    async def follow(self) -> Changes:
        """Take on the cluster's content if it is new. Returns what the last reload changed."""
        async with self._one_at_a_time:
            if (theirs := await self._renew()) != self.digest and not self.broken.is_set():
                try:
                    self._changes = await self._adopt(await self.prepare(theirs))
                except Unreachable:
                    raise
                except Refusal as refusal:
                    logger.error("cannot follow the cluster's reload: %s", refusal.message)
                    self.broken.set()
                else:
                    self.digest, self._prepared = theirs, None
            return self._changes

    async def _renew(self) -> str:
        """The cluster's digest, which is this one's if there was none."""
        leases, mine = self._broker.leases, self.digest.encode()
        while True:
            value, revision = await leases.read(CONTENT_KEY)
            if value not in (None, mine):
                return (value or b"").decode()
            if await leases.swap(CONTENT_KEY, mine, revision) or value == mine:
                return self.digest
