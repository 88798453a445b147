"""Gateways and workers in the test's own process, each on a cable to the broker that can be cut."""

import asyncio
import contextlib
import socket
import time
from types import SimpleNamespace

from aggro.client.admin import connect_admin
from net.cluster.broker import BrokerSettings
from net.cluster.gateway.main import run_gateway
from net.cluster.process import process_name
from net.cluster.worker.main import run_worker
from net.gateway.settings import Settings
from net.hosting.reloader import ContentBundle
from net.limits import Limits
from net.process.health import Health
from tests.support.arena import compile_content
from tests.support.client import enter
from tests.support.server import KEY, SECTIONS, token_for

LEASE_SECONDS = 1.5

GAME = {
    "units": {
        "hero": {
            "kind": "player",
            "faction": "heroes",
            "stats": {"max_hp": 1000, "max_mana": 100},
            "growth": {"max_hp": 100},
            "skills": ["poke", "bleed"],
        },
        "wolf": {
            "kind": "monster",
            "faction": "beasts",
            "stats": {"max_hp": 200},
            "hate": {"idle_seconds": 600},
        },
    },
    "skills": {
        "poke": {"effects": [{"damage": 10}]},
        "bleed": {
            "targets": "self",
            "cooldown": 600,
            "cost": 30,
            "effects": [{"damage": 250}, {"buff": "blessed"}],
        },
    },
    "zones": {
        "field": SECTIONS["zones"]["field"],
        "cave": {
            "entries": {"mouth": [5, 5]},
            "spawns": [{"unit": "wolf", "name": "beta", "at": [9, 5]}],
        },
        "crypt": {"instanced": True, "empty_seconds": 1},
    },
}


def bundle(**sections):
    game = GAME | sections
    return ContentBundle(compile_content(**game).content, [], repr(game))


def wait_for_port(port):
    deadline = time.monotonic() + 20
    while True:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        assert time.monotonic() < deadline
        time.sleep(0.02)


async def until(look, seconds=20):
    """The first true value of a function, which may be async."""
    async with asyncio.timeout(seconds):
        while True:
            found = look()
            if found := await found if asyncio.iscoroutine(found) else found:
                return found
            await asyncio.sleep(0.02)


class Cable:
    """While it is cut, bytes wait in it, as they do in a partition."""

    def __init__(self, port):
        self._port, self._whole, self._tasks = port, asyncio.Event(), set()
        self._whole.set()
        self.cut, self.mend = self._whole.clear, self._whole.set

    async def open(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        return f"nats://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"

    async def close(self):
        self._listener.close()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _carry(self, near_reader, near_writer):
        async def pump(reader, writer):
            with contextlib.suppress(OSError, RuntimeError):
                while data := await reader.read(2**16):
                    await self._whole.wait()
                    writer.write(data)
            writer.close()

        self._tasks.add(asyncio.current_task())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(pump(near_reader, far_writer), pump(far_reader, near_writer))


class Cluster:
    def __init__(self, stack, port, name, folder):
        self.stack, self.port, self.name, self.folder = stack, port, name, folder
        self.workers, self.gateways = [], []

    def settings(self, url=None):
        urls = (url or f"nats://127.0.0.1:{self.port}",)
        return BrokerSettings(urls=urls, cluster=self.name, lease_seconds=LEASE_SECONDS)

    async def _start(self, parts, run, files, *arguments, **keys):
        part = SimpleNamespace(cable=Cable(self.port), files=files or bundle(), health=Health())
        own = contextlib.AsyncExitStack()
        settings = self.settings(await part.cable.open())
        own.push_async_callback(part.cable.close)
        part.stop = own.aclose
        parts.append(part)
        keys |= {"load": lambda: part.files, "extensions": [], "health": part.health}
        running = await own.enter_async_context(run(settings, part.files, *arguments, **keys))
        vars(part).update(vars(running))
        return part

    async def worker(self, files=None, **keys):
        keys |= {"name": process_name("worker"), "limits": Limits(), "seed": 1}
        return await self._start(self.workers, run_worker, files, save_seconds=0.2, **keys)

    async def gateway(self, files=None, **keys):
        path = self.folder / f"{len(self.gateways)}.sock"
        settings = Settings(host="127.0.0.1", port=0, admin_path=path, token_key=KEY, guests=True)
        name = process_name("gateway")
        gateway = await self._start(self.gateways, run_gateway, files, settings, name=name, **keys)
        gateway.admin = await self.stack.enter_async_context(connect_admin(path))
        return gateway

    async def start(self, workers=2):
        # Unlike `gather`, this leaves none starting behind the back of `stop` if one fails.
        async with asyncio.TaskGroup() as group:
            for _ in range(workers):
                group.create_task(self.worker(expected_workers=workers))
        self.admin = (await self.gateway(expected_workers=workers)).admin
        return self

    async def enter(self, name, gateway=0, **claims):
        return await enter(self.stack, self.gateways[gateway].url, token=token_for(name, **claims))

    def live_owners(self, zone):
        return [each for each in self.workers if each.lease.valid and zone in each.lease.zones]

    def owner(self, zone):
        (owner,) = self.live_owners(zone)
        return owner

    def zones_with(self, name):
        worlds = [each.world for each in self.workers if each.lease.valid]
        return [world.players[name].zone.id for world in worlds if name in world.players]

    async def stop(self):
        for part in (*self.gateways, *self.workers):
            part.cable.mend()
        await asyncio.gather(*(part.stop() for part in (*self.gateways, *self.workers)))
