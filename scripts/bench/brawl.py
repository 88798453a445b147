"""The CPU that 1,000 monsters take when they all see each other, and start to fight, at once."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from actors.world.world import World
from aggro.content.bundle import ContentFiles
from aggro.content.loader import collector_paused
from combat.space.geometry import Point
from combat.ticks import TICKS_PER_SECOND
from scripts.bench.result import CannotMeasure, Result

MONSTERS = 1000
SECONDS = 3
RUNS = 3
_SIDES = ("red", "blue")


def brawl() -> Iterator[Result]:
    for where, places in (
        ("on one spot", [(0.0, 0.0)] * MONSTERS),
        ("1 m apart", [(float(n % 32), float(n // 32)) for n in range(MONSTERS)]),
    ):
        cpu = median(_cpu_seconds(places) for _ in range(RUNS))
        yield Result(f"brawl {where}: seconds of CPU", f"{cpu:.1f}", "at most 3", cpu <= 3)


def _cpu_seconds(places: list[Point]) -> float:
    """From before they are spawned until they have fought for `SECONDS`."""
    fighter = {"kind": "monster", "aggressive": True, "stats": {"max_hp": 10**6, "attack": 10}}
    content = {
        "factions": {"red": {"hostile": ["blue"]}, "blue": {}},
        "units": {side: {**fighter, "faction": side} for side in _SIDES},
        "spawns": [{"unit": _SIDES[n % 2], "at": at} for n, at in enumerate(places)],
    }
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "brawl.yaml").write_text(json.dumps(content))
        world = World(ContentFiles(path).load().content, seed=1)
    # A server never collects old objects in the middle of a fight either.
    with collector_paused():
        started = time.process_time()
        world.populate()
        for _ in range(SECONDS * TICKS_PER_SECOND):
            world.advance()
        seconds = time.process_time() - started
    if world.runtime.backlog() or not world.health_lost:
        raise CannotMeasure("the fight had not got under way")
    return seconds
