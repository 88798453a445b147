"""The leaves of a behaviour tree that make a unit do something."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from combat.definitions import Skill
from combat.geometry import Point
from combat.ticks import to_ticks
from combat.tree import Node, Steps, Wait, sleep
from combat.tree_agent import Agent, Selector

# A cast's end, or a control or a change of speed.
_FREEDOM = frozenset({"cast_end", "buffs"})


@dataclass(frozen=True, slots=True)
class CastSkill(Node):
    """Waits until the unit is free, and succeeds if the cast is carried through."""

    skill: Skill
    selector: Selector

    def run(self, agent: Agent) -> Steps:
        while agent.busy():
            yield Wait((f"wait to cast {self.skill.id}",), events=_FREEDOM)
        if not agent.cast(self.skill, self.selector):
            return False
        cast = agent.casting()
        while cast is not None and agent.casting() is cast:
            yield Wait((f"cast {self.skill.id}",), events=_FREEDOM)
        return cast is None or agent.completed(cast)


@dataclass(frozen=True, slots=True)
class Unleash(Node):
    """Effects that are not a cast. If one is a dash, the node ends when that does."""

    skill: Skill
    selector: Selector

    def run(self, agent: Agent) -> Steps:
        if not agent.unleash(self.skill, self.selector):
            return False
        while (end_tick := agent.dash_end_tick()) is not None:
            yield Wait(("dash",), end_tick, _FREEDOM)
        return True


def _go(agent: Agent, goal: Point, doing: str, end_tick: float = math.inf) -> Steps:
    while agent.tick < end_tick and (arrival := agent.head_for(goal)) is not None:
        yield Wait((doing,), min(arrival, end_tick), _FREEDOM)
    return True


@dataclass(frozen=True, slots=True)
class MoveTo(Node):
    goal: Point

    def run(self, agent: Agent) -> Steps:
        with agent.own_walking():
            return (yield from _go(agent, self.goal, "move"))


@dataclass(frozen=True, slots=True)
class Patrol(Node):
    route: tuple[Point, ...]
    pause_ticks: int

    def run(self, agent: Agent) -> Steps:
        with agent.own_walking():
            while True:
                for number, goal in enumerate(self.route, 1):
                    doing, started = f"patrol {number}/{len(self.route)}", agent.tick
                    yield from _go(agent, goal, doing)
                    yield from sleep(agent, max(agent.tick + self.pause_ticks, started + 1), doing)


@dataclass(frozen=True, slots=True)
class Flee(Node):
    ticks: int

    def run(self, agent: Agent) -> Steps:
        goal, end_tick = agent.way_to_flee(), agent.tick + self.ticks
        if goal is None:
            return False
        with agent.own_walking():
            return (yield from _go(agent, goal, "flee", end_tick))


@dataclass(frozen=True, slots=True)
class CustomNode(Node):
    name: str
    call: Callable[..., object]

    def run(self, agent: Agent) -> Steps:
        for step in agent.run_custom(self.name, self.call):
            if isinstance(step, bool):
                return step
            yield from sleep(agent, agent.tick + max(1, to_ticks(step)), self.name)
        return False
