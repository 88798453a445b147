"""`aggro serve` as a process of its own, on loopback, for the soak and the end-to-end tests."""

import contextlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from net.auth.tokens import TokenKey

AGGRO = (sys.executable, "-m", "aggro")

_START_SECONDS = 30


@dataclass(frozen=True)
class ServerProcess:
    process: "subprocess.Popen[bytes]"
    url: str
    data: Path
    log: Path

    @property
    def admin_path(self) -> Path:
        return self.data / "admin.sock"

    def token(self, name: str, **claims: object) -> str:
        key = TokenKey((self.data / "token.secret").read_bytes())
        return key.sign({"sub": name, **claims}, 300)

    def memory_mib(self) -> float:
        """Resident. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        """Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def serving(folder: Path, *arguments: object, **environment: str) -> Iterator[ServerProcess]:
    """Its data and its log go into `folder`. If it still runs at the end, it is killed."""
    data, log = folder / "data", folder / "server.log"
    command = [*AGGRO, "serve", "--port", "0", "--data", str(data), *map(str, arguments)]
    variables = {**os.environ, **environment}
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stderr=output, env=variables) as server,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not (found := re.search(r"serving (wss?://\S+/play)", log.read_text())):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield ServerProcess(server, found[1], data, log)
        finally:
            server.kill()
