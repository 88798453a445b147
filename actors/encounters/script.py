"""One of an encounter's trees while it runs, and the encounter as that tree sees it."""

from __future__ import annotations

import logging
from random import Random
from typing import TYPE_CHECKING, cast

from actors.ai.running_tree import RunningTree
from actors.ai.values import zone_value
from actors.zone.doors import set_door
from combat.encounters import Outcome
from combat.formula import Formula, FormulaError, Readable
from combat.space.geometry import Point
from combat.trees.base import Node

if TYPE_CHECKING:
    from actors.encounters.encounter import Encounter

logger = logging.getLogger("aggro.rules")

# How often it looks at its members' health, of which no mail tells it.
_GLANCE_TICKS = 2


class Readings:
    """What an encounter's formulas read. The compiler allows no name that needs a caster."""

    def __init__(self, encounter: Encounter) -> None:
        self._encounter = encounter

    @property
    def rng(self) -> Random:
        return self._encounter.world.rng

    def read(self, name: str) -> float:
        encounter = self._encounter
        match name.split(".", 1):
            case "random", _:
                return self.rng.random()
            case "board", key:
                return encounter.board.get(key, 0)
            case "fight", "players":
                return encounter.zone.take_census().players
            case "fight", "spawns":
                return len(encounter.living(members=False))
            case "fight", "hp_percent":
                pools = [each.health for each in encounter.presences(members=True)]
                left = sum(pool.current(encounter.runtime.tick) for pool in pools)
                return 100 * left / sum(pool.maximum for pool in pools) if pools else 100
        return zone_value(encounter.world, encounter.zone, name)

    def evaluate(self, formula: Formula) -> float:
        try:
            return formula.evaluate(cast(Readable, self))
        except FormulaError as error:
            name = self._encounter.plan.id
            logger.warning("a formula of the encounter %s counts as 0: %s", name, error)
            return 0


class Script(RunningTree, Readings):
    """The part of `Agent` that needs no body, and a `Director`."""

    def __init__(self, encounter: Encounter, tree: Node) -> None:
        RunningTree.__init__(self, encounter.runtime, tree, _GLANCE_TICKS)
        Readings.__init__(self, encounter)
        # What a `win` or a `wipe` node has decided.
        self.outcome: Outcome | None = None
        self._board_changes = 0
        self.lines_to_come = 0
        self._has_spawned = False

    @property
    def out_of_waves(self) -> bool:
        """What still runs, such as a watch for a defeat, can neither spawn nor win."""
        return self._has_spawned and not self.lines_to_come

    def units_changed(self) -> None:
        # Conditions are checked again on any event, and to a unit's tree this one is the nearest.
        self.notice("summons")

    def drifts(self, formula: Formula) -> bool:
        return "fight.hp_percent" in formula.names

    def count(self, event: str) -> int:
        return self._board_changes if event == "board" else 0

    def global_ready_tick(self) -> int:
        return 0

    def write(self, key: str, value: float) -> None:
        board = self._encounter.board
        if not self.over and board.get(key) != value:
            board[key] = value
            self._board_changes += 1
            self.notice("board")

    def enter_phase(self, name: str) -> None:
        if not self.over:
            self._encounter.set_phase(name)

    def announce(self, text: str) -> None:
        if not self.over:
            self._encounter.announce(text)

    def set_door(self, door: str, *, opened: bool) -> bool:
        zone = self._encounter.zone
        # A reload may have taken the door away during the fight.
        if self.over or door not in zone.ground.doors:
            return False
        set_door(zone, door, opened, self._encounter.world.trace)
        return True

    def spawn(self, unit: str, at: Point | None, count: int) -> bool:
        self._has_spawned = True
        return not self.over and self._encounter.spawn(unit, at, count)

    def end(self, outcome: Outcome) -> None:
        if not self.over:
            self.outcome, self.over = outcome, True
