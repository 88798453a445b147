"""The leaves of a behaviour tree that make a unit do something."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from combat.definitions import Skill
from combat.space.geometry import SLACK_METRES, Point, short_of, to_edge
from combat.ticks import to_ticks
from combat.trees.agent import Agent, CustomSteps, Mark, Selection
from combat.trees.base import Node, Running, Step, Wait

# A cast's end, or a control or a change of speed.
FREEDOM = frozenset({"cast_end", "buffs"})
_FOLLOW_TICKS = 5
_CLOSE_ENOUGH_METRES = 0.01


@dataclass(slots=True, eq=False)
class Blocked(Running):
    """Starts its node again whenever the unit may have become free to act."""

    wait: Wait
    node: Node
    path: str

    def resume(self, agent: Agent) -> Step:
        return self.node.start(agent, self.path)


def blocked(node: Node, path: str, doing: str, tick: float = math.inf) -> Step:
    return Blocked(Wait((path + doing,), tick, FREEDOM, True), node, path)


@dataclass(frozen=True, slots=True)
class CastSkill(Node):
    """Waits until the unit is free, and succeeds if the cast is carried through."""

    skill: Skill
    selector: Selection
    # It waits out the global cooldown too, where any other cast fails.
    opening: bool = False

    def as_opening(self) -> Node:
        return replace(self, opening=self.skill.global_cooldown)

    def start(self, agent: Agent, path: str) -> Step:
        if agent.busy():
            return blocked(self, path, f"wait to cast {self.skill.id}")
        if self.opening and (ready_tick := agent.global_ready_tick()) > agent.tick:
            return blocked(self, path, f"wait to cast {self.skill.id}", ready_tick)
        if not agent.cast(self.skill, self.selector):
            return False
        if (cast := agent.casting()) is None:
            return True
        return CastRun(Wait((f"{path}cast {self.skill.id}",), math.inf, FREEDOM, True), cast)


@dataclass(slots=True, eq=False)
class CastRun(Running):
    wait: Wait
    cast: object

    def resume(self, agent: Agent) -> Step:
        return self if agent.casting() is self.cast else agent.completed(self.cast)


@dataclass(frozen=True, slots=True)
class Attack(Node):
    """Ends at once. The swinging goes on by itself."""

    instant = True
    selector: Selection
    chase: bool

    def start(self, agent: Agent, path: str) -> Step:
        return agent.attack(self.selector, chase=self.chase)


@dataclass(frozen=True, slots=True)
class Stop(Node):
    instant = True

    def start(self, agent: Agent, path: str) -> Step:
        agent.stop()
        return True


@dataclass(frozen=True, slots=True)
class Unleash(Node):
    """Effects that are not a cast. They wait out a stun, and a dash among them has to arrive."""

    skill: Skill
    selector: Selection

    def start(self, agent: Agent, path: str) -> Step:
        if agent.stunned():
            return blocked(self, path, "wait for the stun to end")
        if not agent.unleash(self.skill, self.selector):
            return False
        if (end_tick := agent.dash_end_tick()) is None:
            return True
        return DashRun(Wait((f"{path}dash",), end_tick, FREEDOM, True))


@dataclass(slots=True, eq=False)
class DashRun(Running):
    wait: Wait

    def resume(self, agent: Agent) -> Step:
        if (end_tick := agent.dash_end_tick()) is None:
            return agent.end_dash()
        self.wait = Wait(self.wait.doing, end_tick, FREEDOM, True)
        return self


class Walking(Running):
    """The run of a node that has the unit's movement to itself. A subclass gives `walk`."""

    __slots__ = ()

    def begin(self, agent: Agent) -> Step:
        agent.take_movement()
        return self.resume(agent)

    def walk(self, agent: Agent) -> Wait | bool:
        raise NotImplementedError

    def resume(self, agent: Agent) -> Step:
        wait = self.walk(agent)
        if isinstance(wait, bool):
            agent.release_movement()
            return wait
        self.wait = wait
        return self

    def abort(self, agent: Agent) -> None:
        agent.release_movement()


@dataclass(frozen=True, slots=True)
class MoveTo(Node):
    goal: Point

    def start(self, agent: Agent, path: str) -> Step:
        return MoveRun(self.goal, f"{path}move").begin(agent)


@dataclass(slots=True, eq=False)
class MoveRun(Walking):
    goal: Point
    doing: str
    end_tick: float = math.inf
    slides: bool = False

    def walk(self, agent: Agent) -> Wait | bool:
        if agent.tick >= self.end_tick:
            return True
        if (arrival := agent.head_for(self.goal, slides=self.slides)) is None:
            return True
        return Wait((self.doing,), min(arrival, self.end_tick), FREEDOM)


@dataclass(frozen=True, slots=True)
class Patrol(Node):
    route: tuple[Point, ...]
    pause_ticks: int

    def start(self, agent: Agent, path: str) -> Step:
        return PatrolRun(self, path, agent.tick, agent.waypoint(self.route)).begin(agent)


@dataclass(slots=True, eq=False)
class PatrolRun(Walking):
    node: Patrol
    path: str
    set_out_tick: int
    index: int
    # When the pause at this point ends. None on the way there.
    rested_tick: int | None = None

    def walk(self, agent: Agent) -> Wait | bool:
        route, now = self.node.route, agent.tick
        if self.rested_tick is not None and now >= self.rested_tick:
            self.index = (self.index + 1) % len(route)
            agent.keep_waypoint(route, self.index)
            self.set_out_tick, self.rested_tick = now, None
        doing = (f"{self.path}patrol {self.index + 1}/{len(route)}",)
        if self.rested_tick is None:
            if (arrival := agent.head_for(route[self.index])) is not None:
                return Wait(doing, arrival, FREEDOM)
            self.rested_tick = max(now + self.node.pause_ticks, self.set_out_tick + 1)
        return Wait(doing, self.rested_tick) if now < self.rested_tick else self.walk(agent)


@dataclass(frozen=True, slots=True)
class Flee(Node):
    ticks: int

    def start(self, agent: Agent, path: str) -> Step:
        if (goal := agent.way_to_flee()) is None:
            return False
        return MoveRun(goal, f"{path}flee", agent.tick + self.ticks, slides=True).begin(agent)


@dataclass(frozen=True, slots=True)
class KeepDistance(Node):
    """Walks to where it would be `metres` from a unit, and to close in, also in sight of it.

    It fails if it has no need to, so that a selector goes on to its next choice.
    """

    verb: Literal["close_in", "back_off"]
    metres: float
    selector: Selection
    limit: float

    def start(self, agent: Agent, path: str) -> Step:
        other = agent.single_out(self.selector)
        if (goal := self.goal(agent, other.where())) is None:
            return False
        return KeepDistanceRun(self, path + self.verb, other, goal).begin(agent)

    def goal(self, agent: Agent, other: Point | None) -> Point | None:
        if other is None:
            return None
        me, ground = agent.at, agent.ground
        excess = math.dist(me, other) - self.metres
        if self.verb == "close_in":
            if excess <= SLACK_METRES and ground.sees(me, other):
                return None
            return ground.approach(me, other, self.metres)
        if excess > -_CLOSE_ENOUGH_METRES:
            return None
        away = (1, 0) if me == other else (me[0] - other[0], me[1] - other[1])
        edge = to_edge(me, away, self.limit)
        goal = ground.walk_limit(me, short_of(edge, me, -excess))
        return goal if math.dist(me, goal) >= _CLOSE_ENOUGH_METRES else None


@dataclass(slots=True, eq=False)
class KeepDistanceRun(Walking):
    node: KeepDistance
    doing: str
    other: Mark
    goal: Point | None
    has_set_out: bool = False

    def walk(self, agent: Agent) -> Wait | bool:
        # A chaser is as near after each step as before, so backing off is one walk.
        if self.has_set_out and self.node.verb == "close_in":
            self.goal = self.node.goal(agent, self.other.where())
        self.has_set_out = True
        if self.goal is None or (arrival := agent.head_for(self.goal)) is None:
            return True
        return Wait((self.doing,), min(arrival, agent.tick + _FOLLOW_TICKS), FREEDOM)


@dataclass(frozen=True, slots=True)
class CustomNode(Node):
    name: str
    call: Callable[..., object]

    def start(self, agent: Agent, path: str) -> Step:
        wait = Wait((path + self.name,), agent.tick)
        return CustomNodeRun(wait, agent.custom(self.name, self.call)).resume(agent)


@dataclass(slots=True, eq=False)
class CustomNodeRun(Running):
    wait: Wait
    steps: CustomSteps

    def resume(self, agent: Agent) -> Step:
        if agent.tick >= self.wait.tick:
            if isinstance(step := self.steps.advance(), bool):
                return step
            self.wait = Wait(self.wait.doing, agent.tick + max(1, to_ticks(step)))
        return self

    def abort(self, agent: Agent) -> None:
        self.steps.close()
