"""A server in one process: a world, its clock, its store, the gateway and the admin socket."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from actors.world.inputs import Inputs
from actors.world.reload import Changes
from actors.world.world import World
from net.admin.handlers import LocalOps
from net.gateway.gateway import Gateway
from net.gateway.openings import Openings
from net.gateway.settings import DEFAULT_SAVE_SECONDS, Settings
from net.hosting.instance_watch import InstanceWatch
from net.hosting.local_backend import LocalBackend
from net.hosting.reloader import ContentBundle, Loader, Reloader
from net.hosting.world_host import Host
from net.listeners import Listeners, open_listeners
from net.process.health import Health
from net.process.ticker import Ticker
from net.replay.recorder import Recorder
from net.storage import folder
from net.storage.sqlite import Store
from net.storage.write_behind import WriteBehind

StartRecording = Callable[[Inputs], contextlib.AbstractContextManager[Recorder]]


@dataclass(frozen=True)
class Server(Listeners):
    world: World
    host: Host


@contextlib.asynccontextmanager
async def serve(
    world: World,
    settings: Settings,
    *,
    store_path: Path,
    load: Loader,
    save_seconds: float = DEFAULT_SAVE_SECONDS,
    record: StartRecording | None = None,
    health: Health | None = None,
) -> AsyncIterator[Server]:
    health, limits = health or Health(), settings.limits
    ticker = Ticker(limits.max_lag_ms)
    host = Host(world, ticker, limits, guests=settings.guests)

    async def adopt(bundle: ContentBundle) -> Changes:
        return await host.on_next_tick(partial(host.inputs.reload, bundle.content, bundle.source))

    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(folder.locked(store_path.parent))
        folder.require_no_cluster(store_path.parent)
        store = WriteBehind(await asyncio.to_thread(Store, store_path), limits.max_kills_kept)
        characters = LocalBackend(
            host, store, save_seconds, Openings(limits.max_instances_per_minute)
        )
        gateway, reloader = Gateway(characters, settings, health), Reloader(load, adopt)
        ops = LocalOps(host, gateway, characters, reloader, store.kills)
        health.checks["store"], health.readiness["lag"] = store.problem, ticker.overload
        instances = InstanceWatch(world)
        health.checks["instances"] = instances.problem
        ticker.work += [
            host.tick,
            lambda: gateway.end_tick(world.tick, coalesce_writes=ticker.busy()),
            characters.tick,
            instances.tick,
        ]
        await stack.enter_async_context(store.running())
        listeners = await stack.enter_async_context(open_listeners(gateway, ops, reloader))
        # Only now, so that a server which cannot start leaves an earlier recording alone.
        if record is not None:
            recorder = stack.enter_context(record(host.inputs))
            health.checks["recording"] = recorder.problem
            ticker.work.append(recorder.end_tick)
            # A hurried command may have begun a tick that the clock never completes.
            stack.callback(lambda: recorder.end_tick() if host.tick_begun else None)
        stack.callback(characters.save_all)
        stack.callback(ticker.stop)
        ticker.start()
        yield Server(**vars(listeners), world=world, host=host)
