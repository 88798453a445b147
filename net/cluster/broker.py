"""The connection to NATS: messages, questions to workers, and the cluster's buckets."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import ssl
import time
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any

import nats.errors
import orjson
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js import errors as js_errors
from nats.js.api import StreamConfig

from net.cluster import answers, streams
from net.cluster.bucket import Bucket
from net.cluster.errors import Unreachable, reaching
from net.cluster.urls import logins, without_credentials
from net.errors import StartError, cause_of
from protocol.errors import Refusal

logger = logging.getLogger("aggro.cluster")

# In the bucket of leases, for as long as any process of the cluster is running.
CONTENT_KEY = "content"
# Half of a broker's default max_payload.
MAX_MESSAGE_BYTES = 2**19

LEASE_SECONDS = 5
# When a broker of several nodes loses one, the rest take 4 to 9 s to elect a leader, and no lease
# can be renewed meanwhile. A lease has to outlast that, or play would stand still.
REPLICATED_LEASE_SECONDS = 15

ANSWER_SECONDS = 2
_CONNECT_SECONDS = 5
_MAX_UNSENT_MESSAGES = 2000
_BAD_TLS = (ssl.SSLError, nats.errors.SecureConnWantedError)


@dataclass(frozen=True, kw_only=True)
class BrokerSettings:
    urls: tuple[str, ...]
    # The start of every subject and bucket, so that games can share a broker.
    cluster: str = "aggro"
    credentials: str | None = None
    tls: ssl.SSLContext | None = None
    # None for the cluster's own, or in a new cluster the default for its replicas.
    lease_seconds: float | None = None
    replicas: int = 1


class _LoginRefused(StartError):
    pass


class Broker:
    lease_seconds: float
    client: Client
    jetstream: JetStreamContext
    leases: Bucket
    zones: Bucket
    characters: Bucket
    checkpoints: Bucket

    def __init__(self, settings: BrokerSettings) -> None:
        self.settings = settings
        self._outbox: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue(_MAX_UNSENT_MESSAGES)
        self._tasks: set[asyncio.Task[None]] = set()
        self._last_error: Exception | None = None
        self._has_connected = False
        self._patience: asyncio.Timeout | None = None

    def subject(self, *parts: str) -> str:
        return ".".join((self.settings.cluster, *parts))

    def problem(self) -> str | None:
        return None if self.client.is_connected else "the broker cannot be reached"

    def require_connection(self) -> None:
        """Or the client would keep the request, and make it long after it was given up."""
        if not self.client.is_connected:
            raise Unreachable("the broker")

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs until it ends, or the connection is closed."""

        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                logger.error("a task of the cluster failed", exc_info=error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def every(self, seconds: float, work: Callable[[], Awaitable[object]]) -> asyncio.Task[None]:
        async def repeat() -> None:
            # nats-py can swallow a cancellation.
            while not task.cancelling():
                await asyncio.sleep(seconds)
                try:
                    await work()
                except Unreachable:
                    pass
                except Exception:
                    logger.exception("a task of the cluster failed, and will run again")

        task = self.start(repeat())
        return task

    # Messages, which arrive in order or not at all

    def send(self, subject: str, data: bytes) -> None:
        if not self._outbox.full():
            self._outbox.put_nowait((subject, data))

    async def listen(self, subject: str, hear: Callable[[bytes], None]) -> Callable[[], None]:
        """Returns what ends it."""

        async def deliver(message: Msg) -> None:
            try:
                hear(message.data)
            except Exception:
                logger.exception("a message on %s could not be handled", subject)

        async def end() -> None:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

        def stop() -> None:
            self.start(end())

        with reaching():
            subscription = await self.client.subscribe(subject, cb=deliver)
        return stop

    async def _keep_sending(self) -> None:
        while True:
            subject, data = await self._outbox.get()
            if self.client.is_connected:
                with contextlib.suppress(nats.errors.Error, OSError):
                    await self.client.publish(subject, data)

    # Questions. An answer comes in pieces, since it may list a whole world.

    async def ask(self, worker: str, question: object, seconds: float = ANSWER_SECONDS) -> Any:
        """Raises the worker's own Refusal, if it has one."""
        self.require_connection()
        inbox, packed = self.client.new_inbox(), b""
        with reaching(f"the worker {worker}"):
            pieces = await self.client.subscribe(inbox)
            try:
                await self.client.publish(
                    self.subject("ask", worker), orjson.dumps(question), inbox
                )
                while (piece := (await pieces.next_msg(seconds)).data).startswith(b"+"):
                    packed += piece[1:]
            finally:
                await pieces.unsubscribe()
        try:
            answer = await answers.unpack(packed + piece[1:])
        except zlib.error:
            # A piece was lost, or this is the broker's empty word that nobody listens.
            raise Unreachable(f"the worker {worker}") from None
        if answer.get("unreachable"):
            raise Unreachable(f"the worker {worker}")
        if "code" in answer:
            raise Refusal(answer["code"], answer["message"])
        return answer["result"]

    async def answer(self, worker: str, respond: Callable[[Any], Awaitable[object]]) -> None:
        async def reply(message: Msg) -> None:
            answer: dict[str, object]
            try:
                answer = {"result": await respond(orjson.loads(message.data))}
            except Unreachable:
                answer = {"unreachable": True}
            except Refusal as refusal:
                answer = {"code": refusal.code, "message": refusal.message}
            except Exception:
                logger.exception("a request failed")
                answer = {"code": "internal", "message": f"it failed; see the log of {worker}"}
            packed = await answers.pack(answer)
            for start in range(0, len(packed), MAX_MESSAGE_BYTES):
                end = start + MAX_MESSAGE_BYTES
                self.send(message.reply, (b"+" if end < len(packed) else b".") + packed[start:end])

        async def begin(message: Msg) -> None:
            self.start(reply(message))

        await self.client.subscribe(self.subject("ask", worker), cb=begin)

    # Connecting

    async def _connect(self, name: str) -> None:
        *first, last = logins(self.settings.urls)
        for login in first:
            with contextlib.suppress(_LoginRefused):
                return await self._connect_as(name, login)
            await self._close()
        return await self._connect_as(name, last)

    async def _connect_as(self, name: str, login: dict[str, Any]) -> None:
        settings = self.settings
        addresses = [without_credentials(url) for url in settings.urls]
        # With another node to go to, a silent one is given up soon, since play waits for it.
        hasty = len(addresses) > 1 or settings.replicas > 1
        self.client, self._last_error = Client(), None
        self.jetstream = self.client.jetstream(timeout=ANSWER_SECONDS)
        try:
            async with asyncio.timeout(_CONNECT_SECONDS) as self._patience:
                await self.client.connect(
                    addresses,
                    name=name,
                    tls=settings.tls,
                    user_credentials=settings.credentials,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.25,  # type: ignore[arg-type]
                    ping_interval=0.3 if hasty else 2,  # type: ignore[arg-type]
                    connect_timeout=1 if hasty else 2,
                    max_outstanding_pings=3,
                    error_cb=self._on_error,
                    disconnected_cb=self._on_disconnected,
                    reconnected_cb=self._on_reconnected,
                    **login,
                )
        except (nats.errors.Error, OSError, ValueError) as error:
            cause = cause_of(self._last_error or error) or "no answer"
            kind = _LoginRefused if "Authorization" in cause else StartError
            raise kind(f"cannot connect to the broker at {', '.join(addresses)}: {cause}") from None
        finally:
            self._patience = None
        self._has_connected = True

    async def _open_buckets(self) -> None:
        settings = self.settings
        shown = ", ".join(map(without_credentials, settings.urls))
        try:
            self.leases = await self._leases()
            self.zones = await self._bucket("zones")
            self.characters = await self._bucket("characters")
            self.checkpoints = await self._bucket("checkpoints")
        except (js_errors.ServiceUnavailableError, nats.errors.NoRespondersError):
            cause = "has no JetStream, or too few nodes up; give each -js"
            raise StartError(f"the broker at {shown} {cause}") from None
        except nats.errors.Error as error:
            raise StartError(f"cannot use JetStream at {shown}: {error}") from None

    async def _leases(self) -> Bucket:
        """Also settles the length of a lease, which is this bucket's time to live."""
        asked = self.settings.lease_seconds
        find = partial(
            self._find_or_make_bucket, "leases", asked or _usual_lease(self.settings.replicas)
        )
        bucket, config = await find()
        usual = _usual_lease(config.num_replicas or 1)
        # The broker keeps nanoseconds, of which a float can lose one.
        seconds = round(config.max_age or 0, 3)
        if streams.format_of(config) < streams.FORMAT:
            await _outwait_older_processes(find, seconds)
            seconds = asked or max(seconds, usual if usual > LEASE_SECONDS else 0)
            await streams.update(self.jetstream, config, max_age=seconds, duplicate_window=seconds)
        if asked not in (None, seconds):
            raise StartError(
                f"this cluster has --lease-seconds {seconds:g}, not {asked:g}; to change it, stop "
                f"every process and delete the bucket {self.settings.cluster}_leases"
            )
        if seconds < usual and usual > LEASE_SECONDS:
            logger.warning(
                "with --lease-seconds below %d, play stands still when the broker loses a node",
                usual,
            )
        self.lease_seconds = seconds
        return bucket

    async def _bucket(self, part: str) -> Bucket:
        bucket, config = await self._find_or_make_bucket(part)
        await streams.update(self.jetstream, config)
        return bucket

    async def _find_or_make_bucket(
        self, part: str, ttl: float | None = None
    ) -> tuple[Bucket, StreamConfig]:
        name, jetstream = f"{self.settings.cluster}_{part}", self.jetstream
        make = partial(
            jetstream.create_key_value,
            bucket=name,
            description=streams.DESCRIPTION,
            ttl=ttl,
            replicas=self.settings.replicas,
        )
        config = await streams.find_or_make(jetstream, f"KV_{name}", make)
        store = await streams.patiently(partial(jetstream.key_value, name))
        return Bucket(jetstream, name, store, self.require_connection), config

    async def _on_error(self, error: Exception) -> None:
        if self._has_connected and str(error) != str(self._last_error):
            logger.warning("the broker: %s", cause_of(error) or type(error).__name__)
        self._last_error = error
        # A broker that is still starting is waited for, but not one that has said no.
        refused = isinstance(error, _BAD_TLS) or "Authorization" in str(error)
        if refused and self._patience is not None and not self._patience.expired():
            self._patience.reschedule(0)

    async def _on_disconnected(self) -> None:
        if self._has_connected:
            logger.warning("the broker has gone; trying to reach it again")

    async def _on_reconnected(self) -> None:
        self._last_error = None
        logger.info("the broker is back")

    async def _close(self) -> None:
        self._has_connected = False
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks, timeout=0.05)
        with contextlib.suppress(nats.errors.Error, OSError, RuntimeError):
            async with asyncio.timeout(0.5):
                await self.client.close()


@contextlib.asynccontextmanager
async def connect(settings: BrokerSettings, name: str) -> AsyncIterator[Broker]:
    broker = Broker(settings)
    try:
        await broker._connect(name)
        await broker._open_buckets()
        broker.start(broker._keep_sending())
        yield broker
    finally:
        await broker._close()


async def forget_leases(settings: BrokerSettings) -> None:
    """Only for a broker that nobody else is using. Its next run then need wait for no old lease."""
    broker = Broker(settings)
    try:
        await broker._connect("start")
        with contextlib.suppress(js_errors.NotFoundError):
            await broker.jetstream.delete_key_value(f"{settings.cluster}_leases")
        await broker._open_buckets()
    finally:
        await broker._close()


def _usual_lease(replicas: int) -> float:
    return REPLICATED_LEASE_SECONDS if replicas > 1 else LEASE_SECONDS


async def _outwait_older_processes(
    find_leases: Callable[[], Awaitable[tuple[Bucket, StreamConfig]]], lease_seconds: float
) -> None:
    """They are gone once their key has lapsed, or another process has raised the format."""
    deadline = time.monotonic() + lease_seconds + 1
    while time.monotonic() < deadline:
        leases, config = await find_leases()
        running, _ = await streams.patiently(partial(leases.read, CONTENT_KEY))
        if not running or streams.format_of(config) == streams.FORMAT:
            return
        await asyncio.sleep(0.2)
    raise StartError(
        "processes of an older aggro are running in this cluster. They keep characters in an "
        "older format, so stop them all before starting this version"
    )
