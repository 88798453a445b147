"""`simulate`: a scenario run from Python, as a game's own tests do."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import orjson

from actors.explain.snapshot import snapshot_world
from actors.explain.text import why_text
from actors.explain.why import why_named
from actors.tracing.trace import TraceEvent
from actors.world.world import World
from aggro.content.compile.extensions import load_extensions
from aggro.sim.expectations import Miss
from aggro.sim.referee import Outcome
from aggro.sim.runner import Runner
from aggro.sim.scenario import load_scenario
from combat.ticks import to_seconds
from protocol.errors import Refusal


class ExpectationError(AssertionError):
    """A scenario's expectations did not all hold. The message has one line for each miss."""


class Explanation(dict[str, Any]):
    """`name` and `sections`, as in JSON. As a string it is the text that `--why` prints."""

    def __str__(self) -> str:
        return why_text(self)


@dataclass(frozen=True)
class Simulation:
    """What `simulate` saw: the events of `aggro sim --json`, and every unit at the end."""

    events: list[dict[str, Any]]
    units: dict[str, dict[str, Any]]
    misses: list[Miss]
    # How the fight was decided, and when.
    outcome: Outcome = "timeout"
    seconds: float = 0
    world: InitVar[World | None] = None

    def __post_init__(self, world: World | None) -> None:
        # Not a field, so that a simulation can still be compared, copied and pickled as data.
        vars(self)["_world"] = world

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def why(self, name: str, about: str | None = None) -> Explanation:
        """Explain a unit or an encounter as it was at the end. Raises ValueError if it is unknown.

        `about` is `target`, `hate`, `hits`, a stat or another unit's name.
        """
        world: World | None = vars(self).get("_world")
        if world is None:
            raise ValueError("a copy of a simulation cannot say why; ask the original")
        try:
            return Explanation(why_named(world, name, about))
        except Refusal as refusal:
            raise ValueError(refusal.message) from None


def simulate(
    scenario: str | PathLike[str],
    *,
    seed: int = 0,
    extend: Iterable[str | PathLike[str]] = (),
    check: bool = True,
    encoding: str | None = None,
) -> Simulation:
    """Run a scenario file, with the extension files in `extend`.

    Raises ContentError if it is broken, and ExpectationError if an expectation is missed, unless
    `check` is false. `encoding` is that of the files which are not Unicode.
    """
    __tracebackhide__ = True
    events: list[TraceEvent] = []

    def keep(event: TraceEvent) -> None:
        events.append(orjson.loads(orjson.dumps(event)))

    loaded = load_scenario(Path(scenario), load_extensions(extend), encoding=encoding)
    runner = Runner(loaded, seed, keep)
    misses = runner.run()
    if misses and check:
        raise ExpectationError("\n".join(str(miss) for miss in misses))
    world, verdict = runner.world, runner.referee.verdict
    assert verdict is not None
    seconds = to_seconds(verdict.tick)
    return Simulation(events, snapshot_world(world), misses, verdict.outcome, seconds, world)
