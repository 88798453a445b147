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
from functools import lru_cache
from typing import Literal, get_args

from combat.formula import Formula
from combat.ticks import to_seconds
from combat.trees.agent import Agent

TreeEvent = Literal["hurt", "healed", "buffs", "hate", "target", "cast_end", "board", "summons"]
ANY_EVENT: frozenset[str] = frozenset(get_args(TreeEvent))


@dataclass(slots=True)
class Wait:
    """Wake me at this tick, or on one of these events. `doing` has each running leaf's path."""

    doing: tuple[str, ...]
    tick: float = math.inf
    events: frozenset[str] = frozenset()


Steps = Generator[Wait, None, bool]


class Node(ABC):
    __slots__ = ()

    @abstractmethod
    def run(self, agent: Agent, path: str) -> Steps:
        """`path` names the nodes above, for whoever inspects the unit."""


def sleep(agent: Agent, tick: int, doing: str) -> Steps:
    wait = Wait((doing,), tick)
    while agent.tick < tick:
        yield wait
    return True


def at_once(outcome: bool) -> Steps:
    yield from ()
    return outcome


def _watch(agent: Agent, condition: Formula, wait: Wait) -> Wait:
    """Conditions change with events, except for what drifts, as regeneration and distance do."""
    glance = agent.tick + agent.glance_ticks
    tick = glance if glance < wait.tick and agent.drifts(condition) else wait.tick
    return Wait(wait.doing, tick, ANY_EVENT)


def _resume(steps: Steps) -> Wait | bool:
    try:
        return next(steps)
    except StopIteration as end:
        return bool(end.value)


def _merge(one: Wait, other: Wait) -> Wait:
    events = (
        one.events | other.events if one.events and other.events else one.events or other.events
    )
    return Wait(one.doing + other.doing, one.tick if one.tick < other.tick else other.tick, events)


@lru_cache(maxsize=4096)
def _paths(path: str, kind: str, count: int) -> tuple[str, ...]:
    return tuple(f"{path}{kind} {number}/{count} > " for number in range(1, count + 1))


@dataclass(frozen=True, slots=True)
class Series(Node):
    """A sequence stops at the first failure, and a selector at the first success."""

    kind: Literal["sequence", "selector"]
    children: tuple[Node, ...]

    def run(self, agent: Agent, path: str) -> Steps:
        stops_at = self.kind == "selector"
        paths = _paths(path, self.kind, len(self.children))
        for index, child in enumerate(self.children):
            if (yield from child.run(agent, paths[index])) == stops_at:
                return stops_at
        return not stops_at


@dataclass(frozen=True, slots=True)
class Parallel(Node):
    """Succeeds if all do. A race ends with its first child to end, and aborts the others."""

    children: tuple[Node, ...]
    race: bool = False

    def run(self, agent: Agent, path: str) -> Steps:
        running, succeeded = [child.run(agent, path) for child in self.children], True
        try:
            while True:
                wait = None
                for steps in list(running):
                    try:
                        step = next(steps)
                    except StopIteration as end:
                        if self.race:
                            return bool(end.value)
                        running.remove(steps)
                        succeeded &= end.value
                    else:
                        wait = step if wait is None else _merge(wait, step)
                if wait is None:
                    return succeeded
                yield wait
        finally:
            for steps in running:
                steps.close()


@dataclass(frozen=True, slots=True)
class RandomChoice(Node):
    children: tuple[Node, ...]
    weights: tuple[float, ...]

    def run(self, agent: Agent, path: str) -> Steps:
        (child,) = agent.rng.choices(self.children, self.weights)
        return (yield from child.run(agent, f"{path}random > "))


@dataclass(frozen=True, slots=True)
class Condition(Node):
    formula: Formula

    def run(self, agent: Agent, path: str) -> Steps:
        return at_once(bool(agent.evaluate(self.formula)))


@dataclass(frozen=True, slots=True)
class Sleep(Node):
    ticks: int

    def run(self, agent: Agent, path: str) -> Steps:
        return sleep(agent, agent.tick + self.ticks, f"{path}wait {to_seconds(self.ticks):g} s")


@dataclass(frozen=True, slots=True)
class WaitFor(Node):
    event: TreeEvent

    def run(self, agent: Agent, path: str) -> Steps:
        seen = agent.count(self.event)
        while agent.count(self.event) == seen:
            yield Wait((f"{path}wait for {self.event}",), events=frozenset({self.event}))
        return True


@dataclass(frozen=True, slots=True)
class SetBoard(Node):
    values: tuple[tuple[str, Formula], ...]

    def run(self, agent: Agent, path: str) -> Steps:
        for key, formula in self.values:
            agent.write(key, agent.evaluate(formula))
        return at_once(True)


@dataclass(frozen=True, slots=True)
class When(Node):
    """Waits until the condition holds, and then runs its child."""

    condition: Formula
    child: Node

    def run(self, agent: Agent, path: str) -> Steps:
        while not agent.evaluate(self.condition):
            yield _watch(agent, self.condition, Wait((f"{path}wait until {self.condition.text}",)))
        return (yield from self.child.run(agent, path))


@dataclass(frozen=True, slots=True)
class While(Node):
    """Fails, and aborts its child, as soon as the condition does not hold."""

    condition: Formula
    child: Node

    def run(self, agent: Agent, path: str) -> Steps:
        if not agent.evaluate(self.condition):
            return False
        steps = self.child.run(agent, path)
        try:
            while True:
                yield _watch(agent, self.condition, next(steps))
                if not agent.evaluate(self.condition):
                    return False
        except StopIteration as end:
            return bool(end.value)
        finally:
            steps.close()


@dataclass(frozen=True, slots=True, eq=False)
class Cooldown(Node):
    """Fails for a time after its child has succeeded."""

    ticks: int
    child: Node

    def run(self, agent: Agent, path: str) -> Steps:
        ready_tick = agent.cooldowns.get(self, 0)
        if agent.tick < ready_tick:
            agent.retry_at(ready_tick)
            return False
        if succeeded := (yield from self.child.run(agent, path)):
            agent.cooldowns[self] = agent.tick + self.ticks
        return succeeded


@dataclass(frozen=True, slots=True)
class Repeat(Node):
    """Runs its child again, whatever the outcome, but never twice in one tick."""

    times: float
    child: Node

    def run(self, agent: Agent, path: str) -> Steps:
        done, here, below = 0, f"{path}repeat", f"{path}repeat > "
        while True:
            started = agent.tick
            succeeded = yield from self.child.run(agent, below)
            if (done := done + 1) >= self.times:
                return True
            if agent.tick == started and not succeeded:
                # Trying again is pointless until something has happened or cooled down.
                yield Wait((f"{below}wait for a change",), agent.retry_tick(), ANY_EVENT)
            elif agent.tick != started and succeeded:
                # What it has just cast lands first, or it would heal the same wound twice.
                yield Wait((here,), agent.tick)
            if agent.tick == started:
                yield from sleep(agent, started + 1, here)


@dataclass(frozen=True, slots=True)
class Every(Node):
    """Runs its child on a fixed beat. A beat that comes while the child runs is left out."""

    ticks: int
    first_ticks: int
    # What the child is, for whoever inspects the unit while it waits.
    what: str
    child: Node

    def run(self, agent: Agent, path: str) -> Steps:
        due, below = agent.tick + self.first_ticks, f"{path}every {to_seconds(self.ticks):g} s > "
        while True:
            yield from sleep(agent, due, f"{below}next: {self.what}")
            yield from self.child.run(agent, below)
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

    def run(self, agent: Agent, path: str) -> Steps:
        for phase, following in zip(self.phases, (*self.phases[1:], None), strict=True):
            agent.enter_phase(phase.name)
            here = f"{path}phase {phase.name}"
            with closing(phase.child.run(agent, f"{here} > ")) as steps:
                if following is None or following.condition is None:
                    return (yield from steps)
                step = _resume(steps)
                while not agent.evaluate(following.condition):
                    own = step if isinstance(step, Wait) else Wait((here,))
                    yield _watch(agent, following.condition, own)
                    if isinstance(step, Wait) and not agent.evaluate(following.condition):
                        step = _resume(steps)
        return True
