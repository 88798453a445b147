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
from net.hosting.kept_fights import KeptFights, set_aside
from net.hosting.local_backend import LocalBackend
from net.hosting.reloader import ContentBundle, Loader, Reloader, would_change
from net.hosting.world_host import Host
from net.listeners import Listeners, open_listeners
from net.process.health import Health
from net.process.ticker import Ticker
from net.replay.clips import Clips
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
    make_world: World | Callable[[], World],
    settings: Settings,
    *,
    store_path: Path,
    load: Loader,
    save_seconds: float = DEFAULT_SAVE_SECONDS,
    record: StartRecording | None = None,
    fights: KeptFights | None = None,
    health: Health | None = None,
) -> AsyncIterator[Server]:
    """With `fights`, the world is made only if the last server has left none to go on with."""
    health, limits = health or Health(), settings.limits
    ticker = Ticker(limits.max_lag_ms)

    async def adopt(bundle: ContentBundle) -> Changes:
        if not await would_change(world, bundle.content):
            return Changes(0, 0, 0)
        return await host.on_next_tick(partial(host.inputs.reload, bundle.content, bundle.source))

    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(folder.locked(store_path.parent))
        folder.require_no_cluster(store_path.parent)
        database = await asyncio.to_thread(Store, store_path)
        kept = fights.restore(database) if fights else None
        world = kept or (make_world if isinstance(make_world, World) else make_world())
        host = Host(world, ticker, limits, guests=settings.guests)
        store = WriteBehind(database, limits.max_kills_kept)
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
            lambda: gateway.end_tick(world.tick, load=ticker.load()),
            characters.tick,
            instances.tick,
        ]
        await stack.enter_async_context(store.running())
        # What is put on this is done once the listeners have closed, and nothing can change.
        last_acts = await stack.enter_async_context(contextlib.AsyncExitStack())
        listeners = await stack.enter_async_context(open_listeners(gateway, ops, reloader))
        # Only now, so that a server which cannot start leaves the last one's files alone.
        if fights is None:
            set_aside(store_path.parent, "this server was started without --keep-fights")
        else:
            fights.go_on(host.inputs, characters.visits)
            last_acts.push_async_callback(fights.keep, host.inputs, characters.visits, store)
        if record is not None:
            recorder = stack.enter_context(record(host.inputs))
            health.checks["recording"] = recorder.problem
            ticker.work.append(recorder.end_tick)
            store.kill_id_listeners.append(recorder.note_kill)
            ops.clips = stack.enter_context(contextlib.closing(Clips(recorder)))
            # A hurried command may have begun a tick that the clock never completes.
            stack.callback(lambda: recorder.end_tick() if host.tick_begun else None)
        stack.callback(characters.save_all)
        stack.callback(ticker.stop)
        ticker.start()
        yield Server(**vars(listeners), world=world, host=host)
