"""A nats-server of a data folder's own: on loopback, with a password that only its children get."""

import asyncio
import contextlib
import os
import re
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from aggro.cli.common import UsageError
from aggro.cli.keys import data_folder
from aggro.cli.server_options import LOOPBACK
from aggro.cli.supervision.children import Child, stop_children
from net.errors import StartError, cause_of
from net.storage.folder import BROKER_FOLDER

_SBIN = ("/usr/sbin", "/usr/local/sbin", "/sbin", "/opt/homebrew/sbin")
_START_SECONDS = 60
_STOP_SECONDS = 0.8
_LOCK_SECONDS = 2


@dataclass(frozen=True)
class PrivateBroker:
    url: str
    folder: Path
    child: Child


def find_nats_server() -> str | None:
    return shutil.which("nats-server") or shutil.which("nats-server", path=os.pathsep.join(_SBIN))


def require_nats_server() -> str:
    program = find_nats_server()
    if program is None:
        raise UsageError(
            "a cluster needs nats-server, which is neither on the PATH nor in /usr/sbin. "
            "On Debian or Ubuntu: apt install nats-server. On macOS: brew install nats-server"
        )
    return program


def free_port(host: str) -> int:
    """For a child that must come back on the same port."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM)[0]
        with socket.socket(family) as probe:
            probe.bind(address)
            return int(probe.getsockname()[1])
    except (OSError, UnicodeError) as error:
        raise StartError(f"cannot listen on {host}: {cause_of(error)}") from None


@contextlib.asynccontextmanager
async def private_broker(program: str, data: Path) -> AsyncIterator[PrivateBroker]:
    folder = data_folder(data_folder(data) / BROKER_FOLDER).resolve()
    port, password, log_path = free_port(LOOPBACK), secrets.token_hex(24), folder / "broker.log"
    config = {
        "listen": f"{LOOPBACK}:{port}",
        "authorization": {"user": "aggro", "password": password},
        "jetstream": {"store_dir": str(folder), **_sync_option(program)},
    }
    with contextlib.ExitStack() as files:
        try:
            lock = files.enter_context((folder / "lock").open("wb"))
            await _lock(lock.fileno(), data)
            log = files.enter_context(log_path.open("wb"))
            (folder / "broker.conf").write_bytes(orjson.dumps(config, option=orjson.OPT_INDENT_2))
            # The broker holds the lock too, in case it outlives this process.
            command = [program, "--config", str(folder / "broker.conf")]
            child = Child("broker", command, keep_open=[lock.fileno()], errors_to=log.fileno())
        except OSError as error:
            raise StartError(f"cannot start a broker in {folder}: {cause_of(error)}") from None
        try:
            await _wait_for_port(child, port, log_path)
            yield PrivateBroker(f"nats://aggro:{password}@{LOOPBACK}:{port}", folder, child)
        finally:
            await stop_children([child], _STOP_SECONDS)


def _sync_option(program: str) -> dict[str, str]:
    """JetStream syncs to the disk every two minutes, which can be changed only since 2.10."""
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    version = [int(number) for number in re.findall(r"\d+", said.stdout)[:2]]
    return {"sync_interval": "1s"} if version >= [2, 10] else {}


async def _lock(descriptor: int, data: Path) -> None:
    """Two brokers on one folder would ruin it. One whose parent was killed is about to end."""
    # Only now, since Windows has none, and imports this module for `serve`.
    import fcntl

    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        await asyncio.sleep(0.05)
    raise StartError(f"another cluster is using the data folder {data}")


async def _wait_for_port(child: Child, port: int, log_path: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while child.process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection((LOOPBACK, port), 1):
            return
        await asyncio.sleep(0.02)
    last_lines = log_path.read_text(errors="replace").splitlines()[-3:]
    raise StartError("\n".join(["nats-server did not start:", *last_lines]))
