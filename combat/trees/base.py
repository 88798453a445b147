"""What a behaviour tree is made of: nodes, which are content, and their runs, which are state.

`Node.start` returns the outcome, or else a `Running` that says what it waits for. `resume` returns
the same, and may come before the wait is over, so it always checks again. A `Running` holds only
plain data, so that a checkpoint can save a tree in the middle of a step.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from combat.formula import Formula
from combat.trees.agent import Agent

TreeEvent = Literal["hurt", "healed", "buffs", "hate", "target", "cast_end", "board", "summons"]
ANY_EVENT: frozenset[str] = frozenset(get_args(TreeEvent))


@dataclass(slots=True)
class Wait:
    """Wake me at this tick, or on one of these events. `doing` has each running leaf's path."""

    doing: tuple[str, ...]
    tick: float = math.inf
    events: frozenset[str] = frozenset()
    # It waits only for the unit itself: to be free to act, or to finish its cast or dash.
    acting: bool = False


class Running:
    """A node that has started and has not ended."""

    __slots__ = ("wait",)

    wait: Wait

    def resume(self, agent: Agent) -> Step:
        """The outcome, or what runs from now on, which is usually itself."""
        raise NotImplementedError

    def abort(self, agent: Agent) -> None:
        """It will not be resumed again."""

    def trim(self, agent: Agent) -> None:
        """Abort each branch below that has ever waited for anything but the unit itself."""


Step = bool | Running


class Node(ABC):
    __slots__ = ()

    # It never waits. Such children of a parallel node start before the others.
    instant: ClassVar[bool] = False

    @abstractmethod
    def start(self, agent: Agent, path: str) -> Step:
        """`path` names the nodes above, for whoever inspects the unit."""

    def as_opening(self) -> Node:
        """The node as a phase's opening action, which must not be lost."""
        return self


class Parent(Running):
    """The run of a node that runs one child at a time."""

    __slots__ = ("child",)

    child: Running | None

    def abort(self, agent: Agent) -> None:
        if self.child is not None:
            self.child.abort(agent)

    def trim(self, agent: Agent) -> None:
        if self.child is not None:
            self.child.trim(agent)


def watch(agent: Agent, condition: Formula, wait: Wait) -> Wait:
    """Conditions change with events, except for what drifts, as regeneration and distance do."""
    glance = agent.tick + agent.glance_ticks
    tick = glance if glance < wait.tick and agent.drifts(condition) else wait.tick
    return Wait(wait.doing, tick, ANY_EVENT, wait.acting)


def merge(one: Wait, other: Wait) -> Wait:
    events = (
        one.events | other.events if one.events and other.events else one.events or other.events
    )
    return Wait(one.doing + other.doing, one.tick if one.tick < other.tick else other.tick, events)
