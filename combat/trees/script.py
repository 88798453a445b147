"""The nodes that stage a fight: announcements, doors, waves and outcomes."""

from dataclasses import dataclass
from typing import Protocol, cast

from combat.encounters import Outcome
from combat.space.geometry import Point
from combat.trees.agent import Agent
from combat.trees.base import Node, Parent, Running, Step, Wait

# What an encounter's formulas read, beside `board.KEY`, `alive.UNIT` and `won.ENCOUNTER`.
ENCOUNTER_VALUES = ("fight.players", "fight.spawns", "fight.hp_percent")


class Director(Protocol):
    """What only the agent of an encounter's tree can do. The compiler keeps it from others."""

    # How many `MoreToCome` nodes are running.
    lines_to_come: int

    def spawn(self, unit: str, at: Point | None, count: int) -> bool: ...

    def end(self, outcome: Outcome) -> None: ...


@dataclass(frozen=True, slots=True)
class Announce(Node):
    instant = True
    text: str

    def start(self, agent: Agent, path: str) -> Step:
        agent.announce(self.text)
        return True


@dataclass(frozen=True, slots=True)
class SetDoor(Node):
    instant = True
    door: str
    opened: bool

    def start(self, agent: Agent, path: str) -> Step:
        return agent.set_door(self.door, opened=self.opened)


@dataclass(frozen=True, slots=True)
class SpawnUnits(Node):
    instant = True
    unit: str
    at: Point | None
    count: int

    def start(self, agent: Agent, path: str) -> Step:
        return cast(Director, agent).spawn(self.unit, self.at, self.count)


@dataclass(frozen=True, slots=True)
class End(Node):
    outcome: Outcome

    def start(self, agent: Agent, path: str) -> Step:
        cast(Director, agent).end(self.outcome)
        return True


@dataclass(frozen=True, slots=True)
class MoreToCome(Node):
    """Wraps a line of `ai` that can spawn or win. The lull between its waves is no victory."""

    child: Node

    def start(self, agent: Agent, path: str) -> Step:
        step = self.child.start(agent, path)
        if isinstance(step, bool):
            return step
        cast(Director, agent).lines_to_come += 1
        return MoreToComeRun(step.wait, step)


@dataclass(slots=True, eq=False)
class MoreToComeRun(Parent):
    wait: Wait
    child: Running

    def resume(self, agent: Agent) -> Step:
        step = self.child.resume(agent)
        if isinstance(step, bool):
            cast(Director, agent).lines_to_come -= 1
            return step
        self.child, self.wait = step, step.wait
        return self
