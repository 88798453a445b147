"""The leaves that stage a fight: announcements, doors, waves and outcomes. Each ends at once."""

from dataclasses import dataclass
from typing import Protocol, cast

from combat.encounters import Outcome
from combat.space.geometry import Point
from combat.trees.agent import Agent
from combat.trees.base import Node, Step

# What an encounter's formulas read, beside `board.KEY`, `alive.UNIT` and `won.ENCOUNTER`.
ENCOUNTER_VALUES = ("fight.players", "fight.spawns", "fight.hp_percent")


class Director(Protocol):
    """What only the agent of an encounter's tree can do. The compiler keeps it from others."""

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
