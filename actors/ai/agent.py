"""One running behaviour tree, and the unit as that tree sees it: a combat.trees.agent.Agent."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from actors.ai import values
from actors.ai.custom_nodes import CustomRun
from actors.ai.running_tree import RunningTree
from actors.ai.selectors import select
from actors.skills.delivery import release
from actors.skills.messages import Cast
from actors.skills.situation import situation_of
from actors.zone.doors import set_door
from actors.zone.presence import Presence
from combat.definitions import Skill
from combat.effects import Dash
from combat.formula import Formula, FormulaError, StatSnapshot
from combat.formula.parser import RANDOM
from combat.formula.variables import estimate
from combat.space.geometry import Point, to_edge, within
from combat.space.ground import Ground
from combat.ticks import TICKS_PER_SECOND
from combat.trees.agent import Selection
from combat.trees.base import Node
from protocol import commands
from protocol.errors import Refusal
from protocol.values import MAX_COORDINATE

if TYPE_CHECKING:
    from actors.units.unit import Unit

logger = logging.getLogger("aggro.rules")

# No event tells a player's tree what happens to others, so it has to look more often.
_PLAYER_GLANCE_TICKS = TICKS_PER_SECOND // 2
# A dash that ends further than this from what it was aimed at has met something in the way.
_DASH_ARRIVES_METRES = 1.01


class _Mark(NamedTuple):
    aim: Presence | Point | None
    life: int = 0

    def where(self) -> Point | None:
        aim = self.aim
        if not isinstance(aim, Presence):
            return aim
        return aim.at if aim.life == self.life and not aim.hidden else None


class TreeRun(RunningTree):
    def __init__(self, unit: Unit, tree: Node, cast: Cast | None) -> None:
        """`cast` is the cast whose stages these are, and None for the unit's AI."""
        self._is_player = unit.presence.type.kind == "player"
        glance_ticks = _PLAYER_GLANCE_TICKS if self._is_player else TICKS_PER_SECOND
        super().__init__(unit.runtime, tree, glance_ticks)
        self._unit = unit
        self._cast = cast
        self._movement_holds = 0
        # The latest dash: where it has to end, and when it should.
        self._dash: tuple[Point, int] | None = None

    def let_go(self) -> None:
        while self._movement_holds:
            self.release_movement()

    # What the nodes read

    @property
    def rng(self) -> Random:
        return self._unit.world.rng

    @property
    def at(self) -> Point:
        return self._unit.presence.at

    @property
    def ground(self) -> Ground:
        return self._unit.zone.ground

    @property
    def caster(self) -> StatSnapshot:
        return self._unit.vitals.figures()

    target = caster

    def read(self, name: str) -> float:
        return self.rng.random() if name.startswith(RANDOM) else values.reader(name)(self._unit)

    def evaluate(self, formula: Formula) -> float:
        try:
            return formula.evaluate(self)
        except FormulaError as error:
            logger.warning("a formula in the tree of %s counts as 0: %s", self._unit.name, error)
            return 0

    def drifts(self, formula: Formula) -> bool:
        return bool(formula.draws) or any(map(self._drifts, formula.names))

    def _drifts(self, name: str) -> bool:
        match name:
            case "caster.hp" | "caster.hp_percent":
                return self._unit.vitals.health.regen > 0
            case "caster.mana":
                return self._unit.vitals.mana.maximum > 0
            case "fight.enemies":
                return self._is_player
            case "fight.summons":
                return False
        if name.removeprefix("caster.") in self._unit.vitals.pools:
            return True
        return name.startswith(("fight.", "target_buffs.", "alive.", "won."))

    def count(self, event: str) -> int:
        return self._unit.ai.counts.get(event, 0)

    def busy(self) -> bool:
        unit = self._unit
        return unit.casting.current is not None or unit.prevented("cast") is not None

    def stunned(self) -> bool:
        return self._unit.prevented("act") is not None

    def global_ready_tick(self) -> int:
        return self._unit.casting.cooldowns.global_ready_tick

    def casting(self) -> Cast | None:
        bar = self._unit.casting.current
        return bar.cast if bar else None

    def completed(self, cast: object) -> bool:
        return isinstance(cast, Cast) and cast.completed

    def dash_end_tick(self) -> int | None:
        movement = self._unit.movement
        return movement.carried_until_tick if movement.mode == "dash" else None

    def way_to_flee(self) -> Point | None:
        me, threat = self._unit.presence, self._aim("current", 0)
        if threat is None:
            return None
        x, y = threat.at if isinstance(threat, Presence) else threat
        away = (1, 0) if me.at == (x, y) else (me.x - x, me.y - y)
        return to_edge(me.at, away, MAX_COORDINATE)

    def waypoint(self, route: tuple[Point, ...]) -> int:
        kept = self._unit.ai.waypoint
        return kept[1] if kept is not None and kept[0] == route else 0

    def single_out(self, selector: Selection) -> _Mark:
        aim = self._aim(selector, self._unit.zone.interest.vanish_metres)
        return _Mark(aim, aim.life if isinstance(aim, Presence) else 0)

    # What the nodes do

    def write(self, key: str, value: float) -> None:
        ai = self._unit.ai
        if not self.over and ai.board.get(key) != value:
            ai.board[key] = value
            ai.notice("board")

    def enter_phase(self, name: str) -> None:
        if not self.over:
            self._unit.ai.set_phase(name)

    def announce(self, text: str) -> None:
        if not self.over:
            unit = self._unit
            unit.publish({"ev": "announce", "id": unit.id, "encounter": None, "text": text})

    def set_door(self, door: str, *, opened: bool) -> bool:
        unit = self._unit
        if self.over or door not in unit.zone.ground.doors:
            return False
        set_door(unit.zone, door, opened, unit.world.trace)
        return True

    def keep_waypoint(self, route: tuple[Point, ...], index: int) -> None:
        if not self._unit.presence.type.reset.go_home:
            self._unit.ai.waypoint = route, index

    def cast(self, skill: Skill, selector: Selection) -> bool:
        unit = self._unit
        if (ready_tick := unit.casting.cooldowns.ready_tick(skill)) > self.tick:
            self.retry_at(ready_tick)
            return False
        reach = estimate(skill, self.caster).range if skill.variables else skill.range
        if self.over or (target := select(unit, selector, reach, seen=True)) is None:
            return False
        try:
            unit.casting.begin(skill, target.id)
        except Refusal:
            return False
        return True

    def attack(self, selector: Selection, *, chase: bool) -> bool:
        unit, auto_attack = self._unit, self._unit.auto_attack
        if self.over or (target := select(unit, selector, math.inf)) is None:
            return False
        if unit.target == target.id and auto_attack.has_target() and auto_attack.chases == chase:
            return True
        return unit.on_receive(commands.Attack(target=target.id, chase=chase)) is None

    def stop(self) -> None:
        unit = self._unit
        if not self.over and (unit.target or unit.casting.current or unit.movement.goal):
            unit.on_receive(commands.Stop())

    def unleash(self, skill: Skill, selector: Selection) -> bool:
        if self.over or (aim := self._aim(selector, skill.range)) is None:
            return False
        cast = Cast.aimed(skill, aim)
        if self._cast is not None:
            cast.hated, cast.charged = self._cast.hated, self._cast.charged
            if skill.hate != self._cast.skill.hate:
                cast.skill = replace(skill, hate=self._cast.skill.hate)
        unit = self._unit
        if skill.variables:
            cast.skill = situation_of(unit, cast).work_out(cast.skill)
        if not any(type(effect) is Dash for effect in skill.effects):
            release(unit, cast)
            return True
        self._dash = cast.point_in(unit.zone), self.tick
        if unit.prevented("dash"):
            return self._stop_stages()
        release(unit, cast)
        if (end_tick := self.dash_end_tick()) is None:
            return self.end_dash()
        self._dash = self._dash[0], end_tick
        return True

    def end_dash(self) -> bool:
        dash, self._dash = self._dash, None
        # In an overloaded world it may wake so late that the unit has walked on.
        if (
            dash is None
            or self.tick > dash[1]
            or math.dist(self.at, dash[0]) <= _DASH_ARRIVES_METRES
        ):
            return True
        return self._stop_stages()

    def _stop_stages(self) -> bool:
        """For a dash that is stopped. In a unit's AI only its own node fails."""
        self._dash, self.over = None, self.over or self._cast is not None
        return False

    def take_movement(self) -> None:
        self._movement_holds += 1
        self._unit.movement.hold_for_tree()

    def release_movement(self) -> None:
        self._movement_holds -= 1
        self._unit.movement.release_from_tree()

    def head_for(self, goal: Point, *, slides: bool = False) -> float | None:
        unit, me = self._unit, self._unit.presence
        if self.over or within(me.x - goal[0], me.y - goal[1], 0):
            return None
        movement = unit.movement
        if movement.is_compelled:
            return math.inf
        if movement.goal != goal and (not unit.casting.current or unit.casting.can_move):
            movement.walk_to(goal, "tree", slides=slides)
            if movement.goal is None and movement.speed and not slides:
                return None
        return movement.due_tick or math.inf

    def custom(self, name: str, call: Callable[..., object]) -> CustomRun:
        return CustomRun(self._unit, self, name, call)

    def _aim(self, selector: Selection, reach: float) -> Presence | Point | None:
        """In a skill's stages, the current target is whatever the skill was aimed at."""
        if selector != "current" or self._cast is None:
            return select(self._unit, selector, reach)
        return self._cast.at if self._cast.target is None else self._cast.unit_in(self._unit.zone)
