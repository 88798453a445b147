"""How much faster than real time the simulator plays a raid."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from aggro.content.compile.extensions import Extensions
from aggro.sim.runner import Runner
from aggro.sim.scenario import Scenario, load_scenario
from combat.ticks import to_seconds
from scripts.bench.result import CannotMeasure, Result

RAID = Path(__file__).parents[2] / "examples" / "raid.yaml"
SEEDS = 15


def sim() -> Iterator[Result]:
    scenario = load_scenario(RAID, Extensions())
    speed = median(_times_real_time(scenario, seed) for seed in range(SEEDS))
    yield Result("sim: times real time", f"{speed:,.0f}", "at least 1,000", speed >= 1000)


def _times_real_time(scenario: Scenario, seed: int) -> float:
    """As `aggro sim --quiet` plays it."""
    started = time.perf_counter()
    runner = Runner(scenario, seed, None)
    runner.run()
    seconds = time.perf_counter() - started
    if runner.world.crashes:
        raise CannotMeasure(f"an actor crashed with seed {seed}")
    return to_seconds(runner.world.tick) / seconds
