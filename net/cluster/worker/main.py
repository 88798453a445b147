"""A worker: a world that has only the zones which it holds by lease."""

import asyncio
import contextlib
import logging
import os
import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from actors.units.kill_credit import Kill
from actors.world.reload import Changes
from actors.world.world import World
from combat.ticks import TICK_SECONDS
from net.cluster.broker import BrokerSettings, connect
from net.cluster.character_store import Records
from net.cluster.content_sync import ContentSync
from net.cluster.kill_stream import KillStream
from net.cluster.leases import Lease
from net.cluster.membership import Roster
from net.cluster.worker.links import Downlinks
from net.cluster.worker.placement import Placement
from net.cluster.worker.players import WorkerPlayers
from net.cluster.worker.rpc import WorkerOps
from net.hosting.reloader import ContentBundle, Loader
from net.hosting.world_host import Host
from net.limits import Limits
from net.process.health import Health
from net.process.ticker import Ticker
from net.server import StartRecording

logger = logging.getLogger("aggro.cluster")

_LAST_DRAIN_SECONDS = 3


@dataclass(frozen=True)
class Worker:
    name: str
    world: World
    lease: Lease
    drained: asyncio.Event
    # Set if it cannot follow a reload, and so must stop.
    refused: asyncio.Event


def process_name(kind: str) -> str:
    """Never used twice, so that a new process cannot be taken for one that has died."""
    return f"{kind}-{os.getpid()}-{secrets.token_hex(3)}"


def until_next_tick(offset: float = 0) -> float:
    """Every process ticks by the wall clock, so that a batch arrives just before it is needed."""
    return TICK_SECONDS - (time.time() - offset) % TICK_SECONDS


@contextlib.asynccontextmanager
async def run_worker(
    broker_settings: BrokerSettings,
    edition: ContentBundle,
    *,
    name: str,
    load: Loader,
    extensions: list[str],
    seed: int,
    limits: Limits,
    save_seconds: float,
    health: Health,
    record: StartRecording | None = None,
    expected_workers: int = 0,
) -> AsyncIterator[Worker]:
    world, ticker = World(edition.content, seed, owns_all_zones=False), Ticker(limits.max_lag_ms)
    host = Host(world, ticker, limits, guests=False)

    async def adopt(new: ContentBundle) -> Changes:
        return await host.on_next_tick(partial(host.inputs.reload, new.content, new.source))

    async with contextlib.AsyncExitStack() as stack:
        broker = await stack.enter_async_context(connect(broker_settings, name))
        accord = ContentSync(broker, edition, extensions, load, adopt)
        await accord.join()
        lease, roster, records = Lease(broker, name), Roster(broker), Records(broker)
        residents, kills = WorkerPlayers(broker, host, lease, records), KillStream(broker)
        downlinks = Downlinks(broker, residents)
        placement = Placement(broker, host, lease, roster, residents, records, expected_workers)
        ops = WorkerOps(broker, host, placement, residents, downlinks, accord, health)
        steps = [host.tick, placement.tick, downlinks.tick]
        health.checks |= {"broker": broker.problem, "store": residents.problem}
        health.checks["lease"] = lambda: None if lease.valid else "it has lapsed"
        health.checks["lag"] = ticker.overload
        if record is not None:
            recorder = stack.enter_context(record(host.inputs))
            health.checks["recording"] = recorder.problem
            steps.append(recorder.end_tick)

        def tick() -> None:
            # Without its lease the world stands still, since another worker may have its zones.
            for step in steps if lease.valid else ():
                step()

        def report(kill: Kill) -> None:
            if kill["zone"] not in lease.lost:
                kills.add(kill)

        ticker.work.append(tick)
        world.kill_listeners.append(report)
        await kills.open(limits.max_kills_kept)
        await broker.listen(broker.subject("worker", name), downlinks.hear)
        await broker.answer(name, ops.respond)
        await roster.start()
        await placement.start()
        broker.every(save_seconds, residents.checkpoint)
        stack.callback(ticker.stop)
        ticker.start(until_next_tick())
        try:
            yield Worker(name, world, lease, placement.drained, accord.broken)
        finally:
            placement.drain(0)
            try:
                async with asyncio.timeout(_LAST_DRAIN_SECONDS):
                    await placement.drained.wait()
                    await kills.flush()
            except TimeoutError:
                logger.error("the broker did not answer, so players keep their last checkpoint")
