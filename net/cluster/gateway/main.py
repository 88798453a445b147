"""A gateway in a cluster: sockets and the admin's listeners, with no world of its own."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from actors.world.reload import Changes
from combat.ticks import TICK_SECONDS
from net.cluster import rpc
from net.cluster.broker import BrokerSettings, connect
from net.cluster.character_store import CharacterStore
from net.cluster.content_sync import ContentSync
from net.cluster.gateway.admin import ClusterOps
from net.cluster.gateway.backend import RemoteBackend
from net.cluster.kill_stream import KillStream
from net.cluster.membership import Membership
from net.cluster.process import until_next_tick
from net.gateway.gateway import Gateway
from net.gateway.openings import Openings
from net.gateway.settings import Settings
from net.hosting.reloader import ContentBundle, Loader, Reloader
from net.listeners import Listeners, open_listeners
from net.process.health import Health
from net.process.ticker import Ticker
from protocol.errors import Refusal

# Commands leave this long before the workers' tick.
_LEAD_SECONDS = 0.006
_WAIT_SECONDS = 60
_RELOAD_SECONDS = 100


@dataclass(frozen=True)
class ClusterGateway(Listeners):
    backend: RemoteBackend
    # Set if it cannot follow a reload, and so must stop.
    refused: asyncio.Event


@contextlib.asynccontextmanager
async def run_gateway(
    broker_settings: BrokerSettings,
    bundle: ContentBundle,
    settings: Settings,
    *,
    name: str,
    load: Loader,
    extensions: list[str],
    health: Health,
    expected_workers: int = 0,
    on_reload: Callable[[ContentBundle], None] = lambda bundle: None,
) -> AsyncIterator[ClusterGateway]:
    async def adopt(new: ContentBundle) -> Changes:
        backend.content = new.content
        await asyncio.to_thread(on_reload, new)
        return Changes(0, 0, 0)

    async def prepare(worker: str, digest: str) -> None:
        try:
            await rpc.ask(broker, worker, rpc.Prepare(digest), _RELOAD_SECONDS)
        except Refusal as refusal:
            raise Refusal("bad_content", f"{worker}: {refusal.message}") from None

    async def follow(worker: str) -> Changes:
        try:
            return await rpc.ask(broker, worker, rpc.Follow(), _RELOAD_SECONDS)
        except Refusal:
            # The reload stands, and that worker will follow it or stop.
            return Changes(0, 0, 0)

    async def reload_all(new: ContentBundle) -> Changes:
        # Another gateway may have reloaded just now.
        await content_sync.follow()
        if (digest := content_sync.digest_of(new)) == content_sync.digest:
            return Changes(0, 0, 0)
        await asyncio.gather(*(prepare(status.name, digest) for status in membership.live()))
        await content_sync.publish(new)
        await content_sync.follow()
        counts = await asyncio.gather(*(follow(status.name) for status in membership.live()))
        return Changes(*(sum(each[index] for each in counts) for index in range(3)))

    def unplaced() -> str | None:
        lasting = (zone for zone, plan in backend.content.zones.items() if not plan.instanced)
        zones = membership.unowned(lasting)
        return f"no worker has {', '.join(zones)}" if zones else None

    def tick() -> None:
        backend.tick()
        # Frames leave as their batches arrive. These are the rest, before the number rises.
        gateway.end_tick(gateway.tick)
        gateway.tick += 1

    async with contextlib.AsyncExitStack() as stack:
        broker = await stack.enter_async_context(connect(broker_settings, name))
        membership, characters, kills = (
            Membership(broker),
            CharacterStore(broker),
            KillStream(broker),
        )
        openings = Openings(settings.limits.max_instances_per_minute)
        backend = RemoteBackend(broker, membership, characters, openings, name, bundle.content)
        content_sync = ContentSync(broker, bundle, extensions, load, adopt)
        await content_sync.join()
        await kills.open(settings.limits.max_kills_kept)
        await broker.listen(broker.subject("gateway", name), backend.hear)
        await membership.start()
        gateway, ticker = Gateway(backend, settings, health), Ticker(settings.limits.max_lag_ms)
        backend.send_frames, backend.overload = gateway.send_frames, ticker.overload
        health.checks["zones"] = unplaced
        health.readiness |= {"broker": broker.problem, "lag": ticker.overload}
        health.readiness["workers"] = lambda: None if membership.live() else "none is running"
        deadline = time.monotonic() + _WAIT_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        while expected_workers and time.monotonic() < deadline:
            if len(membership.live()) >= expected_workers and not unplaced():
                break
            await asyncio.sleep(TICK_SECONDS)
        reloader = Reloader(load, reload_all)
        ops = ClusterOps(gateway, backend, membership, characters, kills, reloader)
        listeners = await stack.enter_async_context(open_listeners(gateway, ops, reloader))
        # It stops first, so that no worker is told of the clients' leaving: they can then resume
        # their fights through another gateway.
        stack.callback(ticker.stop)
        ticker.work.append(tick)
        ticker.start(until_next_tick(-_LEAD_SECONDS))
        yield ClusterGateway(**vars(listeners), backend=backend, refused=content_sync.broken)
