"""Starts a broker, gateways and workers as a studio would on its machines, and ends them all."""

import asyncio
import contextlib
import os
import secrets
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from aggro.cli.supervision.children import DIE_WITH_PARENT
from aggro.cli.supervision.private_broker import free_port, require_nats_server
from aggro.client.admin import connect_admin
from aggro.client.errors import Refused
from net.auth.tokens import TokenKey
from scripts.cluster.network import Loopback
from scripts.server_process import AGGRO

_START_SECONDS = 60


class Part:
    def __init__(self, name: str, command: Sequence[object], folder: Path) -> None:
        self.name = name
        self.url = ""
        self.admin_path = folder / f"{name}.sock"
        self.log = folder / f"{name}.log"
        self._command = [str(each) for each in command]
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, stderr=log, cwd=self.log.parent, preexec_fn=DIE_WITH_PARENT
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    async def pause(self, seconds: float) -> None:
        self.process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(seconds)
        finally:
            self.process.send_signal(signal.SIGCONT)

    def cpu_seconds(self) -> float:
        """Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def ask(self, op: str, patience: float = 3, /, **fields: object) -> Any:
        """Raises OSError or Refused."""
        async with asyncio.timeout(patience), connect_admin(self.admin_path) as admin:
            return await admin.request(op, **fields)


class Rig:
    def __init__(self, folder: Path, content: object, network: Loopback, prefix: list[str]) -> None:
        """`prefix` goes before every command."""
        self.broker: list[Part] = []
        self.broker_urls: list[str] = []
        self.gateways: list[Part] = []
        self.workers: list[Part] = []
        self.network = network
        self._folder = folder
        self._prefix = prefix
        secret = secrets.token_hex(32)
        (folder / "secret").write_text(secret)
        (folder / "world.yaml").write_bytes(orjson.dumps(content))
        self.key = TokenKey(secret.encode())

    @property
    def parts(self) -> list[Part]:
        return [*self.broker, *self.gateways, *self.workers]

    async def start_alone(self) -> None:
        """One process and no broker, for comparison."""
        self._add_gateway("server", "serve", [])
        await self.wait_until_whole()

    async def start(
        self,
        workers: int,
        gateways: int,
        flags: Sequence[object] = (),
        worker_flags: Sequence[object] = (),
        nodes: int = 1,
    ) -> None:
        self._start_broker(nodes)
        shared = ["--nats", ",".join(self.broker_urls), "--replicas", nodes, *flags]
        for number in range(1, workers + 1):
            name = f"worker{number}"
            command = [*AGGRO, "worker", "world.yaml", "--expect-workers", workers, *shared]
            command, inside = [*command, *worker_flags], self.network.place(name)[1]
            self.workers.append(Part(name, [*inside, *self._prefix, *command], self._folder))
        for number in range(1, gateways + 1):
            self._add_gateway(f"gateway{number}", "gateway", shared)
        await self.wait_until_whole()

    def _start_broker(self, nodes: int) -> None:
        program, password = require_nats_server(), secrets.token_hex(16)
        address, inside = self.network.place("broker")
        routes = [f"nats://{address}:{free_port('127.0.0.1')}" for _ in range(nodes)]
        for number, route in enumerate(routes, 1):
            name, port = "broker" if nodes == 1 else f"node{number}", free_port("127.0.0.1")
            command = [program, "-a", address, "-p", port, "-js", "-sd", name, "--auth", password]
            if nodes > 1:
                command += ["-n", name, "--cluster_name", "test", "--cluster", route]
                command += ["--routes", ",".join(routes)]
            self.broker.append(Part(name, [*inside, *self._prefix, *command], self._folder))
            self.broker_urls.append(f"nats://{password}@{address}:{port}")

    def _add_gateway(self, name: str, kind: str, flags: Sequence[object]) -> None:
        (address, inside), port = self.network.place(name), free_port("127.0.0.1")
        command = [*AGGRO, kind, "world.yaml", "--host", address, "--port", port, *flags]
        command += ["--token-key", "secret", "--admin-socket", f"{name}.sock"]
        self.gateways.append(Part(name, [*inside, *self._prefix, *command], self._folder))
        self.gateways[-1].url = f"ws://{address}:{port}/play"

    async def wait_until_whole(self) -> None:
        """Until every gateway sees every worker, and nothing is wrong."""
        deadline = time.monotonic() + _START_SECONDS
        for gateway in self.gateways:
            while True:
                with contextlib.suppress(OSError, Refused):
                    stats = await gateway.ask("stats")
                    if len(stats.get("workers", ())) == len(self.workers) and not stats["problems"]:
                        break
                if time.monotonic() > deadline:
                    logs = "\n".join(part.log.read_text()[-2000:] for part in self.parts)
                    raise RuntimeError(f"the cluster did not come together:\n{logs}")
                await asyncio.sleep(0.1)


@contextlib.asynccontextmanager
async def rig(
    folder: Path, content: object, network: Loopback | None = None, prefix: Sequence[str] = ()
) -> AsyncIterator[Rig]:
    made = Rig(folder, content, network or Loopback(), list(prefix))
    try:
        yield made
    finally:
        for part in made.parts:
            part.kill()
