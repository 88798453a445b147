"""Plays a scenario's steps against a world."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any

import orjson

from actors import orders
from actors.autopilot import Autopilot
from actors.snapshot import snapshot, snapshot_world
from actors.trace import Listener, TraceEvent
from actors.unit import Unit
from actors.world import DEFAULT_INSTANCE, World
from aggro.extensions import load_extensions
from aggro.sim.expectations import Miss, differences
from aggro.sim.referee import Referee
from aggro.sim.scenario import Scenario, load_scenario
from aggro.sim.schema import Step
from combat.ticks import to_seconds, to_ticks
from protocol import commands
from protocol.errors import Refusal, quote


class ExpectationError(AssertionError):
    """A scenario's expectations did not all hold. The message has one line for each miss."""


@dataclass(frozen=True)
class Simulation:
    """What `simulate` saw: the events of `aggro sim --json`, and every unit after the last step."""

    events: list[dict[str, Any]]
    units: dict[str, dict[str, Any]]
    misses: list[Miss]


def simulate(
    scenario: str | PathLike[str],
    *,
    seed: int = 0,
    extend: Iterable[str | PathLike[str]] = (),
    check: bool = True,
) -> Simulation:
    """Run a scenario file, with the extension files in `extend`.

    Raises ContentError if it is broken, and ExpectationError if an expectation is missed, unless
    `check` is false.
    """
    __tracebackhide__ = True
    events: list[TraceEvent] = []

    def keep(event: TraceEvent) -> None:
        events.append(orjson.loads(orjson.dumps(event)))

    runner = Runner(load_scenario(Path(scenario), load_extensions(extend)), seed, keep)
    misses = runner.run()
    if misses and check:
        raise ExpectationError("\n".join(str(miss) for miss in misses))
    return Simulation(events, snapshot_world(runner.world), misses)


class Runner:
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        listener: Listener,
        shuffle: Random | None = None,
    ) -> None:
        self._scenario = scenario
        self.misses: list[Miss] = []
        self.world = World(scenario.content, seed, shuffle=shuffle)
        self.world.player_class = Autopilot
        self.world.trace.listeners.append(listener)
        self.referee = Referee(scenario.terms, self.world)

    def run(self) -> list[Miss]:
        for _ in self.play():
            pass
        return self.misses

    def play(self) -> Iterator[None]:
        """Pauses at the end of each tick. Every step is played, even once the fight is decided."""
        world, referee = self.world, self.referee
        world.populate(self._scenario.scene)
        for index, step in enumerate(self._scenario.steps):
            while world.tick < to_ticks(step.t):
                referee.rule()
                yield
                world.advance()
            if step.who is not None:
                self._act(index, step, step.who)
            if step.snapshot:
                world.trace.emit("snapshot", {"units": snapshot_world(world)})
            if step.expect:
                self._check(index, step)
        while True:
            referee.rule()
            yield
            if referee.verdict is not None:
                return
            world.advance()

    def _act(self, index: int, step: Step, who: str) -> None:
        try:
            unit = self._present(who)
            self.world.ask(unit, self._order(index, step, unit))
        except Refusal as refusal:
            fields = {"who": who, "code": refusal.code, "message": refusal.message}
            self.world.trace.emit("refused", fields)

    def _order(self, index: int, step: Step, unit: Unit) -> object:
        if step.cast is not None:
            target = None if step.target is None else self._present(step.target).id
            skill = self._scenario.casts[index]
            if step.level is None:
                skill = unit.presence.type.skills.get(skill.id, skill)
            return orders.CastAny(skill, target, step.at)
        if step.release:
            return commands.Release()
        if step.attack is not None:
            return commands.Attack(target=self._present(step.attack).id)
        if step.move is not None:
            return commands.Move(to=step.move)
        if step.teleport is not None:
            zone = self.world.zone(step.zone or unit.zone.id, DEFAULT_INSTANCE)
            return orders.Relocate(zone.id, step.teleport)
        if step.buff is not None:
            return orders.GiveBuff(self.world.content.buffs[step.buff, 1])
        if step.unbuff is not None:
            return orders.TakeBuff(step.unbuff)
        if step.logout:
            return orders.Leave("logout")
        return orders.Kill() if step.kill else commands.Revive()

    def _find(self, label: str) -> Unit | None:
        try:
            return self.world.find(label)
        except Refusal:
            return None

    def _present(self, label: str) -> Unit:
        unit = self._find(label)
        if unit is None:
            raise Refusal("unknown_target", f"{quote(label)} is not here")
        return unit

    def _check(self, index: int, step: Step) -> None:
        document, now, misses = self._scenario.document, to_seconds(self.world.tick), []
        for who, expectation in (step.expect or {}).items():
            unit = self._find(who)
            for field, wanted, got in differences(expectation, snapshot(unit) if unit else None):
                file, line, *_ = document.place(("steps", index, "expect", who, field or ""))
                misses.append(Miss(file, line, now, who, field, wanted, got))
        for miss in misses:
            self.world.trace.emit("missed", asdict(miss))
        if not misses:
            self.world.trace.emit("met", {"line": document.place(("steps", index)).line})
        self.misses += misses
