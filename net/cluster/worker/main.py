"""A worker: a world that has only the zones which it holds by lease."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial

from actors.units.kill_credit import Kill
from actors.world.reload import Changes
from actors.world.world import World
from net.cluster.broker import BrokerSettings, connect
from net.cluster.character_store import CharacterStore
from net.cluster.content_sync import ContentSync
from net.cluster.kill_stream import KillStream
from net.cluster.leases import Lease
from net.cluster.membership import Membership
from net.cluster.process import until_next_tick
from net.cluster.worker.links import GatewayLinks
from net.cluster.worker.placement import Placement
from net.cluster.worker.players import WorkerPlayers
from net.cluster.worker.rpc import WorkerOps
from net.cluster.worker.stalls import Stalls
from net.hosting.instance_watch import InstanceWatch
from net.hosting.reloader import ContentBundle, Loader
from net.hosting.world_host import Host
from net.limits import Limits
from net.process.health import Health
from net.process.ticker import Ticker
from net.process.watchdog import Watchdog
from net.replay.clips import Clips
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


@contextlib.asynccontextmanager
async def run_worker(
    broker_settings: BrokerSettings,
    bundle: ContentBundle,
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
    give_up: Callable[[], None] = lambda: None,
) -> AsyncIterator[Worker]:
    """`give_up` is called, in another thread, to end a process whose tick never ends."""
    world, ticker = World(bundle.content, seed, owns_all_zones=False), Ticker(limits.max_lag_ms)
    host = Host(world, ticker, limits, guests=False)

    async def adopt(new: ContentBundle) -> Changes:
        return await host.on_next_tick(partial(host.inputs.reload, new.content, new.source))

    async with contextlib.AsyncExitStack() as stack:
        broker = await stack.enter_async_context(connect(broker_settings, name))
        content_sync = ContentSync(broker, bundle, extensions, load, adopt)
        await content_sync.join()
        lease, membership, characters = (
            Lease(broker, name),
            Membership(broker),
            CharacterStore(broker),
        )
        players, kills = WorkerPlayers(broker, host, lease, characters), KillStream(broker)
        links = GatewayLinks(broker, players, lease)
        stalls = Stalls(broker, lambda: content_sync.digest)
        watchdog = Watchdog(stalls.alarms(give_up))
        placement = Placement(
            broker, host, lease, membership, players, characters, stalls, expected_workers
        )
        ops = WorkerOps(broker, host, placement, players, links, content_sync, health)
        instances = InstanceWatch(world)
        steps = [host.tick, instances.tick, placement.tick, links.tick]
        health.checks |= {"broker": broker.problem, "store": players.problem}
        health.checks["lease"] = lambda: None if lease.valid else "it has lapsed"
        health.checks |= {"lag": ticker.overload, "stalls": stalls.problem}
        health.checks["instances"] = instances.problem
        if record is not None:
            recorder = stack.enter_context(record(host.inputs))
            health.checks["recording"] = recorder.problem
            steps.append(recorder.end_tick)
            kills.id_listeners.append(recorder.note_kill)
            ops.clips = stack.enter_context(contextlib.closing(Clips(recorder)))
            # A hurried command may have begun a tick that the clock never completes.
            stack.callback(lambda: recorder.end_tick() if host.tick_begun else None)

        def tick() -> None:
            # Without its lease the world stands still, since another worker may have its zones.
            for step in steps if lease.valid else ():
                step()

        def report(kill: Kill) -> None:
            if kill["zone"] not in lease.lost:
                kills.add(kill)

        ticker.work += [watchdog.tick, tick]
        world.kill_listeners.append(report)
        await kills.open(limits.max_kills_kept)
        await broker.listen(broker.subject("worker", name), links.hear)
        await broker.answer(name, ops.respond)
        await membership.start()
        await placement.start()
        broker.every(save_seconds, players.checkpoint)
        stack.enter_context(watchdog.running())
        stack.callback(ticker.stop)
        ticker.start(until_next_tick())
        try:
            yield Worker(name, world, lease, placement.drained, content_sync.broken)
        finally:
            placement.drain(0)
            try:
                async with asyncio.timeout(_LAST_DRAIN_SECONDS):
                    await placement.drained.wait()
                    await kills.flush()
            except TimeoutError:
                logger.error("the broker did not answer, so players keep their last checkpoint")
