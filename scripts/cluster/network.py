"""Where a cluster's processes stand: all on loopback, or each in a network namespace of its own."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path


class Loopback:
    def place(self, name: str) -> tuple[str, list[str]]:
        """A process's address, and what its command must begin with."""
        return "127.0.0.1", []


class Namespaces(Loopback):
    """Joined by a bridge in `hub`. Nothing leads from them to the machine's own network."""

    def __init__(self, hub: str) -> None:
        self._hub = hub
        self._addresses: dict[str, str] = {}

    def place(self, name: str) -> tuple[str, list[str]]:
        space = f"{self._hub}-{name}"
        if name not in self._addresses:
            address = self._addresses[name] = f"10.77.0.{len(self._addresses) + 2}"
            _ip(f"netns add {space}")
            _ip(f"-n {self._hub} link add {name} type veth peer name eth0 netns {space}")
            _ip(f"-n {self._hub} link set {name} master bridge0 up")
            _ip(f"-n {space} address add {address}/24 dev eth0")
            _ip(f"-n {space} link set eth0 up")
        return self._addresses[name], ["ip", "netns", "exec", space]

    @contextlib.contextmanager
    def partition(self, one: str, other: str) -> Iterator[None]:
        """Packets between the two vanish, and neither is told."""
        routes = [
            f"-n {self._hub}-{near} route {{}} blackhole {self._addresses[far]}"
            for near, far in ((one, other), (other, one))
        ]
        for route in routes:
            _ip(route.format("add"))
        try:
            yield
        finally:
            for route in routes:
                _ip(route.format("delete"))


@contextlib.contextmanager
def hub_namespace() -> Iterator[str]:
    """Its name. At the end it is deleted, with all that were joined to it."""
    hub = f"aggro{os.getpid()}"
    _ip(f"netns add {hub}")
    try:
        _ip(f"-n {hub} link add bridge0 type bridge")
        _ip(f"-n {hub} address add 10.77.0.1/24 dev bridge0")
        _ip(f"-n {hub} link set bridge0 up")
        _ip(f"-n {hub} link set lo up")
        yield hub
    finally:
        for space in (*Path("/run/netns").glob(f"{hub}-*"), Path(hub)):
            _ip(f"netns delete {space.name}")


def _ip(arguments: str) -> str:
    return subprocess.check_output(["ip", *arguments.split()], text=True)
