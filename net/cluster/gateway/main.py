"""A gateway in a cluster: sockets and the admin's doors, with no world of its own."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from actors.world.reload import Changes
from combat.ticks import TICK_SECONDS
from net.cluster.broker import BrokerSettings, connect
from net.cluster.character_store import Records
from net.cluster.content_sync import ContentSync
from net.cluster.gateway.admin import ClusterOps
from net.cluster.gateway.backend import RemoteRealm
from net.cluster.kill_stream import KillStream
from net.cluster.membership import Roster
from net.cluster.worker.main import until_next_tick
from net.gateway.gateway import Gateway
from net.gateway.settings import Settings
from net.hosting.reloader import ContentBundle, Loader, Reloader
from net.listeners import Listeners, open_doors
from net.process.health import Health
from net.process.ticker import Ticker
from protocol.errors import Refusal

# Commands leave this long before the workers' tick.
_LEAD_SECONDS = 0.006
_WAIT_SECONDS = 60
_RELOAD_SECONDS = 100


@dataclass(frozen=True)
class ClusterGateway(Listeners):
    backend: RemoteRealm
    # Set if it cannot follow a reload, and so must stop.
    refused: asyncio.Event


@contextlib.asynccontextmanager
async def run_gateway(
    broker_settings: BrokerSettings,
    edition: ContentBundle,
    settings: Settings,
    *,
    name: str,
    load: Loader,
    extensions: list[str],
    health: Health,
    expected_workers: int = 0,
    on_reload: Callable[[ContentBundle], None] = lambda edition: None,
) -> AsyncIterator[ClusterGateway]:
    async def adopt(new: ContentBundle) -> Changes:
        backend.content = new.content
        await asyncio.to_thread(on_reload, new)
        return Changes(0, 0, 0)

    async def ask_each(question: list[str]) -> list[list[int]]:
        async def ask(worker: str) -> list[int]:
            try:
                return await broker.ask(worker, question, _RELOAD_SECONDS) or []
            except Refusal as refusal:
                if question[0] == "follow":
                    # The reload stands, and that worker will follow it or stop.
                    return []
                raise Refusal("bad_content", f"{worker}: {refusal.message}") from None

        return await asyncio.gather(*(ask(status.name) for status in roster.live()))

    async def reload_all(new: ContentBundle) -> Changes:
        await ask_each(["prepare", accord.digest_of(new)])
        await accord.publish(new)
        await accord.follow()
        counts = [each for each in await ask_each(["follow"]) if each]
        return Changes(*(sum(each[index] for each in counts) for index in range(3)))

    def unplaced() -> str | None:
        lasting = (zone for zone, plan in backend.content.zones.items() if not plan.instanced)
        zones = roster.unowned(lasting)
        return f"no worker has {', '.join(zones)}" if zones else None

    def tick() -> None:
        backend.tick()
        # Frames leave as their batches arrive. These are the rest, before the number rises.
        gateway.end_tick(gateway.tick)
        gateway.tick += 1

    async with contextlib.AsyncExitStack() as stack:
        broker = await stack.enter_async_context(connect(broker_settings, name))
        roster, records, kills = Roster(broker), Records(broker), KillStream(broker)
        backend = RemoteRealm(broker, roster, records, name, edition.content)
        accord = ContentSync(broker, edition, extensions, load, adopt)
        await accord.join()
        await kills.open(settings.limits.max_kills_kept)
        await broker.listen(broker.subject("gateway", name), backend.hear)
        await roster.start()
        gateway, ticker = Gateway(backend, settings, health), Ticker(settings.limits.max_lag_ms)
        backend.send_frames, backend.overload = gateway.send_frames, ticker.overload
        health.checks["zones"] = unplaced
        health.readiness |= {"broker": broker.problem, "lag": ticker.overload}
        health.readiness["workers"] = lambda: None if roster.live() else "none is running"
        deadline = time.monotonic() + _WAIT_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        while expected_workers and time.monotonic() < deadline:
            if len(roster.live()) >= expected_workers and not unplaced():
                break
            await asyncio.sleep(TICK_SECONDS)
        reloader = Reloader(load, reload_all)
        ops = ClusterOps(gateway, backend, roster, records, kills, reloader)
        doors = await stack.enter_async_context(open_doors(gateway, ops, reloader))
        # It stops first, so that no worker is told of the clients' leaving: they can then resume
        # their fights through another gateway.
        stack.callback(ticker.stop)
        ticker.work.append(tick)
        ticker.start(until_next_tick(-_LEAD_SECONDS))
        yield ClusterGateway(**vars(doors), backend=backend, refused=accord.broken)
