"""The behaviour tree engine: the nodes that steer other nodes.

A running node is a generator. It yields a Wait whenever it cannot go on, and returns whether it
succeeded. It may be resumed before its Wait is over, so it always checks again. Closing the
generator aborts the node and all below it.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from combat.formula import Formula
from combat.ticks import to_seconds
from combat.tree_agent import Agent

TreeEvent = Literal["hurt", "healed", "buffs", "hate", "target", "cast_end", "board", "summons"]
ANY_EVENT: frozenset[str] = frozenset(get_args(TreeEvent))


class Wait(NamedTuple):
    """Wake me at this tick, or on one of these events. `doing` names the running leaves."""

    doing: tuple[str, ...]
    tick: float = math.inf
    events: frozenset[str] = frozenset()


Steps = Generator[Wait, None, bool]


class Node(ABC):
    __slots__ = ()

    @abstractmethod
    def run(self, agent: Agent) -> Steps: ...


def sleep(agent: Agent, tick: int, doing: str) -> Steps:
    while agent.tick < tick:
        yield Wait((doing,), tick)
    return True


def at_once(outcome: bool) -> Steps:
    yield from ()
    return outcome


def _watch(agent: Agent, condition: Formula, doing: tuple[str, ...]) -> Wait:
    """Conditions change with events, except for what drifts, as regeneration and distance do."""
    tick = agent.tick + agent.glance_ticks if agent.drifts(condition) else math.inf
    return Wait(doing, tick, ANY_EVENT)


def _resume(steps: Steps) -> Wait | bool:
    try:
        return next(steps)
    except StopIteration as end:
        return bool(end.value)


def _merge(waits: list[Wait]) -> Wait:
    doing = tuple(leaf for wait in waits for leaf in wait.doing)
    events = frozenset().union(*(wait.events for wait in waits))
    return Wait(doing, min(wait.tick for wait in waits), events)


def _under(label: str, steps: Steps) -> Steps:
    with closing(steps):
        while isinstance(step := _resume(steps), Wait):
            yield step._replace(doing=tuple(f"{label} > {leaf}" for leaf in step.doing))
        return step


@dataclass(frozen=True, slots=True)
class Series(Node):
    """A sequence stops at the first failure, and a selector at the first success."""

    kind: Literal["sequence", "selector"]
    children: tuple[Node, ...]

    def run(self, agent: Agent) -> Steps:
        stops_at = self.kind == "selector"
        for number, child in enumerate(self.children, 1):
            label = f"{self.kind} {number}/{len(self.children)}"
            if (yield from _under(label, child.run(agent))) == stops_at:
                return stops_at
        return not stops_at


@dataclass(frozen=True, slots=True)
class Parallel(Node):
    """Succeeds if all do. A race ends with its first child to end, and aborts the others."""

    children: tuple[Node, ...]
    race: bool = False

    def run(self, agent: Agent) -> Steps:
        running, succeeded = [child.run(agent) for child in self.children], True
        try:
            while True:
                waits = []
                for steps in list(running):
                    step = _resume(steps)
                    if isinstance(step, Wait):
                        waits.append(step)
                    elif self.race:
                        return step
                    else:
                        running.remove(steps)
                        succeeded &= step
                if not waits:
                    return succeeded
                yield _merge(waits)
        finally:
            for steps in running:
                steps.close()


@dataclass(frozen=True, slots=True)
class RandomChoice(Node):
    children: tuple[Node, ...]
    weights: tuple[float, ...]

    def run(self, agent: Agent) -> Steps:
        (child,) = agent.rng.choices(self.children, self.weights)
        return (yield from _under("random", child.run(agent)))


@dataclass(frozen=True, slots=True)
class Condition(Node):
    formula: Formula

    def run(self, agent: Agent) -> Steps:
        return at_once(bool(agent.evaluate(self.formula)))


@dataclass(frozen=True, slots=True)
class Sleep(Node):
    ticks: int

    def run(self, agent: Agent) -> Steps:
        return sleep(agent, agent.tick + self.ticks, f"wait {to_seconds(self.ticks):g} s")


@dataclass(frozen=True, slots=True)
class WaitFor(Node):
    event: TreeEvent

    def run(self, agent: Agent) -> Steps:
        seen = agent.count(self.event)
        while agent.count(self.event) == seen:
            yield Wait((f"wait for {self.event}",), events=frozenset({self.event}))
        return True


@dataclass(frozen=True, slots=True)
class SetBoard(Node):
    values: tuple[tuple[str, Formula], ...]

    def run(self, agent: Agent) -> Steps:
        for key, formula in self.values:
            agent.write(key, agent.evaluate(formula))
        return at_once(True)


@dataclass(frozen=True, slots=True)
class When(Node):
    """Waits until the condition holds, and then runs its child."""

    condition: Formula
    child: Node

    def run(self, agent: Agent) -> Steps:
        while not agent.evaluate(self.condition):
            yield _watch(agent, self.condition, (f"wait until {self.condition.text}",))
        return (yield from self.child.run(agent))


@dataclass(frozen=True, slots=True)
class While(Node):
    """Fails, and aborts its child, as soon as the condition does not hold."""

    condition: Formula
    child: Node

    def run(self, agent: Agent) -> Steps:
        if not agent.evaluate(self.condition):
            return False
        with closing(self.child.run(agent)) as steps:
            while isinstance(step := _resume(steps), Wait):
                yield _merge([step, _watch(agent, self.condition, ())])
                if not agent.evaluate(self.condition):
                    return False
            return step


@dataclass(frozen=True, slots=True, eq=False)
class Cooldown(Node):
    """Fails for a time after its child has succeeded."""

    ticks: int
    child: Node

    def run(self, agent: Agent) -> Steps:
        ready_tick = agent.cooldowns.get(self, 0)
        if agent.tick < ready_tick:
            agent.retry_at(ready_tick)
            return False
        if succeeded := (yield from self.child.run(agent)):
            agent.cooldowns[self] = agent.tick + self.ticks
        return succeeded


@dataclass(frozen=True, slots=True)
class Repeat(Node):
    """Runs its child again, whatever the outcome, but never twice in one tick."""

    times: float
    child: Node

    def run(self, agent: Agent) -> Steps:
        done = 0
        while True:
            started = agent.tick
            succeeded = yield from _under("repeat", self.child.run(agent))
            if (done := done + 1) >= self.times:
                return True
            if agent.tick == started and not succeeded:
                # Trying again is pointless until something has happened or cooled down.
                yield Wait(("repeat > wait for a change",), agent.retry_tick(), ANY_EVENT)
            elif agent.tick != started and succeeded:
                # What it has just cast lands first, or it would heal the same wound twice.
                yield Wait(("repeat",), agent.tick)
            yield from sleep(agent, started + 1, "repeat")


@dataclass(frozen=True, slots=True)
class Every(Node):
    """Runs its child on a fixed beat. A beat that comes while the child runs is left out."""

    ticks: int
    first_ticks: int
    # What the child is, for whoever inspects the unit while it waits.
    what: str
    child: Node

    def run(self, agent: Agent) -> Steps:
        due, label = agent.tick + self.first_ticks, f"every {to_seconds(self.ticks):g} s"
        while True:
            yield from sleep(agent, due, f"{label} > next: {self.what}")
            yield from _under(label, self.child.run(agent))
            due += self.ticks * ((agent.tick - due) // self.ticks + 1)


@dataclass(frozen=True, slots=True)
class Phase:
    name: str
    # What begins it; the first phase has none.
    condition: Formula | None
    child: Node


@dataclass(frozen=True, slots=True)
class Phases(Node):
    """Each phase runs until the next begins. None is skipped, and there is no way back."""

    phases: tuple[Phase, ...]

    def run(self, agent: Agent) -> Steps:
        for phase, following in zip(self.phases, (*self.phases[1:], None), strict=True):
            agent.enter_phase(phase.name)
            with closing(_under(f"phase {phase.name}", phase.child.run(agent))) as steps:
                if following is None or following.condition is None:
                    return (yield from steps)
                step = _resume(steps)
                while not agent.evaluate(following.condition):
                    own = step if isinstance(step, Wait) else Wait((f"phase {phase.name}",))
                    yield _merge([own, _watch(agent, following.condition, ())])
                    if isinstance(step, Wait) and not agent.evaluate(following.condition):
                        step = _resume(steps)
        return True
