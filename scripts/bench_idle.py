"""Measures what idle monsters cost a real server. Linux only.

.venv/bin/python scripts/bench_idle.py [MONSTERS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MEASURED_SECONDS = 10


class Cost(NamedTuple):
    start_seconds: float
    memory_kib: int
    cpu_percent: float


def world(monsters: int) -> str:
    spawns = (f"{{unit: wolf, at: [{n % 300 * 10}, {n // 300 * 10}]}}" for n in range(monsters))
    return (
        "factions: {beasts: {hostile: [heroes]}, heroes: {}}\n"
        "units: {wolf: {kind: monster, faction: beasts, aggressive: true, stats: {hp_regen: 1}}}\n"
        f"zones: {{field: {{spawns: [{', '.join(spawns)}]}}}}\n"
    )


def measure(monsters: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "world.yaml").write_text(world(monsters))
        command = [sys.executable, "-m", "aggro", "serve", "world.yaml", "--port", "0"]
        launched = time.monotonic()
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr is not None
                if "serving" not in (line := server.stderr.readline()):
                    sys.exit(line)
                start_seconds, process = time.monotonic() - launched, Path(f"/proc/{server.pid}")
                before = cpu_seconds(process)
                time.sleep(MEASURED_SECONDS)
                cpu = (cpu_seconds(process) - before) / MEASURED_SECONDS
                memory = (process / "status").read_text().split("VmRSS:")[1].split()[0]
                return Cost(start_seconds, int(memory), 100 * cpu)
            finally:
                server.terminate()


def cpu_seconds(process: Path) -> float:
    return int((process / "schedstat").read_text().split()[0]) / 1e9


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 10_000
    empty, full = measure(0), measure(count)
    for monsters, cost in ((0, empty), (count, full)):
        print(
            f"{monsters:7} monsters: starts in {cost.start_seconds:.1f} s, "
            f"{cost.memory_kib / 1024:.0f} MiB, {cost.cpu_percent:.2f}% of a core"
        )
    print(f"{(full.memory_kib - empty.memory_kib) / count:.1f} KiB for each monster")
