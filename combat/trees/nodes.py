"""The nodes that steer other nodes, each followed by the state of its run."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from combat.formula import Formula
from combat.ticks import to_seconds
from combat.trees.agent import Agent
from combat.trees.base import ANY_EVENT, Node, Parent, Running, Step, TreeEvent, Wait, merge, watch


@lru_cache(maxsize=4096)
def _paths(path: str, kind: str, count: int) -> tuple[str, ...]:
    return tuple(f"{path}{kind} {number}/{count} > " for number in range(1, count + 1))


@dataclass(frozen=True, slots=True)
class Series(Node):
    """A sequence stops at the first failure, and a selector at the first success."""

    kind: Literal["sequence", "selector"]
    children: tuple[Node, ...]

    def start(self, agent: Agent, path: str, first: int = 0) -> Step:
        stops_at, children = self.kind == "selector", self.children
        paths = _paths(path, self.kind, len(children))
        for index in range(first, len(children)):
            step = children[index].start(agent, paths[index])
            if step is stops_at:
                return stops_at
            if not isinstance(step, bool):
                return SeriesRun(step.wait, step, self, path, index)
        return not stops_at

    def as_opening(self) -> Node:
        return replace(self, children=tuple(child.as_opening() for child in self.children))


@dataclass(slots=True, eq=False)
class SeriesRun(Parent):
    wait: Wait
    child: Running
    node: Series
    path: str
    index: int

    def resume(self, agent: Agent) -> Step:
        step = self.child.resume(agent)
        if not isinstance(step, bool):
            self.child, self.wait = step, step.wait
            return self
        if step is (self.node.kind == "selector"):
            return step
        return self.node.start(agent, self.path, self.index + 1)


@dataclass(frozen=True, slots=True)
class Parallel(Node):
    """Succeeds if all do. A race ends with its first child to end, and aborts the others."""

    children: tuple[Node, ...]
    race: bool = False

    def start(self, agent: Agent, path: str) -> Step:
        outcomes = [child.start(agent, path) if child.instant else None for child in self.children]
        run = ParallelRun(self.race)
        for child, outcome in zip(self.children, outcomes, strict=True):
            step = child.start(agent, path) if outcome is None else outcome
            if not isinstance(step, bool):
                run.children.append(step)
            elif self.race:
                run.abort(agent)
                return step
            else:
                run.succeeded &= step
        run.opening = [child for child in run.children if child.wait.acting]
        return run.gather()

    def as_opening(self) -> Node:
        return replace(self, children=tuple(child.as_opening() for child in self.children))


class ParallelRun(Running):
    __slots__ = ("children", "opening", "race", "succeeded")

    def __init__(self, race: bool) -> None:
        self.race = race
        self.succeeded = True
        self.children: list[Running] = []
        # The children that have so far waited only for the unit itself.
        self.opening: list[Running] = []

    def resume(self, agent: Agent) -> Step:
        children = self.children
        for child in children[:]:
            step = child.resume(agent)
            if step is child:
                continue
            if not isinstance(step, bool):
                children[children.index(child)] = step
                if child in self.opening:
                    self.opening.append(step)
                continue
            children.remove(child)
            if self.race:
                self.abort(agent)
                return step
            self.succeeded &= step
        if self.opening:
            self.opening = [each for each in children if each in self.opening and each.wait.acting]
        return self.gather()

    def gather(self) -> Step:
        wait = None
        for child in self.children:
            wait = child.wait if wait is None else merge(wait, child.wait)
        if wait is None:
            return self.succeeded
        acting = bool(self.opening)
        self.wait = (
            wait if wait.acting is acting else Wait(wait.doing, wait.tick, wait.events, acting)
        )
        return self

    def abort(self, agent: Agent) -> None:
        for child in self.children:
            child.abort(agent)

    def trim(self, agent: Agent) -> None:
        for child in self.children:
            if child in self.opening:
                child.trim(agent)
            else:
                child.abort(agent)
        self.children = self.opening[:]


@dataclass(frozen=True, slots=True)
class RandomChoice(Node):
    children: tuple[Node, ...]
    weights: tuple[float, ...]

    def start(self, agent: Agent, path: str) -> Step:
        (child,) = agent.rng.choices(self.children, self.weights)
        return child.start(agent, f"{path}random > ")

    def as_opening(self) -> Node:
        return replace(self, children=tuple(child.as_opening() for child in self.children))


@dataclass(frozen=True, slots=True)
class Condition(Node):
    instant = True
    formula: Formula

    def start(self, agent: Agent, path: str) -> Step:
        return bool(agent.evaluate(self.formula))


@dataclass(frozen=True, slots=True)
class SetBoard(Node):
    instant = True
    values: tuple[tuple[str, Formula], ...]

    def start(self, agent: Agent, path: str) -> Step:
        for key, formula in self.values:
            agent.write(key, agent.evaluate(formula))
        return True


@dataclass(frozen=True, slots=True)
class Sleep(Node):
    ticks: int

    def start(self, agent: Agent, path: str) -> Step:
        doing = f"{path}wait {to_seconds(self.ticks):g} s"
        return SleepRun(Wait((doing,), agent.tick + self.ticks)).resume(agent)


@dataclass(slots=True, eq=False)
class SleepRun(Running):
    wait: Wait

    def resume(self, agent: Agent) -> Step:
        return self if agent.tick < self.wait.tick else True


@dataclass(frozen=True, slots=True)
class WaitFor(Node):
    event: TreeEvent

    def start(self, agent: Agent, path: str) -> Step:
        wait = Wait((f"{path}wait for {self.event}",), events=frozenset({self.event}))
        return WaitForRun(wait, self.event, agent.count(self.event))


@dataclass(slots=True, eq=False)
class WaitForRun(Running):
    wait: Wait
    event: TreeEvent
    seen: int

    def resume(self, agent: Agent) -> Step:
        return self if agent.count(self.event) == self.seen else True


@dataclass(frozen=True, slots=True)
class When(Node):
    """Waits until the condition holds, and then runs its child."""

    condition: Formula
    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        idle = Wait((f"{path}wait until {self.condition.text}",))
        return WhenRun(idle, idle, self, path).resume(agent)


@dataclass(slots=True, eq=False)
class WhenRun(Running):
    wait: Wait
    idle: Wait
    node: When
    path: str

    def resume(self, agent: Agent) -> Step:
        node = self.node
        if agent.evaluate(node.condition):
            return node.child.start(agent, self.path)
        self.wait = watch(agent, node.condition, self.idle)
        return self


@dataclass(frozen=True, slots=True)
class While(Node):
    """Fails, and aborts its child, as soon as the condition does not hold."""

    condition: Formula
    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        if not agent.evaluate(self.condition):
            return False
        step = self.child.start(agent, path)
        if isinstance(step, bool):
            return step
        return WhileRun(watch(agent, self.condition, step.wait), step, self.condition)


@dataclass(slots=True, eq=False)
class WhileRun(Parent):
    wait: Wait
    child: Running
    condition: Formula

    def resume(self, agent: Agent) -> Step:
        if not agent.evaluate(self.condition):
            self.child.abort(agent)
            return False
        step = self.child.resume(agent)
        if isinstance(step, bool):
            return step
        self.child, self.wait = step, watch(agent, self.condition, step.wait)
        return self


@dataclass(frozen=True, slots=True, eq=False)
class Cooldown(Node):
    """Fails for a time after its child has succeeded."""

    ticks: int
    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        ready_tick = agent.cooldowns.get(self, 0)
        if agent.tick < ready_tick:
            agent.retry_at(ready_tick)
            return False
        return self.after(agent, self.child.start(agent, path))

    def after(self, agent: Agent, step: Step) -> Step:
        if not isinstance(step, bool):
            return CooldownRun(step.wait, step, self)
        if step:
            agent.cooldowns[self] = agent.tick + self.ticks
        return step


@dataclass(slots=True, eq=False)
class CooldownRun(Parent):
    wait: Wait
    child: Running
    node: Cooldown

    def resume(self, agent: Agent) -> Step:
        step = self.child.resume(agent)
        if isinstance(step, bool):
            return self.node.after(agent, step)
        self.child, self.wait = step, step.wait
        return self


@dataclass(frozen=True, slots=True)
class Repeat(Node):
    """Runs its child again, whatever the outcome, but never twice in one tick."""

    times: float
    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        return RepeatRun(Wait(()), self, f"{path}repeat", f"{path}repeat > ").resume(agent)


@dataclass(slots=True, eq=False)
class RepeatRun(Parent):
    wait: Wait
    node: Repeat
    here: str
    below: str
    child: Running | None = None
    done: int = 0
    started: int = -1

    def resume(self, agent: Agent) -> Step:
        now = agent.tick
        while True:
            if self.child is not None:
                step = self.child.resume(agent)
            elif now != self.started:
                self.started, step = now, self.node.child.start(agent, self.below)
            else:
                self.wait = Wait((self.here,), now + 1)
                return self
            if not isinstance(step, bool):
                self.child, self.wait = step, step.wait
                if self.done and step.wait.acting:
                    # Only the first round can be among a phase's opening actions.
                    self.wait = Wait(step.wait.doing, step.wait.tick, step.wait.events)
                return self
            self.child = None
            self.done += 1
            if self.done >= self.node.times:
                return True
            if now == self.started and not step:
                # Trying again is pointless until something has happened or cooled down.
                self.wait = Wait((f"{self.below}wait for a change",), agent.retry_tick(), ANY_EVENT)
                return self
            if now != self.started and step:
                # What it has just cast lands first, or it would heal the same wound twice.
                self.wait = Wait((self.here,), now)
                return self


@dataclass(frozen=True, slots=True)
class Every(Node):
    """Runs its child on a fixed beat. A beat that comes while the child runs is left out."""

    ticks: int
    first_ticks: int
    # What the child is, for whoever inspects the unit while it waits.
    what: str
    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        due, below = agent.tick + self.first_ticks, f"{path}every {to_seconds(self.ticks):g} s > "
        return EveryRun(Wait((f"{below}next: {self.what}",), due), self, below, due).resume(agent)


@dataclass(slots=True, eq=False)
class EveryRun(Parent):
    wait: Wait
    node: Every
    below: str
    due: int
    child: Running | None = None

    def resume(self, agent: Agent) -> Step:
        if self.child is not None:
            step = self.child.resume(agent)
        elif agent.tick < self.due:
            return self
        else:
            step = self.node.child.start(agent, self.below)
        if isinstance(step, bool):
            node = self.node
            self.due += node.ticks * ((agent.tick - self.due) // node.ticks + 1)
            self.child, self.wait = None, Wait((f"{self.below}next: {node.what}",), self.due)
        else:
            self.child, self.wait = step, step.wait
        return self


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

    def start(self, agent: Agent, path: str) -> Step:
        run = PhasesRun(self, path)
        run.enter(agent, 0)
        return run.move_on(agent)


class PhasesRun(Running):
    __slots__ = ("index", "node", "owed", "path", "step")

    def __init__(self, node: Phases, path: str) -> None:
        self.node = node
        self.path = path
        self.index = 0
        self.step: Step = True
        # The opening actions of phases that ended before the unit could carry them out.
        self.owed: list[Running] = []

    def enter(self, agent: Agent, index: int) -> None:
        self.index, phase = index, self.node.phases[index]
        agent.enter_phase(phase.name)
        self.step = phase.child.start(agent, f"{self.path}phase {phase.name} > ")

    def resume(self, agent: Agent) -> Step:
        if self.owed:
            owed, self.owed = self.owed, []
            for each in owed:
                self._carry_on(agent, each)
        condition = self._ends_when()
        if not isinstance(self.step, bool) and not (condition and agent.evaluate(condition)):
            self.step = self.step.resume(agent)
        return self.move_on(agent)

    def move_on(self, agent: Agent) -> Step:
        while (condition := self._ends_when()) and agent.evaluate(condition):
            step, self.step = self.step, True
            if not isinstance(step, bool) and self._keep_opening(agent, step):
                self._carry_on(agent, step)
            self.enter(agent, self.index + 1)
        if not isinstance(self.step, bool):
            wait = self.step.wait
        elif condition or self.owed:
            wait = Wait((f"{self.path}phase {self.node.phases[self.index].name}",))
        else:
            return self.step
        for each in reversed(self.owed):
            wait = replace(merge(each.wait, wait), acting=True)
        self.wait = watch(agent, condition, wait) if condition else wait
        return self

    def abort(self, agent: Agent) -> None:
        for each in (*self.owed, self.step):
            if not isinstance(each, bool):
                each.abort(agent)

    def _ends_when(self) -> Formula | None:
        phases = self.node.phases
        return phases[self.index + 1].condition if self.index + 1 < len(phases) else None

    def _carry_on(self, agent: Agent, owed: Running) -> None:
        step = owed.resume(agent)
        if not isinstance(step, bool) and self._keep_opening(agent, step):
            self.owed.append(step)

    def _keep_opening(self, agent: Agent, run: Running) -> bool:
        """Abort all of a phase but its opening actions. False if it has none left."""
        if run.wait.acting:
            run.trim(agent)
        else:
            run.abort(agent)
        return run.wait.acting
