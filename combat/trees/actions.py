"""The leaves of a behaviour tree that make a unit do something."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from combat.definitions import Skill
from combat.space.geometry import SLACK_METRES, Point, short_of, to_edge
from combat.ticks import to_ticks
from combat.trees.agent import Agent, Selector
from combat.trees.nodes import Node, Steps, Wait, at_once, sleep

# A cast's end, or a control or a change of speed.
_FREEDOM = frozenset({"cast_end", "buffs"})
_FOLLOW_TICKS = 5
_CLOSE_ENOUGH_METRES = 0.01


@dataclass(frozen=True, slots=True)
class CastSkill(Node):
    """Waits until the unit is free, and succeeds if the cast is carried through."""

    skill: Skill
    selector: Selector

    def run(self, agent: Agent, path: str) -> Steps:
        while agent.busy():
            yield Wait((f"{path}wait to cast {self.skill.id}",), events=_FREEDOM)
        if not agent.cast(self.skill, self.selector):
            return False
        cast = agent.casting()
        while cast is not None and agent.casting() is cast:
            yield Wait((f"{path}cast {self.skill.id}",), events=_FREEDOM)
        return cast is None or agent.completed(cast)


@dataclass(frozen=True, slots=True)
class Attack(Node):
    """Ends at once. The swinging goes on by itself."""

    selector: Selector
    chase: bool

    def run(self, agent: Agent, path: str) -> Steps:
        return at_once(agent.attack(self.selector, chase=self.chase))


@dataclass(frozen=True, slots=True)
class Stop(Node):
    def run(self, agent: Agent, path: str) -> Steps:
        agent.stop()
        return at_once(True)


@dataclass(frozen=True, slots=True)
class Unleash(Node):
    """Effects that are not a cast. If one is a dash, the node ends when that does."""

    skill: Skill
    selector: Selector

    def run(self, agent: Agent, path: str) -> Steps:
        if not agent.unleash(self.skill, self.selector):
            return False
        while (end_tick := agent.dash_end_tick()) is not None:
            yield Wait((f"{path}dash",), end_tick, _FREEDOM)
        return True


def _go(agent: Agent, goal: Point, doing: str, end_tick: float = math.inf) -> Steps:
    while agent.tick < end_tick and (arrival := agent.head_for(goal)) is not None:
        yield Wait((doing,), min(arrival, end_tick), _FREEDOM)
    return True


@dataclass(frozen=True, slots=True)
class MoveTo(Node):
    goal: Point

    def run(self, agent: Agent, path: str) -> Steps:
        with agent.own_walking():
            return (yield from _go(agent, self.goal, f"{path}move"))


@dataclass(frozen=True, slots=True)
class Patrol(Node):
    route: tuple[Point, ...]
    pause_ticks: int

    def run(self, agent: Agent, path: str) -> Steps:
        with agent.own_walking():
            while True:
                for number, goal in enumerate(self.route, 1):
                    doing, started = f"{path}patrol {number}/{len(self.route)}", agent.tick
                    yield from _go(agent, goal, doing)
                    yield from sleep(agent, max(agent.tick + self.pause_ticks, started + 1), doing)


@dataclass(frozen=True, slots=True)
class Flee(Node):
    ticks: int

    def run(self, agent: Agent, path: str) -> Steps:
        goal, end_tick = agent.way_to_flee(), agent.tick + self.ticks
        if goal is None:
            return False
        with agent.own_walking():
            return (yield from _go(agent, goal, f"{path}flee", end_tick))


@dataclass(frozen=True, slots=True)
class KeepDistance(Node):
    """Walks to where it would be `metres` from a unit.

    It fails if it has no need to, so that a selector goes on to its next choice.
    """

    verb: Literal["close_in", "back_off"]
    metres: float
    selector: Selector
    limit: float

    def run(self, agent: Agent, path: str) -> Steps:
        whereabouts = agent.single_out(self.selector)
        if (goal := self._goal(agent.at, whereabouts())) is None:
            return False
        with agent.own_walking():
            while goal is not None and (arrival := agent.head_for(goal)) is not None:
                yield Wait((path + self.verb,), min(arrival, agent.tick + _FOLLOW_TICKS), _FREEDOM)
                # A chaser is as near after each step as before, so backing off is one walk.
                if self.verb == "close_in":
                    goal = self._goal(agent.at, whereabouts())
        return True

    def _goal(self, me: Point, other: Point | None) -> Point | None:
        if other is None:
            return None
        excess = math.dist(me, other) - self.metres
        if self.verb == "close_in":
            return short_of(me, other, self.metres) if excess > SLACK_METRES else None
        if excess > -_CLOSE_ENOUGH_METRES:
            return None
        away = (1, 0) if me == other else (me[0] - other[0], me[1] - other[1])
        edge = to_edge(me, away, self.limit)
        return short_of(edge, me, -excess)


@dataclass(frozen=True, slots=True)
class CustomNode(Node):
    name: str
    call: Callable[..., object]

    def run(self, agent: Agent, path: str) -> Steps:
        for step in agent.run_custom(self.name, self.call):
            if isinstance(step, bool):
                return step
            yield from sleep(agent, agent.tick + max(1, to_ticks(step)), path + self.name)
        return False
